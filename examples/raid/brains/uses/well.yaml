wits: 1
include: ../common.yaml
brain:
  - pose: {as: drink, for: 3s}
  - drink
