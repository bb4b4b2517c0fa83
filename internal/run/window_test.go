package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheNearestHoldOrOpenWindowDecidesWhatMayStart(t *testing.T) {
	s := chain(5, 2)
	assert.EqualValues(t, -1, s.Barred(4))
	s.Hold(1)
	assert.EqualValues(t, 1, s.Barred(4))
	s.Wait(2)
	assert.EqualValues(t, -1, s.WindowIn(0), "a window that waits is not open")
	s.Unwait(2)
	s.Begin(2)
	assert.EqualValues(t, 2, s.WindowIn(0))
	assert.EqualValues(t, -1, s.Barred(4))
	s.Hold(3)
	assert.EqualValues(t, 3, s.Barred(4))

	s.Pauses, s.Flags = 1, Suspending
	assert.EqualValues(t, -1, s.WindowIn(0))
	assert.True(t, s.Prog.Within(4, 2))
	assert.False(t, s.Prog.Within(1, 2))
}
