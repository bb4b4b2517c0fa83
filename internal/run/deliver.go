package run

import "errors"

// maxChain is how many events one drain of the queue delivers before it decides
// that they will never settle.
const maxChain = 10_000

// ErrNoEventName refuses an event whose name is empty.
var ErrNoEventName = errors.New("the event has no name; give one")

// Receive delivers an event from outside, and starts the root first if need be.
func Receive(s *State, e Event) {
	if e.Name == "" {
		s.Fault(s.Node, ErrNoEventName)
		return
	}
	if beginProbe(s); !s.Running(0) {
		startRoot(s)
		drain(s)
	} else if keepsAny(s) {
		drain(s) // an older event goes first, if a guard now lets it in
	}
	deliver(s, Offer{Name: e.Name, Value: e.Value, Scope: Everywhere}, nil)
}

// Send is brain.Context.SendValue.
func (s *State) Send(name string, value any) {
	switch {
	case name == "":
		s.Fault(s.Node, ErrNoEventName)
	case !s.Enqueue(Offer{Name: name, Value: value, Scope: Everywhere}):
		faultf(s, "cannot send %q: the queue is full with %d events; send fewer in one call", name, MaxEvents)
	}
}

// Event is brain.Context.Event.
func (s *State) Event() Event {
	if s.Flags&Delivering == 0 || s.Prog.eventAt == 0 {
		return Event{}
	}
	offer := s.Offer()
	if g := s.Guest(); g != nil { // which may be running for another reason than to hear it
		was := s.Home()
		offer = s.Offer()
		s.Switch(was)
	}
	return Event{offer.Name, offer.Value}
}

// Drain delivers the queued events in the middle of a frame. Afterwards any
// node on the call stack may have been ended or suspended.
func (s *State) Drain() {
	if s.Flags&(Queued|Deferred) != 0 && s.Flags&Delivering == 0 {
		m, was := s.Mail, s.Home()
		s.Flags, m.draining = s.Flags|Drained, true
		drain(s)
		m.draining = false
		s.Switch(was)
	}
}

// drain delivers the queued events, and the held and the kept ones whose time has come.
func drain(s *State) {
	for n := 0; s.Flags&(Queued|Deferred) != 0 && s.Flags&StopAsked == 0; n++ {
		if s.Flags&Deferred != 0 {
			if reactEarly(s, ""); offerKept(s) {
				n-- // each was counted when it was first delivered
				continue
			}
		}
		offer, ok := dequeue(s)
		if !ok {
			return
		}
		if n == maxChain {
			faultf(s, "events did not settle: %q is the %dth in a row; break the cycle with a guard or a delay", offer.Name, maxChain)
			s.DropQueue()
			return
		}
		tally, most := s.Tally(), s.Prog.MostInACall()
		if tally.Events++; tally.Events > most {
			if tally.Events == most+1 {
				faultf(s, "events did not settle: %q comes after %d in one call; break the cycle with a guard or a delay", offer.Name, most)
			}
			s.DropQueue()
			return
		}
		deliver(s, offer.Offer, offer.In)
	}
}

// deliver offers an event whose scope, if it has one, is in a guest or in none.
func deliver(s *State, offer Offer, in *Guest) {
	e, taken := Event{offer.Name, offer.Value}, false
	reactEarly(s, e.Name)
	if s.Flags&Observed != 0 {
		s.Extra.Tracer.Sent(s, e)
	}
	if s.Prog.ListenerCount > 0 {
		s.Flags |= Delivering
		*s.Offer() = offer
		if offer.Scope == Everywhere {
			taken = offerWithin(s, 0, int32(len(s.Prog.Nodes)), e)
		} else {
			taken = offerAbove(s, offer, in, e)
		}
		endDelivery(s)
	}
	if !taken && s.Flags&Observed != 0 {
		s.Extra.Tracer.Dropped(s, e.Name)
	}
}

func endDelivery(s *State) {
	s.Flags &^= Delivering
	forgetOffer(s)
}

// forgetOffer clears what the current program knows of the event being delivered.
func forgetOffer(s *State) {
	*s.Offer() = Offer{}
	if at := s.Prog.TakenAt; at != 0 {
		clear(s.Marks(at))
	}
}

// offerWithin offers an event to the listeners in [from, to), innermost first.
func offerWithin(s *State, from, to int32, e Event) (taken bool) {
	for id := s.NextOf(s.Prog.Listeners, from, to); id >= 0; id = s.NextOf(s.Prog.Listeners, from, to) {
		from = s.Prog.Nodes[id].End
		var beneath bool
		if s.Prog.Guests.Has(id) {
			beneath = offerToGuest(s, s.GuestAt(id), e)
		} else {
			beneath = offerWithin(s, id+1, from, e)
		}
		taken = offerTo(s, id, e, beneath) || beneath || taken
	}
	return taken
}

func offerToGuest(s *State, g *Guest, e Event) (taken bool) {
	if g == nil {
		return false
	}
	was := s.Switch(g.Root)
	*s.Offer() = Offer{Name: e.Name, Value: e.Value, Scope: Everywhere}
	taken = offerWithin(s, 0, int32(len(s.Prog.Nodes)), e)
	leaveGuest(s, g, taken)
	s.Node = was.Node
	return taken
}

// leaveGuest goes on with a delivery at the site of a guest that has had the event.
func leaveGuest(s *State, g *Guest, taken bool) {
	forgetOffer(s)
	if s.Switch(g.Site); taken {
		s.Marks(s.Prog.TakenAt).Set(g.Site.Node)
	}
}

// offerAbove offers an event to the listeners from its scope upwards.
func offerAbove(s *State, offer Offer, in *Guest, e Event) (taken bool) {
	was, done := s.Enter(in), false
	for ; ; offer.Scope, in = in.Site.Node, in.Host {
		*s.Offer() = offer
		for id := offer.Scope; id >= 0 && !done; id = s.Prog.Nodes[id].Parent {
			if s.Prog.Listeners.Has(id) {
				taken, done = offerTo(s, id, e, taken) || taken, offer.Private
			}
		}
		if in == nil {
			s.Switch(was)
			return taken
		}
		leaveGuest(s, in, taken)
	}
}

func offerTo(s *State, id int32, e Event, takenBeneath bool) bool {
	n := &s.Prog.Callbacks[id]
	if n.Hear == nil || !s.Started(id) || (takenBeneath && !n.Insists || s.Suspended(id)) && !s.Prog.Vigilant.Has(id) {
		return false
	}
	host, back := s.Node, s.Charge(id, Working)
	s.Node = id
	taken := n.Hear(s, e)
	s.EndCharge(back)
	s.Node = host
	if at := s.Prog.TakenAt; taken && at != 0 {
		s.Marks(at).Set(id)
	}
	if taken && s.Flags&Observed != 0 {
		s.Extra.Tracer.Taken(s, id, e.Name)
	}
	return taken
}
