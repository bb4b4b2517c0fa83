// Package budget has what keeps the work of a frame within limits: how a brain's
// planners tell a crowd, and each other, what their searches need, and a count of work
// that outlasts a run. Both are part of each brain's state, so whatever is decided from
// them is the same on any number of workers, and after a restore.
package budget

import (
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Demand describes one planner's unfinished searches. It is zero if there are none.
type Demand struct {
	// Searches is how many there are, and Bytes about how much memory they take.
	Searches, Bytes int64
	// Age is how many updates they have held memory for, since one last ended.
	Age int64
	// ShortAt is the brain's frame when one last wanted more than a crowd allowed,
	// or zero if it has had all that it wanted since.
	ShortAt int64
}

// A Slot is where each brain of a definition has one planner's Demand.
type Slot struct{ slot run.SlotOf[Demand] }

// Reserve gives the planner being built its Slot.
func Reserve(d *run.Draft) Slot {
	return Slot{run.Add[Demand](d, "demand")}
}

// Slots returns those of a program's planners that come after a node.
func Slots(p *run.Program, after int32) (all []Slot) {
	demand := value.For[Demand]()
	for _, slot := range p.Slots {
		if slot.Type == demand && slot.Host > after {
			all = append(all, Slot{run.SlotOf[Demand]{Slot: slot}})
		}
	}
	return all
}

// In returns the Demand of a brain, which must be of the Slot's definition.
func (s Slot) In(state *run.State) *Demand { return s.slot.In(state) }

// Of returns a brain's Demand, which is zero unless the planner is running in it.
func (s Slot) Of(state *run.State) Demand {
	if state.Prog != s.slot.Prog || !state.Running(s.slot.Host) {
		return Demand{}
	}
	return *s.In(state)
}
