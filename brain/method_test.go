package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

// byValue counts in a copy, if it counts at all.
type byValue struct {
	Steps int
	taken int
	timer brain.Timer
}

func (v byValue) Update(c *impContext) brain.Status {
	if v.taken >= v.Steps || c.Elapsed(v.timer) > 0 {
		return brain.Success
	}
	return brain.Running
}

type lent struct {
	*misnamed
	spare int
}

type misnamed struct{}

func (*misnamed) Update(*impContext) brain.Status { return brain.Running }
func (*misnamed) OnStart(*impContext)             {}
func (*misnamed) Halt(*impContext)                {}
func (*misnamed) Stop()                           {}

// ported has the names of behavior3go.
type ported struct{}

func (*ported) Update(*impContext) brain.Status { return brain.Running }
func (*ported) OnOpen(*impContext)              {}
func (*ported) OnClose(*impContext)             {}

func warningsOf(t *testing.T, root impBehaviour) (texts []string) {
	t.Helper()
	def, err := brain.Compile(root)
	require.NoError(t, err)
	for _, w := range def.Outline().Warnings {
		texts = append(texts, w.Error())
	}
	return texts
}

func TestAValueReceiverIsWarnedOfIfAFieldLooksLikeState(t *testing.T) {
	assert.Equal(t, []string{"walk: its method Update works on a copy, so a change to the field taken would be lost; make the receiver *byValue"},
		warningsOf(t, brain.Task("walk", &byValue{})))
	assert.Empty(t, warningsOf(t, brain.Task("walk", &byValue{taken: 2})), "a field that is given is a setting")
	assert.Len(t, warningsOf(t, brain.Task("walk", &lent{misnamed: new(misnamed), spare: 0})), 2, "only the names are in doubt")
}

func TestAnotherEnginesNameForAMethodIsWarnedOf(t *testing.T) {
	assert.Equal(t, []string{
		"walk: nothing calls a task's method OnStart for it; if it is meant as Start, rename it",
		"walk: nothing calls a task's method Halt for it; if it is meant as End, rename it",
	}, warningsOf(t, brain.Task("walk", &misnamed{})))
	assert.Equal(t, []string{
		"walk: nothing calls a task's method OnOpen for it; if it is meant as Start, rename it",
		"walk: nothing calls a task's method OnClose for it; if it is meant as End, rename it",
	}, warningsOf(t, brain.Task("walk", &ported{})))
}
