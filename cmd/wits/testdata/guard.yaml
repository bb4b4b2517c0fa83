wits: 1

subtrees:
  attack:
    selector:
      - chase
      - shout

brain:
  machine:
    states:
      calm:
        do:
          forever: [look around, wait: 1s]
        transitions:
          - when: sees player
            go to: hunting
      hunting:
        do:
          forever: attack
        transitions:
          - on: hit
            if: hp < 0.5
            go to: cornered
      cornered:
        do:
          planner:
            facts:
              near: distance < 2
              ammo: ammo
              dead: false
            actions:
              close in: {gives: near, cost: 3, do: chase}
              stab: {needs: near, gives: dead, cost: 2, do: stab}
              shoot: {needs: ammo >= 1, gives: [dead, ammo -= 1], do: shoot}
            goals:
              kill: {wants: dead}
