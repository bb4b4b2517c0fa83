package brain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/brain/internal/state"
	"github.com/wits/wits/internal/value"
)

// Reload moves a live brain onto another definition, between frames. What
// matches keeps its state, and the report lists what did and what did not.
//
// A node matches the one that has the same kind and path of names. A node with no
// name matches only while its parent's list of children is unchanged. Siblings that
// this does not tell apart match by what is in them and by their settings, and a
// machine's reactions and delays follow their transitions. What is ambiguous starts
// fresh. A variable matches by name and type.
//
// A run that matches carries on. A task keeps its own copy of the old template,
// and takes the new one from its next run. Any other run is aborted under the
// old definition, with its End, whatever windows it has open. Events that this
// sends are delivered under the new one.
//
// A fault does not undo the reload, be it a callback's or one as for
// [Brain.Share]. Snapshots from before it can no longer be restored.
func (m *Brain[A]) Reload(agent A, def *Definition[A]) (Report, error) {
	if def == nil || len(def.core.prog.Nodes) == 0 {
		return Report{}, failed("Reload", errors.New("the definition is nil or zero; pass one from Compile"))
	}
	var report Report
	err := m.call("Reload", agent, func(s *run.State) {
		c := coreOf(s)
		report = c.reload(&def.core)
		c.sync()
		for _, boards := range c.boards() {
			if len(boards) > 0 {
				s.Fault(run.Blackboard, c.def.hides(boards))
			}
		}
	})
	return report, err
}

// reload carries the state over again after each round of aborts, since an End may change it.
func (c *core) reload(def *definition) Report {
	var aborted []Fate
	var overridden []int32
	for id := range c.Overrides().Results {
		if id < len(c.def.outline.Nodes) {
			overridden = append(overridden, int32(id))
		}
	}
	for {
		spare := c.spare(def)
		carried := def.schema().Carry(&spare.s, c.def.schema(), &c.s, overridden, lostKey)
		var report Report
		dropped := carried.Dropped()
		if dropped != nil || aborted != nil || !carried.Whole() || c.s.Lane == nil || c.s.Lane.Reloading != &c.s {
			report = reportOf(carried.Report())
		}
		if dropped == nil {
			c.adopt(spare, carried)
			carried.Release()
			c.setOutdated(def.schema().HasSettings(&c.s))
			return Report{report.Kept, append(aborted, report.Fresh...)}
		}
		carried.Release()
		state.Abort(&c.s, dropped)
		aborted = append(aborted, slices.DeleteFunc(report.Fresh, func(o Fate) bool { return !o.Running })...)
	}
}

// lostKey refuses a run that has among its fields a key which it could not use
// in its next scope.
func lostKey(from, to run.Location) (err error) {
	for _, slot := range from.Prog.Nodes[from.Node].Refs {
		types.EachKey(from.Mem.Ref(slot).Reflect(), keyType, func(ref value.Ref) {
			k := value.Pointer[key](ref)
			if v := definitionOf(to.Prog).scopes[to.Node].find(k); v == nil || v.cell != k.cell {
				err = fmt.Errorf("it uses the key %q, which is gone", k.name)
			}
		})
	}
	return err
}

var keyType = value.For[key]()

// adopt takes over the definition and the state of a spare context.
func (c *core) adopt(spare *core, carried *state.Restorer) {
	if ext := c.ext(); ext != nil && ext.unfolding != nil {
		ext.unfolding.Fold(spare.s.Prog)
	}
	flags := c.s.Flags & (state.Attachments | run.Busy | run.StopAsked)
	if flags&run.Overridden != 0 {
		results := map[int]run.Status{}
		for id, status := range c.s.Extra.Results {
			if to, ok := carried.Follow(int32(id)); ok {
				results[int(to)] = status
			}
		}
		c.s.Extra.Results = results
	}
	if flags&run.Faulted != 0 {
		c.placeFaults()
	}
	spare.s.Lane, spare.s.Extra = c.s.Lane, c.s.Extra
	spare.s.Flags |= flags
	c.s, c.def = spare.s, spare.def
}

func (c *core) outdated() bool { return c.s.Extra != nil && c.s.Extra.Outdated }

func (c *core) setOutdated(is bool) {
	if is != c.outdated() {
		c.s.Extend().Outdated = is
	}
}
