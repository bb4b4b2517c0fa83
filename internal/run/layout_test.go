package run

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/value"
)

func TestSlotsAreAlignedAndApartAndSurviveACollection(t *testing.T) {
	d := new(Draft)
	for _, typ := range []*value.Type{value.For[byte](), value.For[string](), value.For[int64](), value.For[[3]uint16](), value.For[*int]()} {
		d.Reserve(typ, PerRun, "")
	}
	text := SlotOf[string]{d.Slots[1]}
	p := &Program{Nodes: make([]Node, 70), Callbacks: make([]Callbacks, 70), Slots: d.Slots}
	p.LayOut(value.For[Mark]())
	used := map[uintptr]bool{}
	for _, slot := range p.Slots {
		assert.Zero(t, slot.offset%uintptr(slot.Type.Align()))
		for at := slot.offset; at < slot.offset+slot.Type.Size(); at++ {
			require.True(t, at >= 4*8 && at < p.Size && !used[at], "byte %d", at)
			used[at] = true
		}
	}

	mem := p.Alloc(50)
	for i := range 50 {
		*text.In(&State{Mem: p.Nth(mem, i)}) = strings.Repeat("x", 100)
	}
	runtime.GC()
	for i := range 50 {
		runtime.KeepAlive(strings.Repeat("y", 100))
		assert.Equal(t, strings.Repeat("x", 100), *text.In(&State{Mem: p.Nth(mem, i)}))
	}
}

func TestARunResetsItsSlotsAndItsTimersStandStillWhenFrozen(t *testing.T) {
	d := new(Draft)
	timer, ref := ReserveFor[Mark](d, PerRun, "timer"), ReserveFor[*int](d, PerRun, "ref")
	p := &Program{Nodes: []Node{{Parent: -1, End: 1}}, Callbacks: make([]Callbacks, 1), Slots: d.Slots}
	p.LayOut(value.For[Mark]())
	s := &State{Prog: p, Mem: p.Alloc(1), Now: 100}
	after := func(dt time.Duration) time.Duration {
		s.Now += dt
		return s.Elapsed(*timer.In(s))
	}
	s.Begin(0)
	assert.EqualValues(t, 5, after(5))
	Pause(s)
	assert.EqualValues(t, 5, after(50))
	Unpause(s)
	assert.EqualValues(t, 6, after(1))
	s.Pauses, s.Flags = 1, Suspending
	s.Begin(0)
	assert.Zero(t, after(50))

	*ref.In(s) = new(int)
	s.Release(0)
	assert.Nil(t, *ref.In(s))
}
