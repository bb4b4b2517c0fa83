# A villager. It reserves the free place that it needs most, and does what that place says.
# It knows nothing of beds or anvils: those are in the folder "uses".
wits: 1
include: common.yaml

variables:
  place:
  use: {type: text}

brain:
  reasoner:
    margin: 0.4
    options:
      use a place:
        for each: place
        in: places
        consider: need
        cooldown: [1s, 3s]
        do:
          - approach: {goal: $(place.at), speed: 1.8}
          - {set: use, to: $(place.kind)}
          - {guest: use, in: uses}
    fallback:
      - approach: {goal: $post, speed: 1.2}
      - wait: [1s, 3s]
