package run

import (
	"cmp"
	"slices"
)

// An event suspends what it interrupts at once, and the reaction waits for the next
// Update. Meanwhile what is suspended hears nothing, and its windows hold nothing. A
// reaction that is known to finish at once must not cost it that, so it is run early
// if there is a window there, or an event to be heard.

// reactEarly does that before an event is delivered. With no event, it comes before a
// frame, or before held events are let go. In the middle of a frame it does nothing,
// since the reaction's host may have yet to have its turn.
func reactEarly(s *State, event string) {
	if s.Prog.Reacts != nil && (s.Mail == nil || !s.Mail.draining) {
		runInstantReactions(s, event)
	}
}

func runInstantReactions(s *State, event string) {
	prog, current := s.Prog, s.Node
	end := int32(len(prog.Nodes))
	for id := s.NextOf(prog.Reacts, 0, end); id >= 0; id = s.NextOf(prog.Reacts, id+1, end) {
		window := s.Flags&Suspending != 0 && findWindow(s, id+1, prog.Nodes[id].End, false) >= 0
		if !s.Started(id) || s.Suspended(id) {
			continue
		}
		switch s.Node = id; {
		case prog.Guests.Has(id):
			inGuest(s, id, func() { runInstantReactions(s, event) })
		case window || listensIn(s, id+1, prog.Nodes[id].End, event):
			prog.Callbacks[id].React(s, "")
		case listensIn(s, id, id+1, event):
			prog.Callbacks[id].React(s, event)
		}
	}
	s.Node = current
}

// listensIn reports whether a node in [from, to) may take an event, which may be empty.
// Of guests, only those that are running count.
func listensIn(s *State, from, to int32, event string) (listens bool) {
	p := s.Prog
	first, _ := slices.BinarySearchFunc(p.Heard, from, func(m Mention, id int32) int { return cmp.Compare(m.Node, id) })
	for _, m := range p.Heard[first:] {
		if m.Node >= to || event == "" {
			break
		}
		if p.Guests.Has(m.Node) {
			inGuest(s, m.Node, func() { listens = listensIn(s, 0, s.Prog.Nodes[0].End, event) })
		} else {
			listens = Matches(m.Name, event)
		}
		if listens {
			return true
		}
	}
	return false
}
