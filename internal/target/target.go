// Package target has a planner's lists of targets, and the callbacks that read them,
// with the targets' type erased. Package goap makes them from the game's functions,
// and package load from expressions, whose types it cannot name.
package target

import (
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// A Callback is what the game gave for one part of a domain. Each part uses its own
// fields, and no function keeps a Ref.
type Callback struct {
	// Given tells a nil function from none. Context says that it needs a brain's Context.
	Given, Context bool

	List List
	Key  erased.Key // in which an action's behaviour finds its target

	Test  func(s *run.State, target value.Ref) bool
	Count func(s *run.State, target value.Ref) int
	// Pick stores what a fact holds. Of is nil unless the fact is kept for each target.
	Pick func(s *run.State, of, into value.Ref)
	// Cost has a nil to if it reads only one target.
	Cost func(s *run.State, from, to value.Ref) float64
}

// Missing reports whether the game gave a nil function.
func (c *Callback) Missing() bool {
	return c.Given && c.List == nil && c.Test == nil && c.Count == nil && c.Pick == nil && c.Cost == nil
}

// A Hook leads to a Callback. A type that embeds it can be filled in by a loader, and
// exports nothing for that.
type Hook struct{ to *Callback }

// HookOf returns the Hook of a callback.
func HookOf(c *Callback) Hook { return Hook{c} }

func (h Hook) callback() *Callback { return h.to }

// CallbackOf returns the Callback of a part of a domain.
func CallbackOf(part interface{ callback() *Callback }) *Callback { return part.callback() }
