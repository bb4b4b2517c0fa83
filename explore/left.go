package explore

import (
	"slices"

	"github.com/wits/wits/internal/run"
)

// What the nodes inside a machine's state remember, such as their cooldowns, makes no difference
// once that state has been left for good. A boss's phases would otherwise multiply each other.
//
// So a search takes it that no state is entered twice, and leaves out of the key what is inside
// one that is not running. Each state that it visits says which have been entered. If one is
// entered again after all, the search gives up that belief about it, and starts again.

// oneWay has the states that are not yet known to be entered twice.
type oneWay struct {
	// states are the first 64 that have a lasting slot inside them, in order.
	states []int32
	// believed has a bit for each that still is one way.
	believed uint64
}

func (w *world) findOneWay() (o oneWay) {
	for _, slot := range w.state.Prog.Slots {
		for id := slot.Host; slot.Life == run.Lasting && id > 0; {
			if id = w.state.Prog.Nodes[id].Parent; w.outline.Nodes[id].Role.IsState() && len(o.states) < 64 && !slices.Contains(o.states, id) {
				o.states = append(o.states, id)
			}
		}
	}
	slices.Sort(o.states)
	o.believed = 1<<len(o.states) - 1
	return o
}

// around returns a bit for each that a slot is inside.
func (o *oneWay) around(prog *run.Program, slot *run.Slot) (bits uint64) {
	for i, id := range o.states {
		if slot.Host != id && prog.Within(slot.Host, id) {
			bits |= 1 << i
		}
	}
	return bits
}

// among returns a bit for each that is believed to be one way, and that is marked.
func (o *oneWay) among(marks []uint64) (bits uint64) {
	for i, id := range o.states {
		if run.Mask(marks).Has(id) {
			bits |= 1 << i
		}
	}
	return bits & o.believed
}

// enter notes that a node has started.
func (c *chooser) enter(id int32) {
	if i, is := slices.BinarySearch(c.oneWay.states, id); is {
		if bit := uint64(1) << i & c.oneWay.believed; c.entered&bit == 0 {
			c.entered |= bit
		} else {
			c.oneWay.believed &^= bit
			c.outgrown = true
		}
	}
}
