wits: 1
constants:
  pause: 200ms
  blows: 1
conditions:
  late: now > 2s and is well
subtrees:
  blow:
    parameters: {note: , updates: 2}
    do: {work: {name: $note, updates: $updates}}
  combo:
    about: Counts its blows in a variable of its own.
    parameters: {times: $blows, finish: {say: done}}
    variables: {dealt: 0}
    do:
      - repeat: $times
        do: [{blow: {note: jab}}, {set: dealt, to: $(dealt + 1)}]
      - tell: $dealt
      - $finish
