package run

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/internal/value"
)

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
		p := &Program{Nodes: make([]Node, 1), Callbacks: make([]Callbacks, 1), Slots: d.Slots}
		p.LayOut(nil)
		from, to := &State{Mem: p.Alloc(1)}, &State{Mem: p.Alloc(1)}
		from.SetRunning(0)
		p.Move(to.Mem, from.Mem)
		assert.True(t, to.Running(0))
		p.Zero(to.Mem)
		assert.False(t, to.Running(0))
	}
}
