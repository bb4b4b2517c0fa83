package curve

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExpAgreesWithThePlatform(t *testing.T) {
	for x := -699.9; x < 700; x += 0.0371 {
		require.InEpsilon(t, math.Exp(x), exp(x), 2e-15, "exp(%v)", x)
	}
}

func TestExpAtItsEdges(t *testing.T) {
	assert.Equal(t, 1.0, exp(0))
	assert.Equal(t, 0.0, exp(-701))
	assert.Equal(t, 0.0, exp(math.Inf(-1)))
	assert.Equal(t, math.Inf(1), exp(701))
}

func TestLogAgreesWithThePlatform(t *testing.T) {
	assert.Equal(t, 0.0, Log(1))
	for x := 1e-300; x < 1e300; x *= 1.0371 {
		require.InEpsilon(t, math.Log(x), Log(x), 2e-15, "Log(%v)", x)
	}
	assert.InEpsilon(t, -1074*math.Ln2, Log(math.SmallestNonzeroFloat64), 2e-15)
}

func TestPowAgreesWithThePlatform(t *testing.T) {
	for _, k := range []float64{0.01, 0.5, 1, 2, 2.5, 3, 4, 30} {
		assert.Equal(t, 0.0, pow(0, k))
		assert.Equal(t, 1.0, pow(1, k))
		for x := 0.001; x < 1; x += 0.001 {
			require.InEpsilon(t, math.Pow(x, k), pow(x, k), 1e-13, "pow(%v, %v)", x, k)
		}
	}
}
