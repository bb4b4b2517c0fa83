package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestOverridesForceResultsAndAnswersUntilLifted(t *testing.T) {
	log := new(impLog)
	s := stepping(t, oneByOne(log.Leaf("a", "R"), brain.Not(alarmedImp())))
	s.Step()
	log.Take()
	o := brain.Overrides{Results: map[int]brain.Status{1: brain.Success}}
	require.NoError(t, s.Brain.Override(o))
	assert.Equal(t, "SS", s.Steps(2))
	assert.Equal(t, []string{"abort a"}, log.Take())

	o.Conditions = map[string]bool{"alarmed": true}
	require.NoError(t, s.Brain.Override(o))
	clear(o.Conditions)
	assert.Equal(t, brain.Failure, s.Step())
	require.NoError(t, s.Brain.Override(brain.Overrides{}))
	assert.Equal(t, brain.Running, s.Step())
}

func TestABadOverrideChangesNothing(t *testing.T) {
	s := stepping(t, idling())
	require.ErrorContains(t, s.Brain.Override(brain.Overrides{Results: map[int]brain.Status{0: brain.Success, 1: brain.Success}}), "no node 1")
	require.ErrorContains(t, s.Brain.Override(brain.Overrides{Results: map[int]brain.Status{0: brain.Running}}), "use Success or Failure")
	assert.Equal(t, brain.Running, s.Step())
}
