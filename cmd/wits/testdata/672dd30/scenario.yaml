# Every key of a scenario.
seed: 7
dt: 50ms
length: 1.5s
steps:
  - at: 1.1s
    clear: [orders]
  - at: 0s
    set: {hp: 1}
  - at: 0.3s
    set: {sees player: true}
    result: {chase: failure}
  - at: 0.5s
    result: {chase: normal}
    send: hit
    value: 9
  - at: 800ms
    set: {within: true}
    result: {stab: success}
  - at: 1.3s
    set: {hp: 0.25, sees player: false}
