package run

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/wits/wits/internal/value"
)

// LayOut gives the marks and the slots their places in a brain's memory. The
// nodes, the slots and the masks must be complete. Timer is as for [Program.attachSlots].
//
// Whatever holds no pointers is packed into one array of words. The rest are
// fields of a struct type made for the purpose, so that the collector sees them.
func (p *Program) LayOut(timer *value.Type) {
	p.Words = (len(p.Nodes) + 63) / 64
	size := uintptr(p.Words) * 8
	marks := func() Offset[uint64] {
		size += uintptr(p.Words) * 8
		return Offset[uint64](size - uintptr(p.Words)*8)
	}
	p.SuspendedAt = marks()
	if p.Windows == nil && (p.Entry != nil || p.Sites != nil) {
		p.Windows = Mask{} // another program's window may hold its nodes
	}
	if p.Windows != nil {
		p.WaitingAt, p.HeldAt = marks(), marks()
	}
	if p.ListenerCount > 1 {
		p.TakenAt = marks()
	}

	// The widest go first, which leaves no padding.
	for align := 8; align > 0; align /= 2 {
		for _, slot := range p.Slots {
			if t := slot.Type; t.Flat && t.Size() > 0 && t.Align() == align {
				slot.offset = size
				size += t.Size()
			}
		}
	}
	p.flatSize = (size + 7) &^ 7
	p.Size = p.flatSize

	fields := []reflect.StructField{{Name: "Words", Type: reflect.ArrayOf(int(p.Size/8), reflect.TypeFor[uint64]())}}
	offsets := []*uintptr{new(uintptr)}
	place := func(t reflect.Type, offset *uintptr) {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: t})
		offsets = append(offsets, offset)
	}
	if p.ListenerCount > 0 || p.Entry != nil {
		place(reflect.TypeFor[Offer](), &p.eventAt)
	}
	if p.Entry != nil {
		place(reflect.TypeFor[*Guest](), (*uintptr)(&p.Entry.self))
	}
	for _, slot := range p.Slots {
		if slot.Prog = p; slot.Release != nil {
			p.Releases = append(p.Releases, slot)
		}
		if !slot.Type.Flat && slot.Type.Size() > 0 {
			place(slot.Type.Type, &slot.offset)
		}
	}
	if len(fields) > 1 {
		layout := reflect.StructOf(fields)
		for i, offset := range offsets {
			*offset = layout.Field(i).Offset
		}
		p.layout, p.Size = value.Of(layout), layout.Size()
	}
	p.attachSlots(timer)
}

// SameLayout reports whether the memory of one program's brains can be read as another's.
func (p *Program) SameLayout(q *Program) bool {
	return p.Size == q.Size && p.flatSize == q.flatSize && slices.EqualFunc(p.Slots, q.Slots, func(a, b *Slot) bool {
		return a.Name == b.Name && a.Type == b.Type && a.offset == b.offset && a.Host == b.Host
	})
}

// attachSlots tells each node what to reset when it starts and to let go of
// when it ends. Timer is the type of a [Mark] in the game's hands.
func (p *Program) attachSlots(timer *value.Type) {
	timers := map[*value.Type][]uintptr{}
	for _, slot := range p.Slots {
		// A scratch timer is not saved, but starts and stands still as any other does.
		if slot.Life != PerRun && slot.Type != timer || slot.Type.Size() == 0 || slot.Host < 0 {
			continue
		}
		n, calls := &p.Nodes[slot.Host], &p.Callbacks[slot.Host]
		n.Fresh, calls.Fresh = append(n.Fresh, slot), true
		if !slot.Type.Flat {
			n.Refs, calls.refs = append(n.Refs, slot), true
		}
		offsets, known := timers[slot.Type]
		if !known {
			offsets, _ = slot.Type.Find(timer)
			timers[slot.Type] = offsets
		}
		for _, at := range offsets {
			if n.Timers = append(n.Timers, Offset[Mark](slot.offset+at)); slot.Unpaused {
				n.Unpaused = append(n.Unpaused, Offset[Mark](slot.offset+at))
			}
		}
	}
}
