# The Castellan: three phases, a threat table, an enrage timer and a cast that a kick cancels.
wits: 1
include: common.yaml

variables:
  victim: {type: unit}
  haste: 1.0

brain:
  machine:
    states:
      waiting:
        transitions:
          - {on: hurt, go to: fight}
      fight:
        transitions:
          - {after: 90s, unpaused: true, do: enrage} # a stun does not stop this clock
          - {on: stunned, interrupt: {pose: {as: stunned, for: 2s}}} # he goes on where he was
          - {on: kicked, force: true, restart: true, interrupt: {pose: {as: stunned, for: 1s}}}
          - {on: killed, force: true, go to: dead}
        states:
          phase 1:
            do: {forever: {reactive selector: [slam, melee]}}
            transitions:
              - {when: health() < 0.75, go to: phase 2}
          phase 2:
            enter: {say: "You will burn for that."}
            do: {forever: {reactive selector: [call imps, inferno, melee]}}
            transitions:
              - {when: health() < 0.35, go to: phase 3}
          phase 3:
            enter: [say: "Then I will bring the roof down!", {set: haste, to: 1.3}]
            do: {forever: {reactive selector: [inferno, slam, melee]}}
      dead:
        final: failure

subtrees:
  # He turns from his victim only to one with 110% of the threat.
  melee:
    reasoner:
      relative margin: 0.1
      margin lasts: true
      options:
        cleave:
          for each: victim
          in: raiders
          consider: {input: threat, range: [0, 100000]}
          do:
            - approach: {goal: $(where(victim)), within: 1.6, speed: 3.2}
            - commit:
                strike:
                  clip: cleave
                  aim: $(where(victim))
                  pace: $haste
                  blow: {hit: {target: $victim, reach: 2.4, damage: 48}}

  slam:
    cooldown on end: $(9s / haste)
    do:
      commit:
        strike: {clip: slam, aim: $(where(farthest())), blow: {blast: {reach: 2.2, damage: 70}}}

  inferno:
    cooldown on end: [9s, 12s]
    do:
      commit:
        strike: {clip: inferno, aim: $at, blow: {blast: {reach: 30, damage: 70}}}

  call imps:
    guard: adds_left() == 0
    do:
      cooldown: 40s
      do:
        commit: [{pose: {as: roar, for: 1.5s}}, summon]
