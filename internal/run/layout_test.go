package run

import (
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/value"
)

func TestSlotsAreAlignedAndApartAndSurviveACollection(t *testing.T) {
	d := new(Draft)
	for _, typ := range []*value.Type{value.For[byte](), value.For[string](), value.For[int64](), value.For[[3]uint16](), value.For[*int]()} {
		d.Reserve(typ, PerRun, "")
	}
	text := d.Slots[1]
	text.Reset = func(p unsafe.Pointer) { *(*string)(p) = strings.Repeat("x", 100) }
	p := &Program{Nodes: make([]Node, 70), Slots: d.Slots, Initial: []*Slot{text}}
	p.LayOut(0)
	used := map[uintptr]bool{}
	for _, slot := range p.Slots {
		assert.Zero(t, slot.Offset%uintptr(slot.Type.Align()))
		for at := slot.Offset; at < slot.Offset+slot.Type.Size(); at++ {
			require.True(t, at >= 4*8 && at < p.Size && !used[at], "byte %d", at)
			used[at] = true
		}
	}

	mem := p.Alloc(50)
	for i := range uintptr(50) {
		p.Init(unsafe.Add(mem, i*p.Size))
	}
	runtime.GC()
	for i := range uintptr(50) {
		runtime.KeepAlive(strings.Repeat("y", 100))
		assert.Equal(t, strings.Repeat("x", 100), *(*string)(unsafe.Add(mem, i*p.Size+text.Offset)))
	}
}

func TestARunResetsItsSlotsAndItsTimersStandStillWhenFrozen(t *testing.T) {
	d := new(Draft)
	timer, ref := d.Reserve(value.For[Mark](), PerRun, "timer"), d.Reserve(value.For[*int](), PerRun, "ref")
	p := &Program{Nodes: []Node{{Parent: -1, End: 1, Fresh: d.Slots, Refs: d.Slots[1:]}}, Slots: d.Slots}
	p.LayOut(0)
	p.Nodes[0].Timers = []uintptr{timer.Offset}
	s := &State{Prog: p, Mem: p.Alloc(1), Now: 100}
	after := func(dt time.Duration) time.Duration {
		s.Now += dt
		return s.Elapsed(*(*Mark)(s.At(timer.Offset)))
	}
	s.Begin(0)
	assert.EqualValues(t, 5, after(5))
	s.FreezeTimers(0)
	assert.EqualValues(t, 5, after(50))
	s.ThawTimers(0)
	assert.EqualValues(t, 6, after(1))
	s.Pauses, s.Flags = 1, Suspending
	s.Begin(0)
	assert.Zero(t, after(50))

	*(**int)(s.At(ref.Offset)) = new(int)
	s.Release(0)
	assert.Nil(t, *(**int)(s.At(ref.Offset)))
}
