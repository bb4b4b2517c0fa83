package erase_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erase"
	"github.com/wits/wits/internal/run"
)

type context = brain.Context[*int]

func TestAStateGivesTheAnswersOfItsContext(t *testing.T) {
	type memory struct {
		frames int
		timer  brain.Timer
	}
	agent, fault, frames := 7, errors.New("fault"), 0
	read := erase.OfAgent(func(n *int) int { return *n })
	def, err := brain.Compile(erase.BuildFunc[*int](func(b *brain.Builder[*int]) brain.Node[*int] {
		erased := erase.BuilderOf(b)
		slot := erase.Reserve[memory](erased.Draft, run.PerRun, "memory")
		tests := erase.Tests(b, []brain.Condition[*int]{brain.IfContext("late", func(c *context) bool { return c.Frame() > 1 })})
		child, update := erase.Host(b, brain.Action("idle", func(*context) brain.Status { return brain.Running }))
		return brain.Node[*int]{Update: func(c *context) brain.Status {
			s := run.Of(c)
			m := slot.In(s)
			m.frames++
			frames = m.frames
			assert.Same(t, c, erase.Restore[*int](s))
			assert.Equal(t, agent, read(s))
			assert.Equal(t, "late", tests[0].Name)
			assert.Equal(t, c.Frame() > 1, tests[0].Holds(s))
			assert.Equal(t, c.Observed(), erase.Observed(s))
			assert.Equal(t, c.Elapsed(m.timer), erase.Elapsed(s, m.timer))
			assert.Equal(t, c.Current(), erase.Current(s))
			status := update(c)
			assert.Equal(t, child, erase.Current(s))
			erased.Context(s).Fault(fault)
			return status
		}}
	}))
	require.NoError(t, err)
	mind := def.New(1)
	for range 2 {
		for frame := range 3 {
			_, err := mind.Update(&agent, time.Second)
			require.ErrorIs(t, err, fault)
			assert.Equal(t, frame+1, frames)
		}
		require.NoError(t, mind.Stop(&agent))
	}
}

func TestANilCallbackStaysNil(t *testing.T) {
	assert.Nil(t, erase.OfAgent[*int, int](nil))
	assert.Nil(t, erase.OfContext[*int, int](nil))
}
