wits: 1
brain:
  reasoner:
    relative margin: 0.1
    margin lasts: true
    options:
      melee:
        for each: victim
        in: enemies
        consider: {input: threat, range: [0, 100000]}
        do: strike
