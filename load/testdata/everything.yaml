# Uses each key that the tree's own keywords do not, for tests that change one value at a time.
wits: 1
constants: {low: 0.25, pace: 2s, blows: 3, reach: $(low * 8)}
variables:
  n: 1
  m: 2
  victim: {type: foe}
  home: {type: vec, value: [1, 2]}
  trail: {type: list of int, value: [4]}
conditions:
  weak: hp < low
  cornered: {all: [weak, {within: {n: 4}}]}
subtrees:
  combo:
    parameters: {times: 2, finish: roar}
    variables: {struck: 5}
    do: [{repeat: $times, do: {swing: {damage: $(struck + blows)}}}, $finish]
  alias: approach
brain:
  machine:
    enter: {tell: 1}
    exit: {tell: 2}
    keep events: [hit]
    initial: {go to: fight, do: {tell: 3}}
    transitions:
      - {on: hit, if: cornered, go to: resting, do: {tell: 4}}
    states:
      resting:
        enter: [{set: n, to: 3}, {send: hit, value: 6, after: 2s}, {push: 7, onto: trail}]
        exit: [{tell: $(n + 1)}, {clear: m}]
        do:
          - {finally: {tell: 5}, do: {combo: {times: 4, finish: idle}}}
          - {guard: weak, do: alias}
          - {name: wary, check: distance > 6}
          - {name: finisher, swing: {damage: 2}}
          - {wait until: {held: distance > reach, for: 1s}}
          - {switch: [{when: ammo > blows, do: roar}, {when: {equal: n, to: 2, loosely: true}, do: idle}]}
          - {interrupt: idle, with: roar, when: ammo > blows + 1}
          - {wait: $(pace * n)}
          - {timeout: [1s, $(pace * m)], do: idle}
          - {set: m, to: $(n + blows)}
          - {if: cornered or ammo > 7, then: roar, else: idle}
        transitions:
          - {after: $(pace * n), go to: fight, unpaused: true}
          - {when: ammo > blows, if: distance < 9, interrupt: {wait: 1s}, restart: true, force: true}
      fight:
        transitions:
          - {on: hit, go to: choosing, internal: true}
        states:
          choosing:
            do:
              reasoner:
                margin: 0.1
                relative margin: 0.2
                margin lasts: true
                min run: 1s
                interval: 2s
                near best: 0.5
                back off: [1s, 9s]
                finishes: true
                fallback: idle
                options:
                  lunge:
                    if: [ammo > 1, weak]
                    weight: hp * 2
                    rank: ammo + 1
                    combine: minimum
                    cooldown: $(pace * n)
                    min run: 3s
                    retry after: 4s
                    consider:
                      - {name: room, input: distance * 2, range: [1, 9], curve: {logistic: {steepness: 8, midpoint: 0.5}}, weight: hp * 3}
                      - {input: hp - low, curve: {piecewise: [[0, 0.1], [1, 0.5]], between: [0.1, 0.7]}, weight: 0.5}
                    do: swing
                  finish:
                    for each: victim
                    in: foes
                    where: victim.hp > low
                    consider: 1 - victim.hp
                    do: {aim: {at: $victim}}
            transitions:
              - {after: 3s, go to: planning}
          planning:
            do:
              planner:
                margin: 0.3
                slice: 50
                finishes: true
                facts:
                  near: distance < 5
                  blows dealt: 1
                  ready: true
                  stance: {values: [down, up], value: up}
                  fallen: {for each: victim, in: foes, sense: victim.hp <= 1}
                actions:
                  close in: {gives: near, cost: distance * 2, if: ammo > 2, retry after: 2s, do: approach}
                  strike: {needs: [near, ready, stance == up], gives: blows dealt += 1, cost: 2, back off: [1s, 5s], do: swing}
                  fell: {for each: victim, in: foes, where: victim.hp > 2, gives: fallen(victim), do: swing}
                goals:
                  win: {wants: blows dealt >= 3, score: 2 - hp, if: ammo > 3, priority: 2, budget: 500, within: 2, back off: [2s, 7s]}
                  clear: {wants: fallen(all)}
            transitions:
              - {after: success, go to: done}
              - {after: 8s, go to: back}
          back: {history: deep}
          done: {final: success}
