package crowd

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGenerationsStayInTheRangeOfTheirTag(t *testing.T) {
	for _, c := range []struct {
		tag        uint8
		last, next uint32
	}{
		{0, 0, 1}, {0, 9_999_999, 10_000_000}, {0, math.MaxUint32, 1},
		{2, 0, 20_000_001}, {2, 20_000_001, 20_000_002}, {2, 29_999_999, 20_000_001},
		{2, 7, 20_000_008}, {2, 50_000_007, 20_000_008}, // from a save of another tag
		{255, 2_559_999_998, 2_559_999_999}, {255, 2_559_999_999, 2_550_000_001},
	} {
		assert.Equal(t, c.next, nextGeneration(c.last, c.tag), "%+v", c)
	}
}
