package run

import (
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/internal/value"
)

type (
	adding   int
	doubling struct{}
)

func (n adding) Apply(cell unsafe.Pointer) { *(*int)(cell) += int(n) }
func (doubling) Apply(cell unsafe.Pointer) { *(*int)(cell) *= 2 }

func TestChangesOfSeveralTypesApplyInOrderWithoutAllocating(t *testing.T) {
	var list Changes
	var first, second State
	n, other := new(int), new(int)
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		*n = 0
		Postpone(&list, &first, unsafe.Pointer(n), adding(1000))
		Postpone(&list, &first, unsafe.Pointer(n), doubling{})
		Postpone(&list, &second, unsafe.Pointer(n), adding(3))
		for i := range list.Len() {
			list.Apply(i)
		}
		list.Reset()
	}))
	assert.Equal(t, 2003, *n)

	Postpone(&list, &first, unsafe.Pointer(other), adding(1))
	Postpone(&list, &second, unsafe.Pointer(n), adding(2))
	Postpone(&list, &second, unsafe.Pointer(n), adding(3))
	latest, _ := Latest[adding](&list, &second, unsafe.Pointer(n))
	assert.Equal(t, adding(3), latest)
	_, ok := Latest[adding](&list, &second, unsafe.Pointer(other))
	assert.False(t, ok, "another brain's change is not its own")
	assert.Same(t, &first, list.By(0))
}

func TestOnlyALaneLimitsSearches(t *testing.T) {
	s := new(State)
	s.Spend(5, true)
	assert.Equal(t, math.MaxInt, s.Allowance())
	s.Lane = &Lane{Left: 9}
	s.Spend(5, true)
	s.Spend(1, false)
	assert.Equal(t, 3, s.Allowance())
	assert.True(t, s.Lane.Starved)
}

func TestMemoryCanBeMovedAndZeroed(t *testing.T) {
	for _, typ := range []*value.Type{value.For[int64](), value.For[string]()} {
		d := new(Draft)
		d.Reserve(typ, Lasting, "")
		p := &Program{Nodes: make([]Node, 1), Slots: d.Slots}
		p.LayOut(0)
		from, to := &State{Mem: p.Alloc(1)}, &State{Mem: p.Alloc(1)}
		from.SetRunning(0)
		p.Move(to.Mem, from.Mem)
		assert.True(t, to.Running(0))
		p.Zero(to.Mem)
		assert.False(t, to.Running(0))
	}
}
