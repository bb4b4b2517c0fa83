# One whole fight.
#
#   wits test --stub examples/megaera
brain: megaera.yaml
actions: {strike: 1s, pose: 1s, dash: 400ms}
steps:
  - {at: 0s, set: {hp: 1, distance: 2, stamina: 100}}
  - {at: 100ms, for: 800ms, expect: waiting}
  - {at: 1s, send: hit.light, within: 500ms, expect: {running: [phase 1, rod, strike]}}

  # A stun freezes the strike, and she goes on with it afterwards.
  - {at: 1.5s, send: hit.heavy, within: 100ms, expect: {running: stagger, suspended: rod/strike}}
  - {at: 1.7s, within: 1.2s, expect: {running: rod/strike}}

  # A wound waits for her strike to end.
  - {at: 4s, set: {hp: 0.5}, within: 1.5s, expect: {running: [phase 2, transition]}}
  - {at: 7s, set: {stamina: 100, distance: 8}, within: 3s, expect: {started: judgement/wave}}
  - {at: 11s, set: {hp: 0.2}, within: 2s, expect: {running: phase 3}}
  - {at: 13s, within: 8s, expect: {running: [wound the player, strike]}}
  - {at: 22s, send: killed, expect: dead}
