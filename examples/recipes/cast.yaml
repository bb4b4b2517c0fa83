wits: 1
brain:
  machine:
    states:
      cast:
        do:
          forever:
            cooldown on end: 4s
            do: {commit: [chants, wait: 3s, throws a fireball]}
        transitions:
          - {on: kick, force: true, restart: true, interrupt: [reels, wait: 1s]}
