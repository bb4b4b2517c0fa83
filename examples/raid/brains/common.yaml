# What every brain of the raid can do: walk round obstacles, and strike.
wits: 1

subtrees:
  # Twice a second it asks a worker for a path, and meanwhile follows the last.
  # A path arrives 12 frames later on every peer. Arriving cancels any that is pending.
  approach:
    parameters: {goal: , within: 0.2, speed: 2.5}
    variables:
      path: {type: list of vec}
    do:
      succeed at: 1
      parallel:
        - wait until: {near: {to: $goal, within: $within}}
        - repeat every: 500ms
          do: {job: find path, with: {from: $at, to: $goal}, into: path, frames: 12, deadline: 10s}
        - follow: {path: $path, speed: $speed}

  # The animation times the blow. Its events are kept, so one that comes with a stun is not lost.
  strike:
    parameters: {clip: , aim: , blow: , pace: 1.0}
    do:
      keep events: [anim]
      do:
        succeed at: 1
        parallel:
          - play: {clip: $clip, aim: $aim, speed: $pace}
          - [wait for event: anim.hit, $blow, wait for event: anim.end]

  pose:
    parameters: {as: , for: }
    do:
      succeed: {timeout: $for, do: {play: {clip: $as}}}
