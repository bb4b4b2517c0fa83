package brain

import (
	"errors"
	"math"

	"github.com/wits/wits/internal/run"
)

// Suspend freezes a running child where it is, until [Context.Resume] or an
// abort. Its timers stand still, its windows hold nothing, and it hears no
// event, though a forced transition in it still fires.
//
// A host suspends a child once: a second call does nothing. Suspensions by
// different hosts nest, and tasks hear only the first and the last.
func (c *Context[A]) Suspend(child Child) { c.core.Suspend(child) }

func (c *core) Suspend(child Child) {
	s, id := &c.s, int32(child)
	if child == 0 || !c.hosts(child) || !s.Running(id) {
		return
	}
	frozen := s.Suspended(id)
	s.Marks(s.Prog.SuspendedAt).Set(id)
	s.Flags |= run.Suspending
	if !frozen {
		c.freeze(id)
	}
}

// Resume undoes [Context.Suspend]. It does nothing to any other child.
func (c *Context[A]) Resume(child Child) { c.core.Resume(child) }

func (c *core) Resume(child Child) {
	s, id := &c.s, int32(child)
	if child == 0 || !c.hosts(child) || !s.Marks(s.Prog.SuspendedAt).Has(id) {
		return
	}
	s.Marks(s.Prog.SuspendedAt).Clear(id)
	if !s.Suspended(id) {
		c.thaw(id)
		s.HoldForEvents() // its windows are open again
	}
}

// Suspend freezes the whole brain, as for a cut-scene, until a matching
// [Brain.Resume]. Calls nest, and outlast Stop. Keep calling Update meanwhile:
// cooldowns go on, and forced transitions still fire. For that, Update starts a
// root machine that polls any, if it is not running.
func (m *Brain[A]) Suspend(agent A) error { return m.call("Suspend", agent, (*core).pause) }

func (c *core) pause() {
	if c.s.Pauses == math.MaxUint16 {
		c.faultf("the brain is suspended %d times over; match each Suspend with a Resume", c.s.Pauses)
		return
	}
	c.s.Flags |= run.Suspending
	if c.s.Pauses++; c.s.Pauses == 1 && c.s.Running(0) {
		c.freeze(0)
	}
}

// Resume undoes one [Brain.Suspend]. To have the agent begin again instead of
// going on where it was, call Stop first.
func (m *Brain[A]) Resume(agent A) error { return m.call("Resume", agent, (*core).unpause) }

func (c *core) unpause() {
	if c.s.Pauses == 0 {
		c.Fault(errors.New("the brain is not suspended; match each Resume with a Suspend"))
		return
	}
	if c.s.Pauses--; c.s.Pauses == 0 && c.s.Running(0) {
		c.thaw(0)
	}
}

// freeze tells a subtree that it is suspended, children first.
func (c *core) freeze(id int32) {
	c.eachAwakeChild(id, (*core).freeze)
	if c.s.Started(id) {
		c.s.FreezeTimers(id)
		c.callAs(id, c.def.nodes[id].suspend)
		c.notify(Record{Kind: Suspended, Node: int(id)})
	}
}

// thaw tells a subtree that it goes on, parents first.
func (c *core) thaw(id int32) {
	if c.s.Started(id) {
		c.notify(Record{Kind: Resumed, Node: int(id)})
		// The children have not been told yet, so to this callback they must
		// still look frozen, or one that it resumed would be told twice.
		marks := c.s.Marks(c.s.Prog.SuspendedAt)
		marks.Set(id)
		c.callAs(id, c.def.nodes[id].resume)
		marks.Clear(id)
		c.s.ThawTimers(id)
	}
	c.eachAwakeChild(id, (*core).thaw)
}

// eachAwakeChild visits the running children that their host has not suspended.
func (c *core) eachAwakeChild(id int32, visit func(*core, int32)) {
	s := &c.s
	end := s.Prog.Nodes[id].End
	for child := s.Next(id+1, end); child >= 0; child = s.Next(s.Prog.Nodes[child].End, end) {
		if !s.Marks(s.Prog.SuspendedAt).Has(child) {
			visit(c, child)
		}
	}
}

// keepVigil lets the suspended machines test their forced transitions.
func (c *core) keepVigil() {
	s := &c.s
	end := int32(len(c.def.nodes))
	for id := s.NextOf(s.Prog.PollsSuspended, 0, end); id >= 0; id = s.NextOf(s.Prog.PollsSuspended, id+1, end) {
		if s.Started(id) && s.Suspended(id) {
			s.Node = id
			c.def.nodes[id].update(c)
		}
	}
	s.Node = 0
}
