package brain

import (
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// write is a Set or a Push. Between begin and finish, the caller puts the value
// at to. So only that much needs its type, and the value stays off the heap.
type write struct {
	on       Blackboard
	v        *variable
	cell, to value.Ref
	of       *value.Type
	push     bool
	later    *run.State // in whose lane it must wait, if it must
}

// begin reports false after a fault.
func (w *write) begin(k *key, push bool) bool {
	if w.cell, w.v = w.on.find(k); w.cell.IsNil() {
		return false
	}
	if w.of, w.push, w.later = k.of, push, w.on.postpones(w.v); push {
		w.of = k.of.Items()
	}
	switch {
	case w.of.Deep:
		w.to = value.New(w.of)
	case w.later != nil:
		w.to = w.later.Lane.Writes.Spare(w.of)
	default:
		w.to = room(w.cell, push)
	}
	return true
}

func (w *write) finish() {
	if w.of.Deep {
		var err error
		if w.to, err = w.to.Clone(); err != nil {
			w.on.changed(w.v, w.cell, err)
			return
		}
	}
	if w.later != nil {
		change := run.Change{Apply: setLater, By: w.later, Cell: w.cell, Variable: w.v, Value: w.to}
		if w.push {
			change.Apply = pushLater
		}
		w.later.Lane.Writes.Add(change)
		return
	}
	if w.of.Deep {
		room(w.cell, w.push).Set(w.to)
	}
	w.on.changed(w.v, w.cell, nil)
}

// room sets a cell, and returns the place for its value or for one more item.
func room(cell value.Ref, push bool) value.Ref {
	if *value.Pointer[bool](cell.Field(0)) = true; push {
		return valueIn(cell).Extend()
	}
	return valueIn(cell)
}

func (k *key) clear(on Blackboard) {
	k.change(on, run.Change{Apply: clearLater}, value.Ref.Zero)
}

func (k *key) edit(on Blackboard, edit run.Func) {
	k.change(on, run.Change{Apply: editLater, Edit: edit}, func(cell value.Ref) { editInPlace(edit, room(cell, false)) })
}

// change calls now, or puts off later.
func (k *key) change(on Blackboard, later run.Change, now func(cell value.Ref)) {
	cell, v := on.find(k)
	if cell.IsNil() {
		return
	}
	if later.By = on.postpones(v); later.By != nil {
		later.Cell, later.Variable = cell, v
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
	cell, item value.Ref
	height     int // of the stack without the item
	later      *run.State
}

// begin reports whether there is an item.
func (p *pop) begin(k *key) bool {
	if p.cell, p.v = p.on.find(k); p.cell.IsNil() {
		return false
	}
	stack := valueIn(p.cell)
	if p.height, p.later = stack.Len(), p.on.postpones(p.v); p.later != nil {
		if earlier := p.later.Lane.Pops.Latest(p.later, p.cell); earlier != nil {
			p.height = earlier.Height
		}
	}
	if p.height--; p.height < 0 {
		return false
	}
	if p.item = stack.Item(p.height); p.later != nil && k.of.Items().Deep {
		// Other workers may be given the same item.
		var err error
		if p.item, err = p.item.Clone(); err != nil {
			p.on.changed(p.v, p.cell, err)
			return false
		}
	}
	return true
}

func (p *pop) finish() {
	if p.later != nil {
		p.later.Lane.Pops.Add(run.Change{Apply: popLater, By: p.later, Cell: p.cell, Variable: p.v, Height: p.height})
		return
	}
	valueIn(p.cell).Truncate(p.height)
	p.on.changed(p.v, p.cell, nil)
}

// later returns the Apply of a change that has been put off.
func later(do func(*run.Change)) func(*run.Change) {
	return func(c *run.Change) {
		do(c)
		coreOf(c.By).changed(c.Variable.(*variable), c.Cell, nil)
	}
}

var (
	setLater   = later(func(c *run.Change) { room(c.Cell, false).Set(c.Value) })
	pushLater  = later(func(c *run.Change) { room(c.Cell, true).Set(c.Value) })
	clearLater = later(func(c *run.Change) { c.Cell.Zero() })
	editLater  = later(func(c *run.Change) { editInPlace(c.Edit, room(c.Cell, false)) })
	popLater   = later(func(c *run.Change) { valueIn(c.Cell).Truncate(c.Height) })
)
