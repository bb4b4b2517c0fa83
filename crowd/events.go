package crowd

import (
	"errors"
	"fmt"
	"sync"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// maxWaiting is how many events may wait before the game is refused another.
const maxWaiting = maxMembers

var (
	errNoEventName = errors.New("the event has no name; give one")
	errQueueFull   = fmt.Errorf("%d events are waiting already; call Update, or send fewer", maxWaiting)
)

// queuedEvent is an event on its way to a member.
type queuedEvent struct {
	to Handle
	brain.Event
	next int32 // the index of the member's next event of this frame, or -1
}

// post is the double-buffered queue of events for members.
type post struct {
	sync.Mutex
	waiting  []queuedEvent // for the next frame; the lock covers only this
	arriving []queuedEvent // in this one
}

// outbox is what a block's members have sent in this frame.
type outbox struct {
	letters []queuedEvent
	// The events of the latest sender, a seat, start at the index since.
	sender, since int
}

// Send posts an event to a member, which gets it at the start of the next frame
// and is then updated whatever its interval. One that has skipped frames first
// has an update for those. If the handle is stale by then, the event is dropped.
// Any goroutine may call it at any time, but a callback should use the function
// [Send], whose order does not depend on the workers.
//
// A member gets its events in the order that they were posted. Those that
// members send during a frame are posted at its end.
func (c *Crowd[A]) Send(to Handle, name string) error { return c.SendValue(to, name, nil) }

// SendValue is [Crowd.Send] with a value, which must not be changed afterwards.
func (c *Crowd[A]) SendValue(to Handle, name string, value any) error {
	return c.core.SendValue(to, name, value)
}

func (c *core) SendValue(to Handle, name string, value any) error {
	if name == "" {
		return failed("Send", errNoEventName)
	}
	c.post.Lock()
	defer c.post.Unlock()
	if len(c.post.waiting) >= maxWaiting {
		return failed("Send", errQueueFull)
	}
	c.post.waiting = append(c.post.waiting, queuedEvent{to: to, Event: brain.Event{Name: name, Value: value}})
	return nil
}

// Send is [Crowd.Send] for a callback. The event is posted at the frame's end,
// in the order of the senders. A member can send 1,024 in a frame; one more is
// a fault.
func Send[A any](c *brain.Context[A], to Handle, name string) { send(run.Of(c), to, name, nil) }

// SendValue is [Send] with a value, which must not be changed afterwards.
func SendValue[A any](c *brain.Context[A], to Handle, name string, value any) {
	send(run.Of(c), to, name, value)
}

func send(s *run.State, to Handle, name string, value any) {
	c := erased.ContextOf(s)
	m, ok := caller(s, "Send")
	if !ok {
		return
	}
	if name == "" || !m.lane.Postponing {
		c.Fault(m.crowd.SendValue(to, name, value))
		return
	}
	out := &m.outbox
	if out.sender != m.i {
		out.sender, out.since = m.i, len(out.letters)
	}
	if len(out.letters)-out.since == run.MaxEvents {
		c.Fault(fmt.Errorf("crowd: Send: cannot send %q after %d events in one frame; to tell everyone, write to a board", name, run.MaxEvents))
		return
	}
	out.letters = append(out.letters, queuedEvent{to: to, Event: brain.Event{Name: name, Value: value}})
}

// sortLetters makes the waiting events this frame's, and links those of each member.
func (c *core) sortLetters() {
	p := &c.post
	p.Lock()
	p.arriving, p.waiting = p.waiting, p.arriving
	p.Unlock()
	for i := len(p.arriving) - 1; i >= 0; i-- {
		l := &p.arriving[i]
		m, ok := c.lookUp(l.to)
		if !ok {
			continue
		}
		if l.next = -1; m.in(m.mailed) {
			l.next = m.seat().letter
		}
		m.seat().letter = int32(i)
		m.mailed |= m.bit()
		m.makeDue()
	}
}
