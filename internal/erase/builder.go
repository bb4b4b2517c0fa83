package erase

import (
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Builder is a [brain.Builder], for all but adding children and conditions.
type Builder struct {
	builder
	Draft *run.Draft
	// Context returns the Context that a State belongs to. Unlike the rest, it can be kept.
	Context func(*run.State) Context
}

type builder interface {
	Errorf(format string, args ...any)
	Warnf(format string, args ...any)
	Writes(...brain.Variable)
}

// BuilderOf returns b without its agent's type.
func BuilderOf[A any](b *brain.Builder[A]) Builder {
	return Builder{b, run.DraftOf(b), func(s *run.State) Context { return Restore[A](s) }}
}

// A BuildFunc is a behaviour that is only its Build.
type BuildFunc[A any] func(*brain.Builder[A]) brain.Node[A]

// Build calls f.
func (f BuildFunc[A]) Build(b *brain.Builder[A]) brain.Node[A] { return f(b) }

// Host adds a child, and returns it and an Update that gives its result.
func Host[A any](b *brain.Builder[A], behaviour brain.Behaviour[A]) (brain.Child, func(*brain.Context[A]) brain.Status) {
	child := b.Add(behaviour)
	return child, func(c *brain.Context[A]) brain.Status { return c.Run(child) }
}

// A Test is a compiled condition.
type Test struct {
	Name  string
	Holds Func[bool]
}

// Tests compiles conditions for the node being built.
func Tests[A any](b *brain.Builder[A], conds []brain.Condition[A]) (list []Test) {
	for _, cond := range conds {
		list = append(list, Test{cond.String(), OfContext(b.Test(cond))})
	}
	return list
}

// A Slot is a [brain.Slot], which may also be scratch space.
type Slot[T any] struct{ slot *run.Slot }

// Reserve gives the node being built a slot, which starts as zero.
func Reserve[T any](d *run.Draft, life run.Life, name string) Slot[T] {
	slot := d.Reserve(value.For[T](), life, name)
	if !slot.Type.Deep {
		slot.Reset = func(p unsafe.Pointer) {
			var zero T
			*(*T)(p) = zero
		}
	}
	return Slot[T]{slot}
}

// In returns one agent's value.
func (s Slot[T]) In(state *run.State) *T { return (*T)(unsafe.Add(state.Mem, s.slot.Offset)) }
