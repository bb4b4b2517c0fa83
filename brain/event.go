package brain

import (
	"time"
	"unique"

	"github.com/wits/wits/internal/run"
)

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
	return c.endCall()
}

// Signal is the name of an event, looked up once for a game that sends it very often.
// It suits every definition. The zero Signal has no name.
type Signal struct{ name unique.Handle[string] }

// NewSignal returns the signal for an event's name.
func NewSignal(name string) Signal {
	if name == "" {
		return Signal{}
	}
	return Signal{unique.Make(name)}
}

// String returns the name.
func (e Signal) String() string {
	if e == (Signal{}) {
		return ""
	}
	return e.name.Value()
}

// SendSignal is [Brain.Send] for a name that has been looked up. It is faster when the
// root is a machine, and the active state has a transition on the event with no guard.
func (m *Brain[A]) SendSignal(agent A, e Signal) error {
	s := &m.c.core.s
	if s.Flags != 0 || s.Prog == nil {
		return m.Send(agent, e.String())
	}
	route := run.RouteFor(s.Prog.Routes.From(s), e.name)
	if route == nil {
		return m.Send(agent, e.String())
	}
	offer, hint := s.Offer(), s.Prog.Routes.Hint.In(s)
	s.Flags, *hint, m.c.Agent, offer.Name = run.Busy|run.Delivering, route.To, agent, route.Event
	defer func() { // leave and RunOps are written out, since their calls would be a fifth of the time
		var none A
		if m.c.Agent = none; m.c.core.s.Flags&run.Busy != 0 {
			run.EndInPanic(&m.c.core.s)
		}
	}()
	for i, ops := 0, route.Ops; i < len(ops); i++ {
		if op := &ops[i]; op.Mark(s) {
			op.Call(s)
		}
	}
	if s.Node = 0; s.Flags == run.Busy|run.Delivering {
		s.Flags = 0
		return nil
	}
	s.Flags &^= run.Delivering
	return m.c.core.endCall()
}

func (m *Brain[A]) sendCarefully(agent A, name string, value any) error {
	if m.c.core.s.Flags&run.Busy != 0 {
		m.c.core.s.Send(name, value)
		return nil
	}
	return m.call("Send", agent, func(s *run.State) { run.Receive(s, run.Event{Name: name, Value: value}) })
}

// Send queues an event for this brain. The queue is delivered after a machine's
// next transition, or else at the end of the call in progress. It holds 1,024
// events; one more is a fault.
func (c *Context[A]) Send(name string) { c.core.s.Send(name, nil) }

// SendValue is [Context.Send] with a value.
func (c *Context[A]) SendValue(name string, value any) { c.core.s.Send(name, value) }

// SendAfter sends an event to this brain once d has passed on the agent's clock, which
// goes on through suspensions. It is delivered as an Update begins, before any node
// has its frame. Stop drops it. At most 1,024 can wait; one more is a fault.
func (c *Context[A]) SendAfter(d time.Duration, e Event) { c.core.s.SendAfter(d, run.Event(e)) }

// CancelSend drops the events of a name that are waiting: for the time of a
// [Context.SendAfter], for a window to close, or to be heard where they are kept.
// The name matches as a listener's does, so "cast" also means "cast.end".
func (c *Context[A]) CancelSend(name string) { c.core.s.CancelSend(name) }

// SendAfter is [Context.SendAfter] for the game, between frames.
func (m *Brain[A]) SendAfter(d time.Duration, e Event) error {
	return m.c.core.post("SendAfter", func(s *run.State) { s.SendAfter(d, run.Event(e)) })
}

// CancelSend is [Context.CancelSend] for the game, between frames.
func (m *Brain[A]) CancelSend(name string) error {
	return m.c.core.post("CancelSend", func(s *run.State) { s.CancelSend(name) })
}

// post does the work of a method that changes the mail and runs no callback. As with
// Send, a callback may call it, and a fault then comes from the call in progress.
func (c *core) post(method string, work func(*run.State)) error {
	if c.s.Flags&run.Busy != 0 {
		work(&c.s)
		return nil
	}
	if err := c.ready(method); err != nil {
		return err
	}
	work(&c.s)
	return c.takeFaults()
}

// Event returns the event that is being delivered, or the zero Event.
func (c *Context[A]) Event() Event { return Event(c.core.s.Event()) }
