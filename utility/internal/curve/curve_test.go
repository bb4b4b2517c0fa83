package curve

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var samples = []Curve{
	{Shape: Linear, P: -1.7, Q: 1.3, Gain: 1},
	{Shape: Logistic, P: 9.1, Q: 0.37, Base: 0.1, Gain: 0.7},
	{Shape: Power, P: 2, Base: 1, Gain: -0.9},
	{Shape: Power, P: 3, Base: 0.1, Gain: 0.9},
	{Shape: Power, P: 0.41, Gain: 1},
	{Shape: Logit, P: 7.3, Q: 0.45, Gain: 1},
	{Shape: Logit, P: -7.3, Q: 0.45, Gain: 1},
	{Shape: Bell, P: 0.61, Q: 0.13, Gain: 1},
	{Shape: Bell, P: 0.3, Q: 0.001, Base: 1, Gain: -1},
	{Shape: Step, P: 0.5, Gain: 1},
	{Shape: Reciprocal, P: 0.11, Gain: 1},
	{Shape: Piecewise, Points: []Point{{0.1, 0.2}, {0.33, 0.9}, {0.33, 0.1}, {0.9, 0.7}}, Gain: 1},
}

// Saved games and lock-step peers depend on these bits, on every platform.
func TestBitsAreFrozen(t *testing.T) {
	var sum uint64
	for _, c := range samples {
		for i := range 1001 {
			sum = sum*1099511628211 ^ math.Float64bits(c.At(float64(i)/1000))
		}
	}
	assert.Equal(t, uint64(0x1c1b871b154bb07d), sum)
}

func TestBoundsHoldEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(samples).Draw(t, "curve")
		from := rapid.Float64Range(0, 1).Draw(t, "from")
		to := rapid.Float64Range(from, 1).Draw(t, "to")
		least, most := c.Bounds(from, to)
		for i := range 201 {
			y := c.At(min(to, from+(to-from)*float64(i)/200))
			require.True(t, least-1e-12 <= y && y <= most+1e-12, "%v is outside [%v, %v]", y, least, most)
		}
	})
}

func TestBoundsFindANarrowPeak(t *testing.T) {
	least, most := samples[8].Bounds(0, 1)
	assert.Equal(t, [2]float64{0, 1}, [2]float64{least, most})
	least, most = samples[11].Bounds(0.2, 0.5)
	assert.Equal(t, [2]float64{0.1, 0.9}, [2]float64{least, most})
}

func TestClampKeepsNaNAndDropsTheSignOfZero(t *testing.T) {
	assert.True(t, math.IsNaN(Clamp(math.NaN())))
	assert.False(t, math.Signbit(Clamp(math.Copysign(0, -1))))
	assert.Equal(t, 1.0, Clamp(math.Inf(1)))
}
