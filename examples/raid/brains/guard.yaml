# A guard. It patrols, searches where it last saw a raider, and shares an alarm with the rest.
wits: 1
include: common.yaml

variables:
  alarm: {type: vec, shared: true} # where any guard last saw one
  last seen: {type: vec}
  route: {type: list of vec}
  corner: {type: vec}
  pace: 1.5

brain:
  machine:
    transitions:
      - {on: calm, do: {set: pace, to: 1.5}}
    states:
      patrol:
        enter: {set: route, to: $beat}
        do:
          forever:
            for each: corner
            in: route
            do: [{approach: {goal: $corner, speed: $pace}}, {pose: {as: look, for: 1s}}]
        transitions:
          - {when: sees raider, go to: fight, do: {say: "Intruders!"}}
          - {when: {is set: alarm}, go to: search, do: {set: last seen, to: $alarm}}
      fight:
        enter: [{set: pace, to: 2.5}, cancel send: calm]
        exit: {send: calm, after: 20s} # until then it walks its round briskly
        do:
          forever:
            - approach: {goal: $last seen, within: 1.2, speed: 3}
            - strike: {clip: thrust, aim: $last seen, blow: {hit: {target: $seen, reach: 1.8, damage: 18}}}
        transitions:
          - when: sees raider
            do: [{set: last seen, to: $(where(seen))}, {set: alarm, to: $last seen}]
          - {when: {held: not sees raider, for: 1s}, go to: search}
      search:
        do:
          - approach: {goal: $last seen, within: 1, speed: 3}
          - pose: {as: look, for: 2s}
          - clear: alarm
        transitions:
          - {when: sees raider, go to: fight}
          - {after: finish, go to: patrol, do: {say: "Nobody here."}}
