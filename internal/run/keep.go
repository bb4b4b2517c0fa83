package run

import "slices"

// Kept is the On of a [Held] event that waits, not for a window, but for something
// inside the node By to be able to hear it.
const Kept = -1

// Keeper describes a node that keeps events.
type Keeper struct {
	// Host is the machine, if the node is a state or the machine itself, and otherwise -1.
	Host int32
	// Events are the prefixes of what it keeps.
	Events []string
	// Inside is all that is listened for at and beneath the node.
	Inside []Mention
}

// Keeps has the node being built keep the events that begin with a [Prefix]. Its End must
// call [State.DropKept]. See [Keeper] for host.
func (d *Draft) Keeps(host int32, prefix string) {
	if d.Self().Keeper == nil {
		d.Self().Keeper = &Keeper{Host: host}
	}
	d.Self().Keeper.Events = append(d.Self().Keeper.Events, prefix)
}

// Covers reports whether an event is one to keep, which something inside may come to hear.
func (k *Keeper) Covers(event string) bool {
	return k != nil && slices.ContainsFunc(k.Events, func(prefix string) bool { return Matches(prefix, event) }) &&
		slices.ContainsFunc(k.Inside, func(m Mention) bool { return Matches(m.Name, event) })
}

// MayKeep reports whether a keeper is to keep the event being delivered.
func (s *State) MayKeep(id int32) bool {
	return !s.Offer().Private && !s.TakenIn(id) && s.Prog.Keepers[id].Covers(s.Offer().Name)
}

// Keep has the current node keep the event being delivered.
func (s *State) Keep() {
	if !s.Defer(Everywhere, s.Node, Kept, false) {
		faultf(s, "cannot keep %q: %d events are waiting already; keep only those that will be heard, or end the branch that keeps them", s.Offer().Name, MaxEvents)
	}
}

// DropKept forgets the events that the current node keeps.
func (s *State) DropKept() {
	if s.Flags&Deferred == 0 {
		return
	}
	for i := 0; i < len(s.Mail.Held); {
		if h := s.Mail.Held[i]; h.On != Kept || h.By != s.Node || h.In != s.Guest() {
			i++
		} else if s.removeHeld(i); s.Flags&Observed != 0 {
			s.Extra.Tracer.Dropped(s, h.Name)
		}
	}
}

// offerKept offers the kept events, oldest first, until one is taken, and reports whether one was.
func offerKept(s *State) bool {
	for i := 0; i < len(s.Mail.Held); i++ {
		h := s.Mail.Held[i]
		if h.On != Kept {
			continue
		}
		was := s.Enter(h.In)
		heard := canHear(s, s.Prog.Keepers[h.By].Inside, h.Name)
		if s.Switch(was); !heard {
			continue
		}
		tally := s.Tally()
		if tally.Offers++; tally.Offers > s.Prog.MostInACall() {
			return false // the rest have their turn in the next call
		}
		if s.removeHeld(i); offerInside(s, h) {
			return true
		}
		s.Enter(h.In)
		kept := s.Started(h.By)
		if s.Switch(was); kept {
			s.Mail.Held = slices.Insert(s.Mail.Held, min(i, len(s.Mail.Held)), h)
			s.Flags |= Deferred
		}
	}
	return false
}

// canHear reports whether one of some nodes is listening for an event now.
func canHear(s *State, among []Mention, event string) bool {
	return slices.ContainsFunc(among, func(m Mention) (can bool) {
		if s.Prog.Guests.Has(m.Node) {
			inGuest(s, m.Node, func() { can = canHear(s, s.Prog.Entry.Heard, event) })
			return can
		}
		return Matches(m.Name, event) && s.Started(m.Node) && (m.Forced || !deaf(s, m.Node))
	})
}

// offerInside offers a kept event to what is inside its keeper, and to nothing else.
func offerInside(s *State, h Held) bool {
	e := Event{h.Name, h.Value}
	if s.Flags&Observed != 0 {
		s.Extra.Tracer.Sent(s, e)
	}
	s.Flags |= Delivering
	*s.Offer() = h.Offer
	was := s.Enter(h.In)
	*s.Offer() = h.Offer
	taken := offerWithin(s, h.By+1, s.Prog.Nodes[h.By].End, e)
	if host := s.Prog.Keepers[h.By].Host; host >= 0 {
		s.Offer().Scope, s.Offer().Private = h.By, true
		taken = offerTo(s, host, e, taken) || taken
	}
	forgetOffer(s)
	s.Switch(was)
	endDelivery(s)
	return taken
}

func keepsAny(s *State) bool {
	return s.Flags&Deferred != 0 && slices.ContainsFunc(s.Mail.Held, func(h Held) bool { return h.On == Kept })
}
