package erased

import (
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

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
