wits: 1
include: witch.yaml

constants:
  wounded: $(wounded / 2)

patch:
  claw: {remove: true}
  hex: {cooldown: 3s}
  fight/on stunned: {restart: true}
