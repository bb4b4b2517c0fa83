package brain_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
)

func TestAPlanGivesBackWhatItWasMadeOf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		steps, goal := rapid.SliceOf(rapid.Make[brain.Step]()).Draw(t, "steps"), rapid.Make[brain.Child]().Draw(t, "goal")
		done := rapid.IntRange(0, len(steps)).Draw(t, "done")
		plan := brain.NewPlan(goal, done, steps...)
		require.True(t, slices.Equal(steps, slices.Collect(plan.Steps())))
		require.Equal(t, goal, plan.Goal())
		require.Equal(t, done, plan.Done())
		require.NotZero(t, plan)
		require.True(t, map[brain.Record]bool{plan.Record(): true}[brain.NewPlan(goal, done, steps...).Record()])
	})
}

func TestTheRecordOfAPlan(t *testing.T) {
	steps := []brain.Step{{Node: 1, Name: "arm"}, {Node: 2, Name: "aim"}, {Name: "fire"}}
	plan := brain.NewPlan(4, 1, steps...)
	assert.Equal(t, brain.Record{Kind: brain.Noted, Label: "plan", Text: "arm, [aim], fire", Other: 4, Input: 1, Value: 3, Plan: plan}, plan.Record())
	assert.Equal(t, "arm, aim, fire", brain.NewPlan(4, 9, steps...).Record().Text)
	assert.Equal(t, brain.Record{Kind: brain.Noted, Label: "plan"}, brain.Plan{}.Record())
	assert.Equal(t, 2.0, testing.AllocsPerRun(10, func() { plan = brain.NewPlan(4, 1, steps...).Record().Plan }))
}
