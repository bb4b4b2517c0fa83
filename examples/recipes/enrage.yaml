wits: 1
brain:
  machine:
    states:
      fight:
        states:
          ground: {transitions: [{on: hurt, go to: air, do: takes off}]}
          air:
        transitions:
          - {on: stunned, interrupt: {wait: 10s}}
          - {after: 3m, unpaused: true, go to: enraged}
      enraged: {enter: roars}
