package goap_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
)

// A sleeper would rather eat, which fails unless there is food, and otherwise takes naps of two seconds.
type sleeper struct {
	*goap.Domain[agent]
	eat   *goap.Action[agent]
	feed  *goap.Goal[agent]
	food  bool
	tries []float64 // when, in seconds
	naps  int
}

func never(agent) bool { return false }

func newSleeper() *sleeper {
	s := &sleeper{Domain: goap.NewDomain[agent]()}
	fed := s.Bool("fed").Sense(never)
	s.eat = s.Action("eat").Gives(fed.Set()).Runs(brain.Action("bite", func(c ctx) brain.Status {
		if s.tries = append(s.tries, c.Now().Seconds()); s.food {
			s.food = false
			return brain.Success
		}
		return brain.Failure
	}))
	s.feed = s.Goal("feed", fed.True())
	return s
}

func (s *sleeper) mind(t *testing.T) *brain.Brain[agent] {
	rested := s.Bool("rested").Sense(never)
	s.Action("nap").Gives(rested.Set()).Runs(bt.Sequence(bt.Wait[agent](2*time.Second), brain.Do("wake", func(ctx) { s.naps++ })))
	return mindOf(t, goap.Planner(s.Domain, s.feed, s.Goal("rest", rested.True())))
}

// play goes through a save each second.
func play(t *testing.T, mind *brain.Brain[agent], hz, seconds int) *brain.Brain[agent] {
	for range seconds {
		for range hz {
			_, err := mind.Update(nil, time.Second/time.Duration(hz))
			require.NoError(t, err)
		}
		mind = reopened(t, mind)
	}
	return mind
}

func TestBackingOffLetsALesserGoalFinish(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		s := newSleeper()
		play(t, s.mind(t), hz, 60)
		assert.Zero(t, s.naps)
		assert.Greater(t, len(s.tries), 55)

		for name, set := range map[string]func(*sleeper){
			"action":           func(s *sleeper) { s.eat.BackOff(time.Second, 16*time.Second) },
			"goal":             func(s *sleeper) { s.feed.BackOff(time.Second, 16*time.Second) },
			"goal of no waits": func(s *sleeper) { s.feed.BackOff(time.Second, 16*time.Second); s.eat.RetryAfter(0) },
		} {
			t.Run(fmt.Sprint(name, hz), func(t *testing.T) {
				s = newSleeper()
				set(s)
				mind := play(t, s.mind(t), hz, 60)
				assert.InDeltaSlice(t, []float64{0, 1, 3, 7, 15, 31, 47}, s.tries, 14/float64(hz), "two frames late at most, each time")
				require.Len(t, s.tries, 7)
				assert.GreaterOrEqual(t, s.naps, 23)

				s.food, s.tries = true, nil
				play(t, mind, hz, 9)
				require.Len(t, s.tries, 4)
				assert.InDeltaSlice(t, []float64{0, 1, 3}, []float64{s.tries[1] - s.tries[0], s.tries[2] - s.tries[0], s.tries[3] - s.tries[0]}, 0.2, "a success starts the count again")
			})
		}
	}
}

func TestAGoalTriesItsOtherWaysBeforeItBacksOff(t *testing.T) {
	r, s := newRig(t), said{}
	r.action("pick", "", "open", "F")
	r.action("kick", "", "open", "F").Cost(2)
	r.action("hum", "", "Calm", "R")
	r.start(goap.Planner(r.Domain, r.goal("enter", "open").BackOff(time.Hour, time.Hour), r.goal("wait", "Calm")))
	r.Brain.Observe(s)
	r.expect(whole("pick"), whole("kick"), begins("hum"))
	r.Steps(100)
	assert.NotContains(t, r.calls(), "ick")
	assert.Regexp(t, "it backs off for 59m.* more, after failure 1 in a row", s["enter/backing off"])
}

func TestAGoalThatBacksOffDoesNotCountAsMet(t *testing.T) {
	r := newRig(t)
	r.action("pick", "", "Open", "F")
	r.w["Calm"] = 1
	r.start(goap.Planner(r.Domain, r.goal("enter", "Open").BackOff(time.Hour, time.Hour), r.goal("wait", "Calm")).Finishes())
	assert.Equal(t, "RFF", r.Steps(3))
	r.w["Open"] = 1
	assert.Equal(t, "S", r.Steps(1))
	r.w["Open"] = 0
	r.Steps(100)
	assert.Contains(t, r.calls(), "end pick, start pick", "being met has ended the wait")
}

func TestEachTargetBacksOffByItself(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		d, doors, tries := goap.NewDomain[agent](), []string{"a"}, map[string][]float64{}
		out := d.Bool("out").Sense(never)
		goap.NewTargets(d, "doors", placeKey, func(agent) []string { return doors }).Action("try").Gives(out.Set()).BackOff(time.Second, time.Minute).
			Runs(brain.Action("rattle", func(c ctx) brain.Status {
				tries[placeKey.Get(c)] = append(tries[placeKey.Get(c)], math.Round(c.Now().Seconds()))
				return brain.Failure
			}))
		mind := play(t, mindOf(t, goap.Planner(d, d.Goal("leave", out.True()))), hz, 10)
		doors = append(doors, "b")
		play(t, mind, hz, 10)
		assert.Equal(t, map[string][]float64{"a": {0, 1, 3, 7, 15}, "b": {10, 11, 13, 17}}, tries)
	}
}

func TestABackOffWithNoUnitGetsAWarning(t *testing.T) {
	s := newSleeper()
	s.eat.BackOff(1, 30*time.Second)
	def, err := brain.Compile(goap.Planner(s.Domain, s.feed.BackOff(2, 30)))
	require.NoError(t, err)
	warnings := def.Outline().Warnings
	require.Len(t, warnings, 2)
	assert.ErrorContains(t, warnings[0], "eat: its back off of 1ns looks like a number with no unit")
	assert.ErrorContains(t, warnings[1], "feed: its back off of 2ns looks like a number with no unit")
}
