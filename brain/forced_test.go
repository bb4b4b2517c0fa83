package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

func TestAHostCanAskWhetherAResultIsForced(t *testing.T) {
	def, err := brain.Compile(brain.Do("act", func(*brain.Context[int]) {}))
	require.NoError(t, err)
	mind := def.New(1)
	assert.False(t, run.OfBrain(mind).Forced(0))
	require.NoError(t, mind.Override(brain.Overrides{Conditions: map[string]bool{"other": true}}))
	assert.False(t, run.OfBrain(mind).Forced(0))
	require.NoError(t, mind.Override(brain.Overrides{Results: map[int]brain.Status{0: brain.Failure}}))
	assert.True(t, run.OfBrain(mind).Forced(0))
}
