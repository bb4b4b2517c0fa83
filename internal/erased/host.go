package erased

import (
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// BuildFunc is a behaviour that is only its Build.
type BuildFunc func(*Builder) Node

// Build calls f.
func (f BuildFunc) Build(b *Builder) Node { return f(b) }

// Host adds a child, and returns it and an Update that gives its result.
func Host(b *Builder, behaviour Behaviour) (brain.Child, func(*Context) brain.Status) {
	child := b.Add(behaviour)
	return child, func(c *Context) brain.Status { return c.Run(child) }
}

// Instant returns the node of a [brain.Do] that has no name, described as it is told.
func Instant(b *Builder, kind string, do func(*Context), params ...brain.Param) Node {
	n := b.Inline(brain.Do("", do))
	n.Kind, n.Params = kind, params
	return n
}

// Test is a compiled condition.
type Test struct {
	Name  string
	Holds Func[bool]
}

// Tests compiles conditions for the node being built.
func Tests(b *Builder, conds []Condition) (list []Test) {
	for _, cond := range conds {
		list = append(list, Test{cond.String(), OfContext(b.Test(cond))})
	}
	return list
}

// Slot is a [brain.Slot] that may also be scratch space.
type Slot[T any] struct{ slot *run.Slot }

// Reserve gives the node being built a slot, which starts as zero.
func Reserve[T any](d *run.Draft, life run.Life, name string) Slot[T] {
	slot := d.Reserve(value.For[T](), life, name)
	if !slot.Type.Deep {
		slot.Reset = run.Zero[T]
	}
	return Slot[T]{slot}
}

// In returns one agent's value.
func (s Slot[T]) In(state *run.State) *T { return (*T)(unsafe.Add(state.Mem, s.slot.Offset)) }
