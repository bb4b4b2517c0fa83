package brain

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/wits/wits/internal/run"
)

// Brain is everything about one agent's mind that changes. Make one with
// [Definition.New]. It is for one goroutine at a time, and must not be copied.
//
// A fault, such as events that never settle, is an error from the call that met
// it, and the brain stays usable. A panic in a callback reaches the caller;
// after it, only Stop, Restore, Load and Migrate work.
type Brain[A any] struct {
	c Context[A] // first, for run.OfBrain
}

// Update runs one frame, dt after the last. A dt of zero is a pause, in which
// the agent still decides. A negative one is an error.
//
// It starts the root if that is not running, and returns the root's status, or
// Aborted if a callback asked for a stop. A root that has finished starts again
// on the next Update, except that a machine stays in its final state.
func (m *Brain[A]) Update(agent A, dt time.Duration) (Status, error) {
	c := &m.c.core
	s := &c.s
	now := s.Now + dt
	if s.Flags&(run.Busy|run.Panicked) != 0 || dt|now < 0 || c.def == nil {
		return 0, c.refuseUpdate(dt)
	}
	s.Flags |= run.Busy
	m.c.Agent = agent
	defer m.leave()
	s.Now, s.Delta = now, dt
	s.Frame++

	var status Status
	if s.Flags == run.Busy {
		// With nothing to start, run would only cost a call and a branch that is hard to predict.
		if root := &c.def.nodes[0]; root.fresh || root.start != nil {
			status = c.run(0)
		} else {
			s.Node = 0
			s.SetRunning(0)
			if status = root.update(c); status != Running {
				status = c.finish(0, root, status)
			}
			s.Node = 0
		}
		if s.Flags == run.Busy {
			s.Flags, s.Delta = 0, 0
			return status, nil
		}
	} else {
		status = c.carefulFrame()
	}
	return c.endFrame(status)
}

func (c *core) refuseUpdate(dt time.Duration) error {
	if err := c.ready("Update"); err != nil {
		return err
	}
	if dt < 0 {
		return fmt.Errorf("brain: Update: dt is %v; time cannot go back, so pass zero or restore a snapshot", dt)
	}
	return fmt.Errorf("brain: Update: a dt of %v overflows the clock, which is at %v; pass the time since the last frame", dt, c.s.Now)
}

func (c *core) carefulFrame() Status {
	s := &c.s
	c.notify(Record{Kind: FrameStarted})
	if s.Pauses > 0 && !s.Running(0) && s.Prog.PollsSuspended.Has(0) {
		c.startRoot() // a machine must be in a state to test its forced transitions
	}
	s.HoldForEvents()
	return c.runCarefully(0)
}

func (c *core) endFrame(status Status) (Status, error) {
	s := &c.s
	if s.Flags&run.Suspending != 0 {
		c.keepVigil()
	}
	if c.conclude() {
		status = Aborted
	}
	c.notify(Record{Kind: FrameEnded, Status: status})
	return status, c.release()
}

// Start starts the root without updating it, so that a machine enters its first
// state. A root that is running, or in a final state, is stopped first.
// Update and Send start the root themselves, so most games never call it.
func (m *Brain[A]) Start(agent A) error {
	return m.call("Start", agent, (*core).restart)
}

// Stop aborts whatever is running, open windows included, and drops the events
// that were waiting. Cooldowns, history and the blackboard are kept.
func (m *Brain[A]) Stop(agent A) error {
	if c := &m.c.core; c.s.Flags&(run.Busy|run.Panicked) == run.Panicked {
		c.s.Flags &^= run.Panicked
		c.sync() // the panic may have cut off a record
	}
	return m.call("Stop", agent, (*core).stop)
}

// Definition returns what the brain runs.
func (m *Brain[A]) Definition() *Definition[A] {
	return (*Definition[A])(unsafe.Pointer(m.c.core.def))
}

// Running reports whether any state or other node of that name is running.
func (m *Brain[A]) Running(name string) bool { return m.c.core.runs(name) }

func (c *core) runs(name string) bool {
	if c.def == nil {
		return false
	}
	for _, id := range c.def.named[name] {
		if c.s.Started(id) {
			return true
		}
	}
	return false
}

// Active returns the nodes that are running, as indexes into the [Outline].
func (m *Brain[A]) Active() []int { return m.c.core.Active() }

func (c *core) Active() []int {
	if c.def == nil {
		return nil
	}
	var active []int
	s, end := &c.s, int32(len(c.def.nodes))
	for id := s.Next(0, end); id >= 0; id = s.Next(id+1, end) {
		if s.Started(id) {
			active = append(active, int(id))
		}
	}
	return active
}

// ready returns the reason why the brain cannot take a call, if there is one.
func (c *core) ready(method string) error {
	var cause error
	switch {
	case c.def == nil:
		cause = errNoDefinition
	case c.s.Flags&run.Busy != 0:
		cause = ErrBusy
	case c.s.Flags&run.Panicked != 0:
		cause = ErrPanicked
	default:
		return nil
	}
	return fmt.Errorf("brain: %s: %w", method, cause)
}

// call does the work of a method that runs callbacks.
func (m *Brain[A]) call(method string, agent A, work func(*core)) error {
	c := &m.c.core
	if err := c.ready(method); err != nil {
		return err
	}
	c.s.Flags |= run.Busy
	m.c.Agent = agent
	defer m.leave()
	work(c)
	return c.settle()
}

// settle ends a call.
func (c *core) settle() error {
	c.conclude()
	return c.release()
}

// conclude delivers what is left in the queue, and carries out a request to
// stop. It reports whether that aborted the root.
func (c *core) conclude() (aborted bool) {
	c.drain()
	if c.s.Flags&run.StopAsked == 0 {
		return false
	}
	aborted = c.s.Running(0)
	c.stop()
	return aborted
}

// release forgets what lasts only for a call, and returns the call's faults.
func (c *core) release() error {
	s := &c.s
	if s.Flags&run.Holding != 0 {
		clear(s.Marks(s.Prog.HeldAt))
	}
	if s.Flags&(run.Suspending|run.Awaiting) != 0 {
		s.Recount()
	}
	s.Flags &^= run.Busy | run.Holding | run.Drained | run.Counting
	s.Delta = 0
	return c.takeFaults()
}

// leave is deferred by every call that runs callbacks.
func (m *Brain[A]) leave() {
	var none A
	m.c.Agent = none
	if m.c.core.s.Flags&run.Busy != 0 {
		m.c.core.panicked()
	}
}

func (c *core) panicked() {
	if c.s.Flags&run.Delivering != 0 {
		c.endDelivery()
	}
	c.s.Node = 0
	c.s.Flags = c.s.Flags&^run.StopAsked | run.Panicked
	_ = c.release() // the panic is the news
}

func (c *core) startRoot() {
	if c.begin(0); c.s.Pauses > 0 {
		c.freeze(0)
	}
}

func (c *core) restart() {
	c.stop()
	c.startRoot()
}

func (c *core) stop() {
	c.abort(0)
	c.setOutdated(false)
	c.s.Flags &^= run.StopAsked
	c.drain() // nobody is left to hear, but observers are told what is dropped
}
