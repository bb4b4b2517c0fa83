package brain

import (
	"errors"

	"github.com/wits/wits/internal/run"
)

// maxChain is how many events one drain of the queue delivers before it decides
// that they will never settle.
const maxChain = 10_000

var errNoEventName = errors.New("the event has no name; give one")

// Event is something that happened to an agent.
type Event struct {
	Name  string
	Value any // nil unless it was sent with SendValue
}

// Send delivers an event, and whatever events that causes, before it returns.
// It starts the root first if that is not running.
//
// The running listeners hear it innermost first, and one that takes it hides it
// from its ancestors only. An event that nobody takes is dropped. From one of
// the brain's own callbacks, Send queues the event as [Context.Send] does.
func (m *Brain[A]) Send(agent A, name string) error { return m.SendValue(agent, name, nil) }

// SendValue is [Brain.Send] with a value, which guards, effects and entry hooks
// can read from [Context.Event].
func (m *Brain[A]) SendValue(agent A, name string, value any) error {
	c := &m.c.core
	s := &c.s
	d := c.def
	if s.Flags != 0 || d == nil || d.soleListener == nil || !s.Running(0) || name == "" {
		return m.sendCarefully(agent, name, value)
	}

	// The root is the only listener, and nothing is unusual.
	s.Flags, m.c.Agent = run.Busy|run.Delivering, agent
	defer m.leave()
	offer := s.Offer()
	offer.Name, offer.Scope = name, run.Everywhere
	if value != nil {
		offer.Value = value
	}
	d.soleListener(c, Event{name, value})
	if offer.Name = ""; value != nil {
		offer.Value = nil
	}
	if s.Flags == run.Busy|run.Delivering {
		s.Flags = 0
		return nil
	}
	s.Flags &^= run.Delivering
	return c.settle()
}

func (m *Brain[A]) sendCarefully(agent A, name string, value any) error {
	if m.c.core.s.Flags&run.Busy != 0 {
		m.c.core.SendValue(name, value)
		return nil
	}
	return m.call("Send", agent, func(c *core) { c.receive(name, value) })
}

// receive delivers an event from outside.
func (c *core) receive(name string, value any) {
	if name == "" {
		c.Fault(errNoEventName)
		return
	}
	if !c.s.Running(0) {
		c.startRoot()
		c.drain()
	}
	c.deliver(run.Offer{Name: name, Value: value, Scope: run.Everywhere})
}

// Send queues an event for this brain. The queue is delivered after a machine's
// next transition, or else at the end of the call in progress. It holds 1,024
// events; one more is a fault.
func (c *Context[A]) Send(name string) { c.core.SendValue(name, nil) }

// SendValue is [Context.Send] with a value.
func (c *Context[A]) SendValue(name string, value any) { c.core.SendValue(name, value) }

func (c *core) SendValue(name string, value any) {
	switch {
	case name == "":
		c.Fault(errNoEventName)
	case !c.s.Enqueue(run.Offer{Name: name, Value: value, Scope: run.Everywhere}):
		c.faultf("cannot send %q: the queue is full with %d events; send fewer in one call", name, run.MaxEvents)
	}
}

// Event returns the event that is being delivered, or the zero Event.
func (c *Context[A]) Event() Event { return c.core.Event() }

func (c *core) Event() Event {
	if c.s.Flags&run.Delivering == 0 || c.def.listeners == 0 {
		return Event{}
	}
	offer := c.s.Offer()
	return Event{offer.Name, offer.Value}
}

// drain delivers the queued events, and the held ones whose time has come.
func (c *core) drain() {
	s := &c.s
	for n := 0; s.Flags&(run.Queued|run.Deferred) != 0 && s.Flags&run.StopAsked == 0; n++ {
		offer, ok := s.Dequeue()
		if !ok {
			return
		}
		if n == maxChain {
			c.faultf("events did not settle: %q is the %dth in a row; break the cycle with a guard or a delay", offer.Name, maxChain)
			s.DropQueue()
			return
		}
		tally, most := s.Tally(), s.Prog.MostInACall()
		if tally.Events++; tally.Events > most {
			if tally.Events == most+1 {
				c.faultf("events did not settle: %q comes after %d in one call; break the cycle with a guard or a delay", offer.Name, most)
			}
			s.DropQueue()
			return
		}
		c.deliver(offer)
	}
}

func (c *core) deliver(offer run.Offer) {
	s := &c.s
	if c.Observed() {
		c.notify(Record{Kind: Sent, Label: offer.Name, Text: describe(offer.Value)})
	}
	taken := false
	if c.def.listeners > 0 {
		e := Event{offer.Name, offer.Value}
		s.Flags |= run.Delivering
		*s.Offer() = offer
		if offer.Scope == run.Everywhere {
			taken = c.offerWithin(0, int32(len(c.def.nodes)), e)
		} else {
			taken = c.offerAbove(offer, e)
		}
		c.endDelivery()
	}
	if !taken && c.Observed() {
		c.notify(Record{Kind: Dropped, Label: offer.Name, Text: c.def.hint(offer.Name)})
	}
}

func (c *core) endDelivery() {
	s := &c.s
	s.Flags &^= run.Delivering
	*s.Offer() = run.Offer{}
	if at := s.Prog.TakenAt; at != 0 {
		clear(s.Marks(at))
	}
}

// offerWithin offers an event to the listeners in [from, to), innermost first.
func (c *core) offerWithin(from, to int32, e Event) (taken bool) {
	s := &c.s
	for id := s.NextOf(s.Prog.Listeners, from, to); id >= 0; id = s.NextOf(s.Prog.Listeners, from, to) {
		from = s.Prog.Nodes[id].End
		beneath := c.offerWithin(id+1, from, e)
		taken = c.offer(id, e, beneath) || beneath || taken
	}
	return taken
}

// offerAbove offers an event to the listeners from its scope upwards.
func (c *core) offerAbove(offer run.Offer, e Event) (taken bool) {
	prog := c.s.Prog
	for id := offer.Scope; id >= 0; id = prog.Nodes[id].Parent {
		if prog.Listeners.Has(id) {
			if taken = c.offer(id, e, taken) || taken; offer.Private {
				break
			}
		}
	}
	return taken
}

func (c *core) offer(id int32, e Event, takenBeneath bool) bool {
	s := &c.s
	if !s.Started(id) || (takenBeneath && !c.def.nodes[id].insists || s.Suspended(id)) && !s.Prog.Vigilant.Has(id) {
		return false
	}
	host := s.Node
	s.Node = id
	taken := c.def.nodes[id].hear(c, e)
	s.Node = host
	if taken {
		if at := s.Prog.TakenAt; at != 0 {
			s.Marks(at).Set(id)
		}
		c.notify(Record{Kind: Taken, Node: int(id), Label: e.Name})
	}
	return taken
}
