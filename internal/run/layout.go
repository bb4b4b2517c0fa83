package run

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/wits/wits/internal/value"
)

// LayOut gives the marks and the slots their places in a brain's memory. The
// nodes, the slots and the masks must be complete.
//
// Whatever holds no pointers is packed into one array of words. The rest are
// fields of a struct type made for the purpose, so that the collector sees them.
func (p *Program) LayOut(listeners int) {
	p.Words = (len(p.Nodes) + 63) / 64
	size := uintptr(p.Words) * 8
	marks := func() uintptr {
		size += uintptr(p.Words) * 8
		return size - uintptr(p.Words)*8
	}
	p.SuspendedAt = marks()
	if p.Windows != nil {
		p.WaitingAt, p.HeldAt = marks(), marks()
	}
	if listeners > 1 {
		p.TakenAt = marks()
	}

	// The widest go first, which leaves no padding.
	for align := 8; align > 0; align /= 2 {
		for _, slot := range p.Slots {
			if t := slot.Type; t.Flat && t.Size() > 0 && t.Align() == align {
				slot.Offset = size
				size += t.Size()
			}
		}
	}
	p.Size = (size + 7) &^ 7

	fields := []reflect.StructField{{Name: "Words", Type: reflect.ArrayOf(int(p.Size/8), reflect.TypeFor[uint64]())}}
	offsets := []*uintptr{new(uintptr)}
	place := func(t reflect.Type, offset *uintptr) {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: t})
		offsets = append(offsets, offset)
	}
	if listeners > 0 {
		place(reflect.TypeFor[Offer](), &p.EventAt)
	}
	for _, slot := range p.Slots {
		slot.Prog = p
		if !slot.Type.Flat && slot.Type.Size() > 0 {
			place(slot.Type.Type, &slot.Offset)
		}
	}
	if len(fields) > 1 {
		layout := reflect.StructOf(fields)
		for i, offset := range offsets {
			*offset = layout.Field(i).Offset
		}
		p.Layout, p.Size = value.Of(layout), layout.Size()
	}
}

// Alloc returns zeroed memory for n brains, each Size after the last.
func (p *Program) Alloc(n int) unsafe.Pointer {
	switch {
	case p.Layout == nil:
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, uintptr(n)*p.Size/8)))
	case n == 1:
		return p.Layout.New()
	}
	return reflect.MakeSlice(reflect.SliceOf(p.Layout.Type), n, n).UnsafePointer()
}

// Init turns zeroed memory into that of a new brain.
func (p *Program) Init(mem unsafe.Pointer) {
	for _, slot := range p.Initial {
		slot.Reset(unsafe.Add(mem, slot.Offset))
	}
}

// Move gives one brain's memory the contents of another's, which must not be
// used again.
func (p *Program) Move(to, from unsafe.Pointer) {
	if p.Layout == nil {
		copy(unsafe.Slice((*byte)(to), p.Size), unsafe.Slice((*byte)(from), p.Size))
		return
	}
	reflect.NewAt(p.Layout.Type, to).Elem().Set(reflect.NewAt(p.Layout.Type, from).Elem())
}

// Zero makes one brain's memory as Alloc gave it.
func (p *Program) Zero(mem unsafe.Pointer) {
	if p.Layout == nil {
		clear(unsafe.Slice((*byte)(mem), p.Size))
		return
	}
	reflect.NewAt(p.Layout.Type, mem).Elem().SetZero()
}
