package brain

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/run"
)

func TestABoardBeginsWithItsService(t *testing.T) {
	def, err := Compile(Do("idle", func(*Context[int]) {}))
	require.NoError(t, err)
	mind, serving := def.New(1), new(Board)
	assert.Same(t, &serving.service, run.ServiceOf(serving))

	serving.service = "pool"
	require.NoError(t, mind.Share(new(Board), serving))
	assert.Equal(t, []any{"pool"}, slices.Collect(run.OfBrain(mind).Services))
}
