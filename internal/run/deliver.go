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
	if !s.Running(0) {
		startRoot(s)
		drain(s)
	} else if keepsAny(s) {
		drain(s) // an older event goes first, if a guard now lets it in
	}
	deliver(s, Offer{Name: e.Name, Value: e.Value, Scope: Everywhere})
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
	if s.Flags&Delivering == 0 || s.Prog.ListenerCount == 0 {
		return Event{}
	}
	offer := s.Offer()
	return Event{offer.Name, offer.Value}
}

// Drain delivers the queued events in the middle of a frame. Afterwards any
// node on the call stack may have been ended or suspended.
func (s *State) Drain() {
	if s.Flags&(Queued|Deferred) != 0 && s.Flags&Delivering == 0 {
		m := s.Mail
		s.Flags, m.draining = s.Flags|Drained, true
		drain(s)
		m.draining = false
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
		deliver(s, offer)
	}
}

func deliver(s *State, offer Offer) {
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
			taken = offerAbove(s, offer, e)
		}
		endDelivery(s)
	}
	if !taken && s.Flags&Observed != 0 {
		s.Extra.Tracer.Dropped(s, e.Name)
	}
}

func endDelivery(s *State) {
	s.Flags &^= Delivering
	*s.Offer() = Offer{}
	if at := s.Prog.TakenAt; at != 0 {
		clear(s.Marks(at))
	}
}

// offerWithin offers an event to the listeners in [from, to), innermost first.
func offerWithin(s *State, from, to int32, e Event) (taken bool) {
	for id := s.NextOf(s.Prog.Listeners, from, to); id >= 0; id = s.NextOf(s.Prog.Listeners, from, to) {
		from = s.Prog.Nodes[id].End
		beneath := offerWithin(s, id+1, from, e)
		taken = offerTo(s, id, e, beneath) || beneath || taken
	}
	return taken
}

// offerAbove offers an event to the listeners from its scope upwards.
func offerAbove(s *State, offer Offer, e Event) (taken bool) {
	for id := offer.Scope; id >= 0; id = s.Prog.Nodes[id].Parent {
		if s.Prog.Listeners.Has(id) {
			if taken = offerTo(s, id, e, taken) || taken; offer.Private {
				break
			}
		}
	}
	return taken
}

func offerTo(s *State, id int32, e Event, takenBeneath bool) bool {
	n := &s.Prog.Callbacks[id]
	if !s.Started(id) || (takenBeneath && !n.Insists || s.Suspended(id)) && !s.Prog.Vigilant.Has(id) {
		return false
	}
	host := s.Node
	s.Node = id
	taken := n.Hear(s, e)
	s.Node = host
	if at := s.Prog.TakenAt; taken && at != 0 {
		s.Marks(at).Set(id)
	}
	if taken && s.Flags&Observed != 0 {
		s.Extra.Tracer.Taken(s, id, e.Name)
	}
	return taken
}
