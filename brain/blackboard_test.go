package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestToolsReachVariablesByIndex(t *testing.T) {
	list, local := brain.NewKey[[]any]("list"), brain.NewKey[int]("local")
	s := stepping(t, scoping(idling(), local.Is(3)), list)
	mind, mine := s.Brain, []any{1}
	_, set := mind.Variable(1)
	assert.False(t, set)
	require.ErrorContains(t, mind.SetVariable(1, 4), "its scope is not running")
	s.Step()
	value, _ := mind.Variable(1)
	assert.Equal(t, 3, value)

	require.NoError(t, mind.SetVariable(0, mine))
	mine[0] = mine
	require.ErrorContains(t, mind.SetVariable(0, mine), "contains itself")
	require.ErrorContains(t, mind.SetVariable(0, "text"), "not string")
	require.ErrorContains(t, mind.SetVariable(2, 1), "there is no variable 2")
	assert.Equal(t, []any{1}, list.Get(mind))
	require.NoError(t, mind.SetVariable(0, nil))
	_, set = list.Lookup(mind)
	assert.False(t, set)
}
