package looplab

import (
	"maps"
	"slices"

	"github.com/looplab/fsm"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
	"github.com/wits/wits/internal/near"
)

// Machine is a behaviour made by [Table].
type Machine[A any] struct {
	_     [0]*A
	table table
}

// table is a Machine for any type of agent.
type table struct {
	initial    string
	events     fsm.Events
	behaviours []attached[erased.Behaviour]
	callbacks  []attached[func(*erased.Context)]
	guards     []attached[erased.Condition]
}

// Table returns a machine with the states and transitions that fsm.NewFSM would
// make of the same arguments. Send it events through the brain.
//
// As in looplab/fsm, an event matches only its whole name, a later row
// overrides an earlier one for the same event and source, and a row that leads
// back to its source does not leave it. Unlike there, an event that the present
// state has no row for is dropped, and not an error.
func Table[A any](initial string, events fsm.Events) *Machine[A] {
	return &Machine[A]{table: table{initial: initial, events: events}}
}

// Runs gives a state a behaviour, which is aborted when the state is left.
func (m *Machine[A]) Runs(state string, behaviour brain.Behaviour[A]) *Machine[A] {
	m.table.behaviours = append(m.table.behaviours, attached[erased.Behaviour]{state, erased.BehaviourOf(behaviour)})
	return m
}

// Callback adds a callback by its looplab/fsm name. They are called in the order
// before_EVENT, before_event, leave_STATE, leave_state, enter_STATE,
// enter_state, after_EVENT and after_event. A state's name alone means
// enter_STATE, and an event's after_EVENT. Unlike there, the enter and leave
// callbacks are also called when the machine starts and ends.
func (m *Machine[A]) Callback(name string, call func(*brain.Context[A])) *Machine[A] {
	m.table.callbacks = append(m.table.callbacks, attached[func(*erased.Context)]{name, erased.CallbackOf(call)})
	return m
}

// If adds a guard, which lets an event through only while cond holds. It takes
// the place of cancelling the event in a callback.
func (m *Machine[A]) If(event string, cond brain.Condition[A]) *Machine[A] {
	m.table.guards = append(m.table.guards, attached[erased.Condition]{event, erased.ConditionOf(cond)})
	return m
}

// Build makes the machine a [brain.Behaviour].
func (m *Machine[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return erased.TypedNode[A](m.table.build(erased.BuilderOf(b)))
}

func (tab *table) build(b *erased.Builder) erased.Node {
	c := newChart(tab.initial, tab.events)
	if len(tab.events) > 0 && !mentions(tab.events, tab.initial) {
		b.Errorf("the table has no state %q to start in; %s", tab.initial, near.Remedy(tab.initial, c.names, "add a row that leads out of it"))
	}
	c.attach(b, tab.behaviours)
	for _, guard := range tab.guards {
		c.checkEvent(b, guard.name)
	}
	calls := tab.sortCallbacks(b, c)
	for _, name := range c.names {
		for _, call := range slices.Concat(calls["enter_"+name], calls[anyEnter]) {
			c.states[name].OnEnter(call)
		}
		for _, call := range slices.Concat(calls["leave_"+name], calls[anyLeave]) {
			c.states[name].OnExit(call)
		}
	}

	type way struct{ event, source string }
	last := map[way]int{}
	for i, row := range tab.events {
		for _, source := range row.Src {
			last[way{row.Name, source}] = i
		}
	}
	for i, row := range tab.events {
		for _, source := range row.Src {
			if at, ok := last[way{row.Name, source}]; ok && at == i {
				delete(last, way{row.Name, source})
				tab.connect(c, row, source, calls)
			}
		}
	}
	return machine.Build(b, c.root())
}

func (tab *table) connect(c *chart, row fsm.EventDesc, source string, calls map[string][]func(*erased.Context)) {
	t := c.states[source].On(row.Name)
	if t.Exact(); row.Dst != source {
		t.GoTo(c.states[row.Dst])
	}
	for _, guard := range tab.guards {
		if guard.name == row.Name {
			t.If(guard.value)
		}
	}
	for _, call := range slices.Concat(calls["before_"+row.Name], calls[anyBefore]) {
		t.Before(call)
	}
	for _, call := range slices.Concat(calls["after_"+row.Name], calls[anyAfter]) {
		t.Afterwards(call)
	}
}

// The keys of the callbacks for every event or state, which cannot clash with
// those of an event called "event" or a state called "state".
const (
	anyBefore = "before"
	anyLeave  = "leave"
	anyEnter  = "enter"
	anyAfter  = "after"
)

// sortCallbacks files the callbacks under their long names, and reports those
// that name nothing.
func (tab *table) sortCallbacks(b *erased.Builder, c *chart) map[string][]func(*erased.Context) {
	// Later entries win, in the order in which looplab/fsm reads a name.
	keys := map[string]string{}
	for _, event := range c.events {
		keys[event] = "after_" + event
	}
	for _, state := range c.names {
		keys[state] = "enter_" + state
	}
	for _, event := range c.events {
		keys["before_"+event], keys["after_"+event] = "before_"+event, "after_"+event
	}
	for _, state := range c.names {
		keys["enter_"+state], keys["leave_"+state] = "enter_"+state, "leave_"+state
	}
	keys["before_event"], keys["after_event"] = anyBefore, anyAfter
	keys["leave_state"], keys["enter_state"] = anyLeave, anyEnter

	calls := map[string][]func(*erased.Context){}
	for _, a := range tab.callbacks {
		if key, ok := keys[a.name]; ok {
			calls[key] = append(calls[key], a.value)
			continue
		}
		b.Errorf("the callback %q names no state or event of the table; %s", a.name,
			near.Remedy(a.name, slices.Sorted(maps.Keys(keys)), "write before_ or after_ and an event, or enter_ or leave_ and a state"))
	}
	return calls
}
