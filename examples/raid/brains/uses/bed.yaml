# Even a nap that is cut short does some good.
wits: 1
include: ../common.yaml
brain:
  finally: rest
  do: {pose: {as: sleep, for: 12s}}
