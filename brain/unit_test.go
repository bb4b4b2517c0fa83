package brain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

type pausing struct{ For time.Duration }

func (*pausing) Update(*brain.Context[int]) brain.Status { return brain.Running }

func TestADurationWithNoUnitIsAWarning(t *testing.T) {
	warnings := func(d time.Duration) []*brain.Error {
		def, err := brain.Compile(brain.Task("pause", &pausing{For: d}))
		require.NoError(t, err)
		return def.Outline().Warnings
	}
	for _, d := range []time.Duration{2, 1500} {
		require.Len(t, warnings(d), 1)
		assert.Contains(t, warnings(d)[0].Error(), "pause: its For of "+d.String()+" looks like a number with no unit")
	}
	for _, d := range []time.Duration{0, time.Millisecond / 2, time.Second} {
		assert.Empty(t, warnings(d))
	}
}
