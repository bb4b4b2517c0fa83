wits: 1
variables:
  orders: {type: int, value: 1}
  blow: {type: int}
brain:
  parallel:
    - forever: [{wait for event: hit, into: blow}, {if: blow > 5, then: reel, else: shrug}]
    - machine:
        states:
          calm:
            do: {forever: {random sequence: [look around, yawn, stretch]}}
            transitions: [{when: sees player, go to: hunting}]
          hunting:
            do: {forever: {selector: [chase, shout]}}
            transitions:
              - {when: {within: {range: 2}}, go to: fighting}
          fighting:
            do: {forever: stab}
            transitions: [{when: {not: {is set: orders}}, go to: resting}]
          resting:
            transitions: [{when: hp < 0.5, go to: calm}]
