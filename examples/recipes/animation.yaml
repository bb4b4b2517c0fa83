wits: 1
brain:
  forever:
    timeout: 5s
    do:
      keep events: anim
      do: [plays the clip, wait for event: anim.hit, deals damage, wait for event: anim.end]
