# Every kind of node that has state, all running at once. This file and its saves
# are of version 1, and must load in every release: add others beside them.
wits: 1
variables:
  lane: {type: int}
  item: {type: int}
  heard: {type: int}
  stack: [1, 2, 3]
subtrees:
  blow:
    parameters: {note: , for: 300ms}
    do: [{say: $note}, {swing: {for: $for}}]
brain:
  parallel:
    - {name: tree, forever: [
        {repeat: 2, do: {blow: {note: repeat}}},
        {succeed: {retry: 2, do: {fail: {blow: {note: retry}}}}},
        {for each: item, in: stack, do: {blow: {note: each}}}]}
    - {name: chance, forever: {parallel: [
        {random sequence: [{blow: {note: first}}, {blow: {note: second}}]},
        {random selector: [{fail: {blow: {note: third}}}, {blow: {note: fourth}}]},
        {weighted selector: [{weight: 1, do: {blow: {note: light}}}, {weight: 3, do: {blow: {note: heavy}}}]},
        {succeed: {chance: 0.9, do: {random wait: [200ms, 900ms]}}}]}}
    - {name: memory, forever: {parallel: [
        {once: {blow: {note: once}}},
        {succeed: {limit: 3, do: {blow: {note: limit}}}},
        {succeed: {cooldown: 1s, do: {blow: {note: cooldown}}}},
        {succeed: {timeout: 500ms, do: {memory sequence: [{blow: {note: one}}, {blow: {note: two}}, {blow: {note: three}}]}}}]}}
    - {name: time, forever: {service: {say: service}, every: 700ms, do: {delay: 400ms, do: {wait: 600ms}}}}
    - {name: choice, forever: {switch: [
        {when: now < 1s, do: {if: is hurt, then: {blow: {note: then}}, else: {blow: {note: else}}}},
        {else: {while: now < 2s, do: {blow: {note: do}}, else: {blow: {note: otherwise}}}}]}}
    - {name: events, forever: [{wait for event: count, into: heard}, {tell: $heard}]}
    - name: stunnable
      interrupt: {forever: {subtree: own, variables: {turns: 2}, do: {blow: {note: stunnable}}}}
      with: {blow: {note: reels, for: 600ms}}
      on: stun
    - name: chart
      machine:
        states:
          work:
            states:
              before: {history: deep}
              body:
                regions:
                  arms:
                    states:
                      aim: {transitions: [{after: 300ms, go to: strike}]}
                      strike:
                        do: {commit: {blow: {note: strike, for: 800ms}}}
                        transitions:
                          - {on: parry, go to: recoil}
                          - {after: finish, go to: aim}
                      recoil: {enter: {say: recoil}, transitions: [{after: 200ms, go to: aim}]}
                  legs:
                    do: {forever: {blow: {note: step}}}
                    transitions:
                      - {on: stun, interrupt: {blow: {note: trips, for: 500ms}}}
                      - {when: now > 1500ms && now < 2s, interrupt: {say: webbed}}
            initial: body
            transitions: [{on: pause, go to: rest}]
          rest: {enter: {say: rest}, transitions: [{after: 200ms, go to: before}]}
        transitions: [{when: hp < 0, force: true, go to: rest}]
    - name: needs
      reasoner:
        retry after: 800ms
        min run: 200ms
        options:
          stumble: {rank: 1, cooldown: 1500ms, do: {fail: {say: stumble}}}
          travel: {for each: lane, in: lanes, consider: 1 / lane, do: [{tell: $lane}, {wait: 300ms}, {check: lane > 1}]}
    - name: plans
      planner:
        slice: 2
        facts: {wood: 0, lit: false, rich: false, tool: {values: [none, axe]}}
        actions:
          steal: {gives: wood += 9, retry after: 1s, do: {fail: {say: steal}}}
          fetch: {gives: tool = axe, do: {blow: {note: fetch}}}
          chop: {needs: tool == axe, gives: wood += 1, do: {blow: {note: chop}}}
          light: {needs: wood >= 6, gives: lit, do: {blow: {note: light}}}
          inherit: {if: hp < 0, gives: rich, do: idle}
        goals:
          wealth: {wants: rich, priority: 1}
          warmth: {wants: lit}
