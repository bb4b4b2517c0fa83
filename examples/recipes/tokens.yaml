wits: 1
brain:
  interrupt:
    forever:
      claim: attackers
      yields: true
      meanwhile: [circles, wait: 1m]
      do: [bites, wait: 3s]
  on: stunned
  with: {wait: 10s}
