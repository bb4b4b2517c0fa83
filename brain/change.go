package brain

import (
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// write is a Set or a Push. Between begin and finish, the caller puts the value
// at to. So only that much needs its type, and the value stays off the heap.
type write struct {
	on       Blackboard
	v        *variable
	cell, to unsafe.Pointer
	of       *value.Type
	push     bool
	later    *run.State // in whose lane it must wait, if it must
}

// begin reports false after a fault.
func (w *write) begin(k *key, push bool) bool {
	if w.cell, w.v = w.on.find(k); w.cell == nil {
		return false
	}
	if w.of, w.push, w.later = k.of, push, w.on.postpones(w.v); push {
		w.of = k.of.Items()
	}
	switch {
	case w.of.Deep:
		w.to = w.of.New()
	case w.later != nil:
		w.to = w.later.Lane.Writes.Spare(w.of)
	default:
		w.to = k.room(w.cell, push)
	}
	return true
}

func (w *write) finish() {
	if w.of.Deep {
		var err error
		if w.to, err = w.of.Clone(w.to); err != nil {
			w.on.changed(w.v, w.cell, err)
			return
		}
	}
	if w.later != nil {
		change := run.Change{Apply: setLater, By: w.later, Cell: w.cell, Variable: unsafe.Pointer(w.v), Value: w.to}
		if w.push {
			change.Apply = pushLater
		}
		w.later.Lane.Writes.Add(change)
		return
	}
	if w.of.Deep {
		w.of.Assign(w.v.room(w.cell, w.push), w.to)
	}
	w.on.changed(w.v, w.cell, nil)
}

// room sets a cell, and returns the place for its value or for one more item.
func (k *key) room(cell unsafe.Pointer, push bool) unsafe.Pointer {
	if *(*bool)(cell) = true; push {
		return k.of.Extend(k.valueIn(cell))
	}
	return k.valueIn(cell)
}

func (k *key) clear(on Blackboard) {
	k.change(on, run.Change{Apply: clearLater}, func(cell unsafe.Pointer) { k.cell.Zero(cell) })
}

func (k *key) edit(on Blackboard, edit func(unsafe.Pointer)) {
	k.change(on, run.Change{Apply: editLater, Edit: edit}, func(cell unsafe.Pointer) { edit(k.room(cell, false)) })
}

// change calls now, or puts off later.
func (k *key) change(on Blackboard, later run.Change, now func(cell unsafe.Pointer)) {
	cell, v := on.find(k)
	if cell == nil {
		return
	}
	if later.By = on.postpones(v); later.By != nil {
		later.Cell, later.Variable = cell, unsafe.Pointer(v)
		later.By.Lane.Writes.Add(later)
		return
	}
	now(cell)
	on.changed(v, cell, nil)
}

// pop is a Pop. Between begin and finish, the caller takes the item.
type pop struct {
	on         Blackboard
	v          *variable
	cell, item unsafe.Pointer
	height     int // of the stack without the item
	later      *run.State
}

// begin reports whether there is an item.
func (p *pop) begin(k *key) bool {
	if p.cell, p.v = p.on.find(k); p.cell == nil {
		return false
	}
	stack := k.valueIn(p.cell)
	if p.height, p.later = value.Length(stack), p.on.postpones(p.v); p.later != nil {
		if earlier := p.later.Lane.Pops.Latest(p.later, p.cell); earlier != nil {
			p.height = earlier.Height
		}
	}
	if p.height--; p.height < 0 {
		return false
	}
	if p.item = k.of.Item(stack, p.height); p.later != nil && k.of.Items().Deep {
		// Other workers may be given the same item.
		var err error
		if p.item, err = k.of.Items().Clone(p.item); err != nil {
			p.on.changed(p.v, p.cell, err)
			return false
		}
	}
	return true
}

func (p *pop) finish() {
	if p.later != nil {
		p.later.Lane.Pops.Add(run.Change{Apply: popLater, By: p.later, Cell: p.cell, Variable: unsafe.Pointer(p.v), Height: p.height})
		return
	}
	p.v.of.Truncate(p.v.valueIn(p.cell), p.height)
	p.on.changed(p.v, p.cell, nil)
}

// later returns the Apply of a change that has been put off.
func later(do func(*variable, *run.Change)) func(*run.Change) {
	return func(c *run.Change) {
		v := (*variable)(c.Variable)
		do(v, c)
		coreOf(c.By).changed(v, c.Cell, nil)
	}
}

var (
	setLater   = later(func(v *variable, c *run.Change) { v.of.Assign(v.room(c.Cell, false), c.Value) })
	pushLater  = later(func(v *variable, c *run.Change) { v.of.Items().Assign(v.room(c.Cell, true), c.Value) })
	clearLater = later(func(v *variable, c *run.Change) { v.cell.Zero(c.Cell) })
	editLater  = later(func(v *variable, c *run.Change) { c.Edit(v.room(c.Cell, false)) })
	popLater   = later(func(v *variable, c *run.Change) { v.of.Truncate(v.valueIn(c.Cell), c.Height) })
)
