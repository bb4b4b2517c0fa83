brain: ogre.yaml
actions: {swing: 800ms, roar: instant}
inputs: {hp: [1, 0.4]}
events: [stunned, killed]
never:
  - running: [swing, reel]
  - {started: calm, after: angry}
always reachable: [dead]
whenever:
  - {on: killed, within: 200ms, expect: dead}
