# Megaera's brain: the same as brain.go, as a designer would write it.
#
#   go run ./examples/megaera -file examples/megaera/megaera.yaml -web 127.0.0.1:8080
#
# Save this file while that runs, and the fight changes.
wits: 1

constants:
  wounded: 0.66
  desperate: 0.33

brain:
  machine:
    states:
      waiting:
        transitions:
          - on: hit
            go to: fight

      fight:
        transitions:
          - on: hit.heavy # she goes on afterwards where she was
            interrupt: stagger
          - on: killed
            force: true
            go to: dead
        states:
          phase 1:
            enter: enrage
            do: patterns
            transitions:
              - when: hp < wounded
                go to: phase 2
          phase 2:
            do: [transition, judgement]
            transitions:
              - when: hp < desperate
                go to: phase 3
          phase 3:
            do: [dash, cunning]

      dead:
        final: success
        enter: collapse

subtrees:
  # Three ways to choose a move. Any of them suits any phase.

  patterns:
    forever:
      - repeat: 3
        do: {name: pattern A, sequence: [rod, tail, wave]}
      - rest

  judgement:
    reasoner:
      margin: 0.15
      options:
        rod:
          do: rod
          weight: 0.7
          consider:
            - {input: distance, range: [9, 2], curve: {linear: {slope: 0.7, intercept: 0.3}}}
            - {input: stamina, range: [5, 25]}
        tail:
          do: tail
          cooldown: 2s
          consider:
            - {input: distance, range: [5, 1], curve: {logistic: {steepness: 10, midpoint: 0.6}}}
            - {input: stamina, range: [15, 45]}
        wave:
          do: wave
          if: not covered
          cooldown: 3s
          consider:
            - {input: distance, range: [1, 5]}
            - {input: stamina, range: [25, 55]}
        take cover:
          do: [dash, rest]
          cooldown: 4s
          consider:
            - {input: stamina, range: [40, 10]}
        rest:
          do: rest
          weight: 0.5
          consider:
            - {input: stamina, range: [25, 0]}

  cunning:
    forever:
      planner:
        finishes: true
        facts:
          near: distance < 4
          covered: covered
          stamina: int(stamina)
          damage: 0
        goals:
          wound the player:
            wants: damage >= 20
        actions:
          close in:
            gives: [near, not covered]
            cost: 2
            do: {approach: {range: 3}}
          step out:
            gives: not covered
            do: {approach: {range: 8}}
          rod:
            needs: [near, stamina >= 10]
            gives: [damage += 5, stamina -= 10]
            cost: 2
            do: rod
          tail:
            needs: [near, stamina >= 20]
            gives: [damage += 8, stamina -= 20]
            cost: 2.5
            do: tail
          wave:
            needs: [not near, not covered, stamina >= 30]
            gives: [damage += 10, stamina -= 30]
            cost: 2
            do: wave
          take cover:
            gives: [covered, not near]
            do: {cooldown: 5s, do: dash}
          rest in cover:
            needs: covered
            gives: stamina += 70
            do: rest
          rest:
            gives: stamina += 70
            cost: 6
            do: rest

  # Her moves. Once a strike has begun, only a stun or death gets in its way.
  # An arc of 1 is a line, and -1 is all round her.

  rod:
    - approach: {range: 3}
    - commit:
        strike: {move: rod, wind up: 450ms, hit: 100ms, recovery: 400ms, range: 3.2, arc: 0.9, damage: 0.05, stamina: 10}
  tail:
    - approach: {range: 2.4}
    - commit:
        strike: {move: tail, wind up: 600ms, hit: 150ms, recovery: 550ms, range: 2.4, arc: -1, damage: 0.08, stamina: 20}
  wave:
    - approach: {range: 8}
    - commit:
        strike: {move: wave, wind up: 750ms, hit: 600ms, recovery: 350ms, range: 10, arc: 0.7, travels: true, damage: 0.1, stamina: 30}

  rest:
    commit:
      pose: {doing: rests, for: 1.2s, stamina: 60}
  stagger:
    pose: {doing: staggers, for: 0.8s}
  transition:
    pose: {doing: transforms, for: 1.5s, stamina: 70, shielded: true}
