package brain

// Role says what part a node plays, so that a tool need not know the kinds of any
// paradigm. The zero Role is that of an ordinary behaviour.
type Role uint8
