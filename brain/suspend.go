package brain

import (
	"github.com/wits/wits/internal/run"
)

// Suspend freezes a running child where it is, until [Context.Resume] or an
// abort. Its timers stand still, its windows hold nothing, and it hears no
// event, though a forced transition in it still fires.
//
// A host suspends a child once: a second call does nothing. Suspensions by
// different hosts nest, and tasks hear only the first and the last.
func (c *Context[A]) Suspend(child Child) { c.core.s.Suspend(int32(child)) }

// Resume undoes [Context.Suspend]. It does nothing to any other child.
func (c *Context[A]) Resume(child Child) { c.core.s.Resume(int32(child)) }

// Suspend freezes the whole brain, as for a cut-scene, until a matching
// [Brain.Resume]. Calls nest, and outlast Stop. Keep calling Update meanwhile:
// cooldowns go on, and forced transitions still fire. For that, Update starts a
// root machine that polls any, if it is not running.
func (m *Brain[A]) Suspend(agent A) error { return m.call("Suspend", agent, run.Pause) }

// Resume undoes one [Brain.Suspend]. To have the agent begin again instead of
// going on where it was, call Stop first.
func (m *Brain[A]) Resume(agent A) error { return m.call("Resume", agent, run.Unpause) }
