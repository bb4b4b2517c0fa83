# What must be true of Megaera, whatever the player does.
#
#   wits explore --stub --strict examples/megaera/megaera.test.yaml
brain: megaera.yaml
dt: 200ms
actions: {strike: 1s, pose: 1s, dash: 400ms}
always succeed: [strike, pose, dash, approach] # as her own tasks do

inputs:
  hp: [1, 0.5, 0.2]
  distance: [2, 8]
  stamina: [100, 10]
  covered: [false, true]
events: [hit.light, hit.heavy, killed]

never:
  # She does not strike while she staggers,
  - running: [strike, stagger]
  # nor go back a phase.
  - {started: phase 1, after: {any: [phase 2, phase 3]}}
  - {started: phase 2, after: phase 3}

# She can always die, and in a fight she does so at once.
always reachable: [dead]
whenever:
  - {on: killed, when: fight, expect: dead}

steps:
  - {at: 0s, set: {hp: 1, distance: 2, stamina: 100}}
  - {at: 1s, send: hit.light}
  - {at: 2s, send: hit.heavy}
  - {at: 4s, send: killed}
