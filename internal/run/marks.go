package run

import "math/bits"

// Running reports whether a node is running, or waiting to start.
func (s *State) Running(id int32) bool { return *s.Word(id)&(1<<(id&63)) != 0 }

// SetRunning marks a node as running.
func (s *State) SetRunning(id int32) { *s.Word(id) |= 1 << (id & 63) }

// ClearRunning marks a node as not running.
func (s *State) ClearRunning(id int32) { *s.Word(id) &^= 1 << (id & 63) }

// Started reports whether a node is running and not merely waiting to.
func (s *State) Started(id int32) bool {
	return s.Running(id) && (s.Flags&Awaiting == 0 || !s.Marks(s.Prog.WaitingAt).Has(id))
}

// WithAllMarks calls look with the marks that a careful brain would have now. They differ
// from those of any other only while an [Node.Unmarked] leaf is being called.
func WithAllMarks(s *State, look func()) {
	if s.Flags&(Busy|Careful) != Busy || s.Node < 0 || !s.Prog.Nodes[s.Node].Unmarked {
		look()
		return
	}
	leaf, top := s.Node, s.Node
	for ; top >= 0 && !s.Running(top); top = s.Prog.Nodes[top].Parent {
		s.SetRunning(top)
	}
	look()
	for id := leaf; id != top; id = s.Prog.Nodes[id].Parent {
		s.ClearRunning(id)
	}
}

// Next returns the first running node in [from, to), or -1.
func (s *State) Next(from, to int32) int32 {
	for ; from < to; from = from | 63 + 1 {
		if w := *s.Word(from) >> (from & 63); w != 0 {
			if from += int32(bits.TrailingZeros64(w)); from < to {
				return from
			}
			break
		}
	}
	return -1
}

// Last returns the last running node in [from, to), or -1.
func (s *State) Last(from, to int32) int32 {
	for to > from {
		last := to - 1
		if w := *s.Word(last) << (63 - last&63); w != 0 {
			if id := last - int32(bits.LeadingZeros64(w)); id >= from {
				return id
			}
			break
		}
		to = last &^ 63
	}
	return -1
}

// NextOf returns the first running node in [from, to) that is in m, or -1.
func (s *State) NextOf(m Mask, from, to int32) int32 {
	for from < to && int(from>>6) < len(m) {
		if w := (*s.Word(from) & m[from>>6]) >> (from & 63); w != 0 {
			if id := from + int32(bits.TrailingZeros64(w)); id < to {
				return id
			}
			break
		}
		from = from | 63 + 1
	}
	return -1
}

// Marks is one bit for each node of a program.
type Marks []uint64

// Has reports whether a node is marked.
func (m Marks) Has(id int32) bool { return m[id>>6]&(1<<(id&63)) != 0 }

// Set marks a node.
func (m Marks) Set(id int32) { m[id>>6] |= 1 << (id & 63) }

// Clear takes the mark off a node.
func (m Marks) Clear(id int32) { m[id>>6] &^= 1 << (id & 63) }

// Any reports whether any node is marked.
func (m Marks) Any() bool {
	for _, w := range m {
		if w != 0 {
			return true
		}
	}
	return false
}

// Next returns the first marked node in [from, to), or -1.
func (m Marks) Next(from, to int32) int32 {
	for from < to {
		if w := m[from>>6] >> (from & 63); w != 0 {
			if id := from + int32(bits.TrailingZeros64(w)); id < to {
				return id
			}
			break
		}
		from = from | 63 + 1
	}
	return -1
}

// SetRange marks [from, to).
func (m Marks) SetRange(from, to int32) {
	for ; from < to; from = from | 63 + 1 {
		m[from>>6] |= rangeInWord(from, to)
	}
}

// ClearRange takes the marks off [from, to).
func (m Marks) ClearRange(from, to int32) {
	for ; from < to; from = from | 63 + 1 {
		m[from>>6] &^= rangeInWord(from, to)
	}
}

// rangeInWord returns the bits of [from, to) that lie in the word of from.
func rangeInWord(from, to int32) uint64 {
	return ^uint64(0) >> max(0, 64-(to-from)) << (from & 63)
}

// Recount sets the flags that summarise the marks and the events that wait.
func (s *State) Recount() {
	s.Flags &^= Suspending | Awaiting | Deferred
	if s.Prog.Entry != nil {
		s.Flags |= Suspending | Awaiting // as its hosts may be
	}
	EachRunning(s, recountMarks)
	if s.Mail != nil && len(s.Mail.Held) > 0 {
		s.Flags |= Deferred
	}
	s.recountTimed()
}

func recountMarks(s *State) {
	if s.Pauses > 0 || s.Marks(s.Prog.SuspendedAt).Any() {
		s.Flags |= Suspending
	}
	if at := s.Prog.WaitingAt; at != 0 && s.Marks(at).Any() {
		s.Flags |= Awaiting
	}
}
