package penalty

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRoughLogIsJustShortOfTheLogarithm(t *testing.T) {
	for _, scale := range []float64{1e-300, 0.25, 1, 1e300} {
		for i := range 4096 {
			x := scale * (1 + float64(i)/4096)
			short := math.Log(x) - RoughLog(x)
			require.True(t, 0 <= short && short < 0.004, "%v short at %v", short, x)
		}
	}
}
