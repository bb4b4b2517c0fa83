# A boss in three phases: a tree, a reasoner and a planner.
wits: 1

constants:
  wounded at: 0.66
  wind up: 100ms

variables:
  rage: 0

conditions:
  desperate: hp < 0.33 && !stunned

subtrees:
  combo:
    parameters: {blows: 2, damage: 5}
    do:
      - wait: $wind up
      - repeat: $blows
        do:
          commit:
            swing: {damage: $damage, for: 50ms}

brain:
  machine:
    states:
      fight:
        states:
          phase 1:
            do:
              forever:
                random selector:
                  - combo
                  - combo: {blows: 3, damage: 2}
            transitions:
              - when: hp < wounded_at
                go to: phase 2
          phase 2:
            enter: [roar, {set: rage, to: $(rage + 1)}]
            do:
              reasoner:
                margin: 0.1
                options:
                  lunge:
                    do:
                      swing: {damage: 9, for: 80ms}
                    consider:
                      - input: distance
                        range: [10, 0]
                        curve: {polynomial: 2}
                  taunt:
                    do: [roar, wait: 60ms]
                    weight: 0.3
            transitions:
              - when: desperate
                go to: phase 3
          phase 3:
            do:
              planner:
                facts:
                  near: distance < 5
                  blows: 0
                actions:
                  close in:
                    gives: near
                    do: approach
                  strike:
                    needs: near
                    gives: blows += 1
                    do:
                      swing: {damage: 20, for: 30ms}
                goals:
                  finish it:
                    wants: blows >= 3
        transitions:
          - on: heavy hit
            interrupt: {wait: 0.2s}
          - on: killed
            force: true
            go to: dead
      dead:
        final: success
        enter: roar
