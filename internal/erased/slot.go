package erased

import (
	"unsafe"

	"github.com/wits/wits/internal/run"
)

// Slot is a [brain.Slot] that may also be scratch space.
type Slot[T any] struct{ slot *run.Slot }

// Reserve gives the node being built a slot, which starts as zero.
func Reserve[T any](d *run.Draft, life run.Life, name string) Slot[T] {
	return Slot[T]{run.ReserveFor[T](d, life, name)}
}

// Add is Reserve for a lasting slot that the first release lacked. While it is
// zero it changes neither a save nor a checksum.
func Add[T any](d *run.Draft, name string) Slot[T] {
	s := Reserve[T](d, run.Lasting, name)
	s.slot.Added = true
	return s
}

// In returns one agent's value.
func (s Slot[T]) In(state *run.State) *T { return (*T)(unsafe.Add(state.Mem, s.slot.Offset)) }
