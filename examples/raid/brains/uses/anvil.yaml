# Four blows make a blade, and blades make the imps' claws worse.
wits: 1
include: ../common.yaml
brain:
  - repeat: 4
    do: {strike: {clip: hammer, aim: $at, blow: spark}}
  - forge
