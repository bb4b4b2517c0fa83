brain: ogre.yaml
seeds: 20
actions: {swing: 800ms, roar: instant}
never:
  - running: [swing, reel]
steps:
  - {at: 0s, set: {hp: 1}}
  - {at: 2s, set: {hp: 0.4}}
  - {at: 2s, within: 1s, expect: {running: angry}}
  - {at: 3s, send: stunned}
  - {at: 3.5s, expect: {running: reel, suspended: angry}}
