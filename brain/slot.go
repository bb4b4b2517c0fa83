package brain

import (
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Slot is a value of type T that each agent has its own of. It is part of the
// brain, so snapshots and saves include it, by the same rules as the fields of
// a [Task].
type Slot[A, T any] struct {
	slot *slotFor[A, T]
}

// slotFor keeps a Slot from being converted to one of another agent or type.
type slotFor[A, T any] run.Slot

// Reserve gives the node being built a slot that is zero at the start of each
// run. The name identifies it in saves.
func Reserve[T, A any](b *Builder[A], name string) Slot[A, T] {
	return Slot[A, T]{(*slotFor[A, T])(run.ReserveFor[T](&b.core.draft, run.PerRun, name).Slot)}
}

// Remember is like [Reserve], for a value that is zero in a new brain and is
// kept from run to run, as a cooldown's deadline is.
func Remember[T, A any](b *Builder[A], name string) Slot[A, T] {
	return Slot[A, T]{(*slotFor[A, T])(b.core.draft.Reserve(value.For[T](), run.Lasting, name))}
}

// Scratch is like [Remember], for working space that is no part of the brain's state:
// checksums and saves leave it out, and it is zero again after a reload. After a
// Restore or a Load it may hold what it did at another moment, so what a node does
// must not depend on it.
func Scratch[T, A any](b *Builder[A], name string) Slot[A, T] {
	return Slot[A, T]{(*slotFor[A, T])(b.core.draft.Reserve(value.For[T](), run.Scratch, name))}
}

// Get returns the agent's own value. The pointer is good until the callback
// returns. Get panics if the slot was made for another definition.
func (s Slot[A, T]) Get(c *Context[A]) *T {
	if s.slot.Prog != c.core.s.Prog {
		panic("brain: the slot belongs to another definition; keep slots in the closures that Build makes, not in the behaviour")
	}
	return run.SlotOf[T]{Slot: (*run.Slot)(s.slot)}.In(&c.core.s)
}
