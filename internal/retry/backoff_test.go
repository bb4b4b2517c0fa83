package retry

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheDelayDoublesUpToItsMost(t *testing.T) {
	for failures, want := range map[int]time.Duration{1: 1, 2: 2, 5: 16, 6: 30, 64: 30, math.MaxInt: 30} {
		assert.Equal(t, want*time.Second, Delay(time.Second, 30*time.Second, failures), failures)
	}
	assert.Equal(t, time.Duration(math.MaxInt64), Delay(time.Hour, math.MaxInt64, 40), "it does not overflow")
}
