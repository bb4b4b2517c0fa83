package brain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// sentry is the agent of the tests of amounts, time and delayed events.
type sentry struct {
	patience time.Duration
	sees     bool
}

func postSentry(t *testing.T, root brain.Behaviour[*sentry], variables ...brain.Variable) *brain.Brain[*sentry] {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def.New(1)
}

// secondsUntil runs frames of a second until done, and returns how many that took after the first.
func secondsUntil(t *testing.T, mind *brain.Brain[*sentry], s *sentry, done func(brain.Status) bool) int {
	t.Helper()
	for seconds := range 100 {
		status, err := mind.Update(s, time.Second)
		require.NoError(t, err)
		if done(status) {
			return seconds
		}
	}
	return -1
}

func succeeded(status brain.Status) bool { return status == brain.Success }

func TestAnAmountComesFromTheAgentOrAVariable(t *testing.T) {
	measured := brain.Measure("patience", func(s *sentry) time.Duration { return s.patience })
	assert.Equal(t, 3, secondsUntil(t, postSentry(t, bt.WaitFrom(measured)), &sentry{patience: 3 * time.Second}, succeeded))

	key := brain.NewKey[time.Duration]("patience")
	mind := postSentry(t, bt.WaitFrom(brain.ValueOf[*sentry](key)), key.Is(5*time.Second))
	assert.Equal(t, 5, secondsUntil(t, mind, new(sentry), succeeded))
}

func TestARangeIncludesBothEnds(t *testing.T) {
	turns, seen := 0, map[int]bool{}
	mind := postSentry(t, bt.RepeatFrom(brain.Between[*sentry](2, 4), brain.Do("turn", func(*brain.Context[*sentry]) { turns++ })))
	for range 50 {
		secondsUntil(t, mind, new(sentry), succeeded)
		seen[turns], turns = true, 0
	}
	assert.Equal(t, map[int]bool{2: true, 3: true, 4: true}, seen)
}

func TestComparingARangeLeavesTheGeneratorAlone(t *testing.T) {
	next := func(least int) (drawn uint64) {
		draw := brain.Do("draw", func(c *brain.Context[*sentry]) { drawn = c.Rand().Uint64() })
		root := draw
		if least > 0 {
			root = bt.Sequence(brain.Between[*sentry](1, 6).AtLeast(least), draw)
		}
		secondsUntil(t, postSentry(t, root), new(sentry), succeeded)
		return drawn
	}
	assert.Equal(t, next(0), next(1))
}

func TestMistakesInAmounts(t *testing.T) {
	for want, amount := range map[string]brain.Amount[*sentry, time.Duration]{
		"the amount is missing":      {},
		"an amount has no name":      brain.Measure("", func(*sentry) time.Duration { return 0 }),
		`"patience" has no function`: brain.Measure[*sentry, time.Duration]("patience", nil),
		"the lesser first":           brain.Between[*sentry](2*time.Second, time.Second),
		`"nowhere"`:                  brain.TimeIn[*sentry]("nowhere"),
	} {
		_, err := brain.Compile(bt.WaitFrom(amount))
		assert.ErrorContains(t, err, want)
	}
}
