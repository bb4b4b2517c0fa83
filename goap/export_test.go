package goap

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/value"
)

// State points to the parts of a planner's run, for tests to spoil.
type State struct {
	Steps          *[]brain.Child
	Done, Expanded *int
	Goal           *brain.Child
	Signature      *uint64
	Start          *[]int64
	Costs          *[]float64
}

// StateAt returns the State in a planner's slot.
func StateAt(slot value.Ref) State {
	s := value.Pointer[state](slot)
	return State{&s.steps, &s.done, &s.search.expanded, &s.search.goal, &s.search.signature, &s.search.start, &s.search.costs}
}

// ExpandedAt returns how many states the workspaces in a planner's scratch slot have expanded.
func ExpandedAt(slot value.Ref) (n int) {
	for _, w := range (*value.Pointer[*scratch](slot)).works {
		n += w.Expanded()
	}
	return n
}
