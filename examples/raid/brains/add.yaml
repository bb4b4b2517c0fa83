# An imp. Each holds a spot of its own round the prey, and two at a time may attack.
wits: 1
include: common.yaml

variables:
  spot:

brain:
  on: stunned
  with: {pose: {as: stunned, for: 2.5s}}
  interrupt:
    forever:
      claim: spots # if an obstacle takes the spot away, it starts again with another
      into: spot
      meanwhile: {approach: {goal: $(where(prey())), within: 4}}
      do:
        forever:
          - take position
          - claim: attackers
            yields: true # a frozen imp lets another have its turn
            meanwhile: take position
            do: {timeout: 3s, do: pounce}

subtrees:
  take position:
    approach: {goal: "$(flank(spot, 2.2))", within: 0.3, speed: 4}
  pounce:
    - approach: {goal: "$(flank(spot, 0.9))", within: 0.4, speed: 5}
    - strike:
        clip: claw
        aim: $(where(prey()))
        blow: {hit: {target: $(prey()), reach: 1.8, damage: 7}}
