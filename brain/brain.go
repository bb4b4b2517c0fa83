package brain

import (
	"fmt"
	"slices"
	"time"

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
	if s.Flags&(run.Busy|run.Panicked|run.Asleep) != 0 || dt|(s.Now+dt) < 0 || c.def == nil {
		if err := c.readyToUpdate(dt); err != nil {
			return 0, err
		}
	}
	s.Flags |= run.Busy
	m.c.Agent = agent
	defer m.leave()
	s.Now, s.Delta = s.Now+dt, dt
	s.Frame++

	var status run.Status
	if s.Flags == run.Busy { // a crowd's loop has a copy of this branch
		// With nothing to start, UpdateQuickly would only cost a call and a branch that is hard to predict.
		if root := &s.Prog.Callbacks[0]; root.Fresh || root.Start != nil {
			status = run.UpdateQuickly(s, 0)
		} else {
			s.Node = 0
			s.SetRunning(0)
			if status = root.Update(s); status != run.Running {
				status = run.Finish(s, 0, root, status)
			}
			s.Node = 0
		}
		if s.Flags == run.Busy {
			s.Flags, s.Delta = 0, 0
			return Status(status), nil
		}
	} else {
		status = run.UpdateCarefully(s)
	}
	return Status(run.EndFrame(s, status)), c.takeFaults()
}

func (c *core) readyToUpdate(dt time.Duration) error {
	if err := c.ready("Update"); err != nil || dt|(c.s.Now+dt) >= 0 {
		return err
	}
	if dt < 0 {
		return fmt.Errorf("brain: Update: dt is %v; time cannot go back, so pass zero or restore a snapshot", dt)
	}
	return fmt.Errorf("brain: Update: a dt of %v overflows the clock, which is at %v; pass the time since the last frame", dt, c.s.Now)
}

// Start starts the root without updating it, so that a machine enters its first
// state. A root that is running, or in a final state, is stopped first.
// Update and Send start the root themselves, so most games never call it.
func (m *Brain[A]) Start(agent A) error {
	return m.call("Start", agent, run.Restart)
}

// Stop aborts whatever is running, open windows included, and drops the events
// that were waiting. Cooldowns, history and the blackboard are kept.
func (m *Brain[A]) Stop(agent A) error {
	if c := &m.c.core; c.s.Flags&(run.Busy|run.Panicked) == run.Panicked {
		c.s.Flags &^= run.Panicked
		c.sync() // the panic may have cut off a record
	}
	return m.call("Stop", agent, run.Stop)
}

// Reset stops the brain, and makes it as [Definition.New] would with that seed, for a
// pool of agents. Give it the agent that it has been running for. Observers, overrides
// and boards stay attached. It allocates only for first values that hold slices or maps.
func (m *Brain[A]) Reset(agent A, seed uint64) error {
	err := m.Stop(agent)
	if c := &m.c.core; c.ready("Reset") == nil {
		c.def.schema().Restore(&c.s, c.def.pristine())
		c.s.Rand = uint64(*NewRand(seed))
		c.sync()
		run.Renew(&c.s)
	}
	return err
}

// Running reports whether any state or other node of that name is running, in a guest or not.
func (m *Brain[A]) Running(name string) bool { return m.c.core.runs(name) }

func (c *core) runs(name string) (is bool) {
	if c.def == nil {
		return false
	}
	run.WithAllMarks(&c.s, func() {
		if c.def.prog.Sites != nil {
			defer c.s.Switch(c.s.Home())
		}
		run.EachRunning(&c.s, func(s *run.State) { is = is || slices.ContainsFunc(definitionOf(s.Prog).named[name], s.Started) })
	})
	return is
}

// Active returns the nodes that are running, as indexes into the definition's [Outline].
func (m *Brain[A]) Active() []int { return m.c.core.Active() }

func (c *core) Active() (active []int) {
	if c.def == nil {
		return nil
	}
	run.WithAllMarks(&c.s, func() {
		if c.def.prog.Sites != nil {
			defer c.s.Switch(c.s.Home())
		}
		active = activeIn(&c.s)
	})
	return active
}

func activeIn(s *run.State) (active []int) {
	end := int32(len(s.Prog.Nodes))
	for id := s.Next(0, end); id >= 0; id = s.Next(id+1, end) {
		if s.Started(id) {
			active = append(active, int(id))
		}
	}
	return active
}

// ready returns the reason why the brain cannot take a call, if there is one. It wakes one that is asleep.
func (c *core) ready(method string) error {
	var cause error
	switch c.s.Wake(); {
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
func (m *Brain[A]) call(method string, agent A, work func(*run.State)) error {
	c := &m.c.core
	if err := c.ready(method); err != nil {
		return err
	}
	c.s.Flags |= run.Busy
	m.c.Agent = agent
	defer m.leave()
	work(&c.s)
	return c.endCall()
}

// endCall ends a call other than Update, and returns its faults.
func (c *core) endCall() error {
	run.EndCall(&c.s)
	return c.takeFaults()
}

// leave is deferred by every call that runs callbacks.
func (m *Brain[A]) leave() {
	var none A
	m.c.Agent = none
	if m.c.core.s.Flags&run.Busy != 0 {
		run.EndInPanic(&m.c.core.s)
	}
}
