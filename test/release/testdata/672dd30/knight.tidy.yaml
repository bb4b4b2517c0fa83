wits: 1
include: moves.yaml
constants:
  blows: 2
variables:
  heard:
    type: int
  item:
    type: int
  stack: [1, 2]
  post:
    type: spot
    value:
      x: 1
      y: 2
subtrees:
  composites:
    - selector:
        - check: false
        - say: selector
    - reactive sequence:
        - is well
        - blow:
            note: reactive
    - reactive_selector:
        - check: late
        - blow:
            note: early
    - random sequence:
        - say: heads
        - say: tails
    - RandomSelector:
        - fail:
            say: odd
        - say: even
    - memory sequence:
        - blow:
            note: memory
    - weighted selector:
        - weight: 1
          do:
            say: light
        - weight: 3
          do:
            say: heavy
    - parallel:
        - idle
        - wait: $pause
      succeed at: 1
      fail at: 1
    - switch:
        - when: late
          do:
            say: late
        - else:
            say: soon
    - if:
        past: 25
      then:
        say: then
      else:
        say: else
    - while: hp < 0.5
      do: idle
      else:
        say: well
    - in turn:
        - twice:
            say: twice
        - run: say
          with:
            text: run
  decorators:
    - guard:
        all:
          - is well
          - not: hp > 1
          - any:
              - late
              - home.x == 3
      do:
        blow:
          note: step
    - invert:
        fail:
          blow:
            note: step
    - until success:
        chance: 0.5
        do:
          say: lucky
    - until failure:
        limit: 2
        do:
          say: limit
    - succeed:
        keep running:
          cooldown: 1s
          do:
            say: cooldown
    - succeed:
        retry: 2
        do:
          cooldown on failure: 1s
          do:
            fail:
              say: retry
    - succeed:
        reset on leaving:
          cooldown on end: 9s
          do:
            say: reset
    - once:
        say: once
    - succeed:
        timeout: 0.3 seconds
        do:
          delay: $(pause / 2)
          do:
            blow:
              note: slow
              updates: 9
    - service:
        say: service
      every: $pause
      do:
        random wait: [300ms, 600ms]
    - subtree: own
      variables:
        n: 5
      do:
        tell: $(max(n, 2) * post.y + len(stack))
  leaves:
    - push: 3
      onto: stack
    - pop: stack
      into: item
    - check:
        equal: item
        to: 3
    - clear: item
    - check:
        not:
          is set: item
    - for each: item
      in: stack
      do:
        tell: $item
    - wait for event: count
      into: heard
    - tell: $heard
    - wait until: late
    - send: ready
      value: $heard
    - if:
        is empty: stack
      then:
        say: empty
      else:
        say: $$full
    - idle
  chart:
    machine:
      initial: fight
      states:
        rest:
          enter:
            say: rest
          transitions:
            - after: 300ms
              go to: before
        fight:
          exit:
            say: lull
          states:
            body:
              regions:
                arms:
                  states:
                    choose:
                      transitions:
                        - eventless: true
                          if:
                            in state: legs
                          go to: strike
                    strike:
                      do:
                        commit:
                          combo:
                            finish:
                              say: flourish
                      transitions:
                        - on: parry
                          go to: recoil
                          do:
                            say: parried
                        - after: success
                          go to: choose
                    recoil:
                      transitions:
                        - after: $pause
                          go to: choose
                  transitions:
                    - on: ready
                      internal: true
                      go to: recoil
                legs:
                  do:
                    forever:
                      blow:
                        note: stride
                        updates: 5
                  transitions:
                    - after: 700ms
                      do:
                        say: pant
                    - on: hit
                      interrupt:
                        wait: 300ms
                    - on: stun
                      interrupt:
                        wait: 500ms
                      restart: true
                    - after: 1100ms
                      do:
                        say: ache
            before:
              history: deep
          transitions:
            - when: now == 3500ms
              force: true
              go to: rest
        dead:
          final: success
          enter:
            say: dead
      transitions:
        - on: killed
          force: true
          go to: dead
  needs:
    reasoner:
      margin: 0.05
      min run: $pause
      interval: 100ms
      retry after: 2s
      options:
        boast:
          if: is well
          rank: 1
          cooldown: 2500ms
          combine: sum
          consider:
            - input: nerve
              curve:
                logistic:
                  steepness: 8
                  midpoint: 0.5
            - name: home
              input: home.y
              range: [10, 0]
              weight: 2
              curve:
                polynomial: 2
          do:
            blow:
              note: boast
        leave:
          for each: door
          in: doors
          where: is seen
          consider: nearness
          cooldown: 1s
          do:
            - tell: $door
            - wait: $pause
            - check: door == 4
      fallback:
        blow:
          note: dawdle
          updates: 4
  chores:
    planner:
      slice: 2
      finishes: true
      facts:
        well: is well
        wood: 0
        lit: false
        tool:
          values:
            - none
            - axe
      actions:
        fetch:
          gives: tool = axe
          cost: 2
          do:
            blow:
              note: fetch
        chop:
          needs:
            - well
            - tool == axe
          gives: wood += 1
          do:
            blow:
              note: chop
        light:
          needs: wood >= 4
          gives: lit
          do:
            blow:
              note: light
      goals:
        warmth:
          wants: lit
          priority: 1
          score: hp
          budget: 500
brain:
  parallel:
    - forever: composites
    - interrupt:
        forever: decorators
      with:
        blow:
          note: reel
          updates: 3
      on: stun
    - leaves
    - chart
    - needs
    - name: camp
      forever: chores
