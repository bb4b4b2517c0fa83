package run

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/internal/value"
)

// Memory is where one brain keeps its marks and its slots.
//
// Invariant: it was allocated by the Program of the State that has it, and every offset
// that is added to it is one that LayOut gave for that Program, to a value of the type
// that it is read as. So no pointer leaves its allocation, and the collector sees every
// pointer in it.
type Memory struct{ start unsafe.Pointer }

// IsZero reports whether it has yet to be allocated.
func (m Memory) IsZero() bool { return m.start == nil }

// Offset is where a T lies in the memory of a program's brains.
type Offset[T any] uintptr

// In returns one brain's value.
func (at Offset[T]) In(s *State) *T { return (*T)(unsafe.Add(s.Mem.start, at)) }

// SlotOf is a slot of type T.
type SlotOf[T any] struct{ *Slot }

// In returns one brain's value.
func (slot SlotOf[T]) In(s *State) *T { return (*T)(unsafe.Add(s.Mem.start, slot.offset)) }

// Offset saves a load on a hot path. It is known once the whole program is built.
func (slot SlotOf[T]) Offset() Offset[T] { return Offset[T](slot.offset) }

// StartAs has the slot begin as a copy of a value, which must have been copied
// before, and so can be again. A type that owns no slice or map is copied at full speed.
func (slot SlotOf[T]) StartAs(first *T) {
	if slot.Type.Deep {
		slot.Slot.StartAs(value.RefTo(first))
	} else {
		slot.reset = func(p unsafe.Pointer) { *(*T)(p) = *first }
	}
}

// ResetWith gives the slot its own way to be reset.
func (slot SlotOf[T]) ResetWith(reset func(*T)) {
	slot.reset = func(p unsafe.Pointer) { reset((*T)(p)) }
}

// ReserveFor is [Draft.Reserve] for a type that the compiler knows, which resets faster.
func ReserveFor[T any](d *Draft, life Life, name string) SlotOf[T] {
	slot := d.Reserve(value.For[T](), life, name)
	if !slot.Type.Deep {
		slot.reset = zero[T]
	}
	return SlotOf[T]{slot}
}

func zero[T any](p unsafe.Pointer) {
	var none T
	*(*T)(p) = none
}

// resetter gives the value at an address its first value.
type resetter func(unsafe.Pointer)

func clearer(t *value.Type) resetter {
	if size := t.Size(); t.Flat {
		return func(p unsafe.Pointer) { clear(unsafe.Slice((*byte)(p), size)) }
	}
	return t.Clear
}

// StartAs is [SlotOf.StartAs] for a slot of any type.
func (slot *Slot) StartAs(first value.Ref) {
	slot.reset = func(p unsafe.Pointer) { _ = value.RefAt(slot.Type, p).Copy(first) }
}

// First returns a new copy of the value that the slot begins as.
func (slot *Slot) First() value.Ref {
	first := value.New(slot.Type)
	slot.reset(first.Address())
	return first
}

// Ref returns one brain's value of a slot.
func (s *State) Ref(slot *Slot) value.Ref { return s.Mem.Ref(slot) }

// Ref returns the value of a slot of the program that the memory is for.
func (m Memory) Ref(slot *Slot) value.Ref {
	return value.RefAt(slot.Type, unsafe.Add(m.start, slot.offset))
}

// Reset gives a slot its first value.
func (s *State) Reset(slot *Slot) { slot.reset(s.at(slot.offset)) }

// at returns the address of the slot at an offset.
func (s *State) at(offset uintptr) unsafe.Pointer { return unsafe.Add(s.Mem.start, offset) }

// Word returns the word of running marks that holds a node's.
func (s *State) Word(id int32) *uint64 {
	return (*uint64)(unsafe.Add(s.Mem.start, uintptr(uint32(id)>>6)*8))
}

// cacheLine is the size of one on most processors.
const cacheLine = 64

// Touch reads a byte of each cache line of some memory, up to a limit, and returns their sum.
// Go cannot prefetch, but a processor overlaps the misses of loads that come close together.
func Touch[T any](p *T) byte { return touch(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// TouchMemory is [Touch] for a brain's marks and slots.
func (s *State) TouchMemory() byte { return touch(s.Mem.start, s.Prog.Size) }

// TouchWhole is TouchMemory with no limit on the size, which may also be zero.
func (s *State) TouchWhole() (sum byte) {
	for at := uintptr(0); at < s.Prog.Size; at += cacheLine {
		sum += *(*byte)(s.at(at))
	}
	return sum
}

func touch(p unsafe.Pointer, size uintptr) (sum byte) {
	size = min(size, 8*cacheLine)
	for at := uintptr(0); at < size; at += cacheLine {
		sum += *(*byte)(unsafe.Add(p, at))
	}
	return sum + *(*byte)(unsafe.Add(p, size-1))
}

// WordOf returns the offset of [State.Word].
func WordOf(id int32) Offset[uint64] { return Offset[uint64](id / 64 * 8) }

// Marks returns the set of marks at an offset, to read or to change.
func (s *State) Marks(at Offset[uint64]) Marks { return unsafe.Slice(at.In(s), s.Prog.Words) }

// MarksIn returns the marks in a slot from [Draft.ReserveMarks].
func (s *State) MarksIn(slot *Slot) Marks {
	return unsafe.Slice((*uint64)(s.at(slot.offset)), slot.Type.Bytes()/8)
}

// Offer returns the event being delivered. The program must have a listener.
func (s *State) Offer() *Offer { return (*Offer)(unsafe.Add(s.Mem.start, s.Prog.eventAt)) }

// Alloc returns zeroed memory for n brains. See [Program.Nth].
func (p *Program) Alloc(n int) Memory {
	switch {
	case p.layout == nil:
		return Memory{unsafe.Pointer(unsafe.SliceData(make([]uint64, uintptr(n)*p.Size/8)))}
	case n == 1:
		return Memory{p.layout.New()}
	}
	return Memory{reflect.MakeSlice(reflect.SliceOf(p.layout.Type), n, n).UnsafePointer()}
}

// Spare is Alloc(1) for memory that may be needed only briefly.
func (p *Program) Spare() Memory {
	if start, ok := p.spares.Get().(unsafe.Pointer); ok {
		return Memory{start}
	}
	return p.Alloc(1)
}

// Recycle takes back what Spare gave, once nothing refers to it. So a crowd that
// builds each member's state in turn, and then moves it, leaves no garbage.
func (p *Program) Recycle(mem Memory) {
	p.Zero(mem)
	p.spares.Put(mem.start)
}

// Nth returns one brain's part of what was allocated for more than i.
func (p *Program) Nth(all Memory, i int) Memory {
	return Memory{unsafe.Add(all.start, uintptr(i)*p.Size)}
}

// Init turns zeroed memory into that of a new brain.
func (p *Program) Init(mem Memory) {
	for _, slot := range p.Initial {
		slot.reset(unsafe.Add(mem.start, slot.offset))
	}
}

// CopyFlat copies the marks, and the slots that hold no pointers.
func (p *Program) CopyFlat(to, from Memory) {
	copy(unsafe.Slice((*byte)(to.start), p.flatSize), unsafe.Slice((*byte)(from.start), p.flatSize))
}

// Move gives one brain's memory the contents of another's, which must not be
// used again.
func (p *Program) Move(to, from Memory) {
	if p.layout == nil {
		p.CopyFlat(to, from)
	} else {
		p.layout.Assign(to.start, from.start)
		p.moveSites(to)
	}
}

// Zero makes one brain's memory as Alloc gave it.
func (p *Program) Zero(mem Memory) {
	if p.layout == nil {
		clear(unsafe.Slice((*byte)(mem.start), p.Size))
	} else {
		p.layout.Zero(mem.start)
	}
}
