wits: 1
brain:
  machine:
    states:
      fight:
        transitions:
          - {on: stunned, interrupt: {name: reel, wait: 1s}}
          - {on: killed, force: true, go to: dead}
        states:
          calm:
            do:
              forever:
                random selector: [swing, {cooldown: 2s, do: stomp}]
            transitions:
              - {when: hp < 0.5, go to: angry}
          angry:
            do: {forever: [roar, swing]}
      dead: {final: success}
