length: 1s
steps:
  - at: 0s
    set: {hp: 1, distance: 9}
  - at: 0.3s
    set: {sees player: true}
    result: {chase: failure}
  - at: 0.6s
    set: {hp: 0.4, ammo: 1}
    send: hit
