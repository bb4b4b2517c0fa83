package looplab

import (
	"slices"

	"github.com/looplab/fsm"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
	"github.com/wits/wits/internal/near"
)

// attached is a value that the game has attached to a name in a table.
type attached[T any] struct {
	name  string
	value T
}

// chart is the states and events that a table names, in order of appearance.
type chart struct {
	states        map[string]*machine.State
	names, events []string
	isEvent       map[string]bool
	ordered       []*machine.State
}

func newChart(first string, table fsm.Events) *chart {
	c := &chart{states: map[string]*machine.State{}, isEvent: map[string]bool{}}
	c.add(first)
	for _, row := range table {
		for _, source := range row.Src {
			c.add(source)
		}
		if c.add(row.Dst); !c.isEvent[row.Name] {
			c.events, c.isEvent[row.Name] = append(c.events, row.Name), true
		}
	}
	return c
}

func (c *chart) add(name string) {
	if c.states[name] == nil {
		c.states[name] = machine.NewState(machine.Leaf, name, nil)
		c.names, c.ordered = append(c.names, name), append(c.ordered, c.states[name])
	}
}

func (c *chart) root() *machine.State {
	return machine.NewState(machine.Group, "", c.ordered)
}

// attach gives the states their behaviours.
func (c *chart) attach(b *erased.Builder, behaviours []attached[erased.Behaviour]) {
	given := map[string]bool{}
	for _, a := range behaviours {
		switch {
		case c.states[a.name] == nil:
			b.Errorf("the table has no state %q; %s", a.name, near.Remedy(a.name, c.names, "add it, or remove its behaviour"))
		case given[a.name]:
			b.Errorf("the state %q is given two behaviours; keep one, or run both in a parallel", a.name)
		case a.value == nil:
			b.Errorf("the behaviour of the state %q is nil; give one, or remove it", a.name)
		default:
			c.states[a.name].SetBehaviour(a.value)
		}
		given[a.name] = true
	}
}

// checkEvent reports a name that is not one of the table's events.
func (c *chart) checkEvent(b *erased.Builder, name string) {
	if !c.isEvent[name] {
		b.Errorf("the table has no event %q; %s", name, near.Remedy(name, c.events, "add a row for it"))
	}
}

// mentions reports whether any row of a table names a state.
func mentions(table fsm.Events, state string) bool {
	return slices.ContainsFunc(table, func(row fsm.EventDesc) bool { return row.Dst == state || slices.Contains(row.Src, state) })
}
