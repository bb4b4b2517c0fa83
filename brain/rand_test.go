package brain_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

var _ rand.Source = new(brain.Rand)

func TestTheGeneratorIsFrozen(t *testing.T) {
	assert.Equal(t, uint64(0xe220a8397b1dcdaf), new(brain.Rand).Uint64(), "SplitMix64's first number")
	r := brain.NewRand(42)
	assert.Equal(t, uint64(0x57e1faba65107204), r.Uint64())
	assert.Equal(t, 0.9557467261317436, r.Float64())
	assert.Equal(t, 486, r.IntN(1000))
	assert.Equal(t, uint64(67357893203335), run.Below((*uint64)(r), 1e15))
	assert.Panics(t, func() { r.IntN(0) })
}

func TestABrainDrawsFromItsSeed(t *testing.T) {
	var got uint64
	stepping(t, brain.Do("draw", func(c *impContext) { got = c.Rand().Uint64() })).Step()
	assert.Equal(t, brain.NewRand(1).Uint64(), got)
}

func TestLargeBoundsAreUniform(t *testing.T) {
	// Without drawing again, a remainder of 2 would come one time in four.
	r, counts := brain.NewRand(1), [3]int{}
	for range 9000 {
		counts[run.Below((*uint64)(r), 3<<61)%3]++
	}
	assert.InDeltaSlice(t, []int{3000, 3000, 3000}, counts[:], 150)
}
