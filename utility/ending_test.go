package utility_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/utility"
)

// atEachRate runs a test with a rig at 30, 60 and 144 Hz.
func atEachRate(t *testing.T, test func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig)) {
	t.Helper()
	for _, hz := range []time.Duration{30, 60, 144} {
		t.Run(fmt.Sprint(int(hz), " Hz"), func(t *testing.T) {
			test(t, func(f facts, root brain.Behaviour[agent], d time.Duration) *rig {
				r := new(rig)
				r.start(t, f, root)
				r.Brain.Observe()
				r.Delta = time.Second / hz
				for frame := range int(d / r.Delta) {
					if r.Step(); frame%17 == 0 {
						r.moveThroughASave(t)
					}
				}
				r.Brain.Observe(r)
				return r
			})
		})
	}
}

func (r *rig) moveThroughASave(t *testing.T) {
	t.Helper()
	save, err := r.Brain.Save()
	require.NoError(t, err)
	r.Brain = r.Brain.Definition().New(0)
	require.NoError(t, r.Brain.Load(save))
}

// timed returns a leaf that ends at once, and the times at which it did, in whole half seconds.
func timed(result func(c *context, tries int) brain.Status) (brain.Behaviour[agent], *[]float64) {
	times := new([]float64)
	return brain.Action("try", func(c *context) brain.Status {
		*times = append(*times, math.Floor(c.Now().Seconds()*2)/2)
		return result(c, len(*times))
	}), times
}

func fails(*context, int) brain.Status    { return brain.Failure }
func succeeds(*context, int) brain.Status { return brain.Success }

func TestBackOffDoublesUpToItsLimitUntilASuccess(t *testing.T) {
	atEachRate(t, func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig) {
		try, times := timed(func(_ *context, tries int) brain.Status {
			if tries == 6 {
				return brain.Success
			}
			return brain.Failure
		})
		r := play(nil, utility.Reasoner(utility.NewOption("try", try), utility.NewOption("nap", idle).Weight(0.5)).BackOff(time.Second, 5*time.Second), 21*time.Second)
		assert.Equal(t, []float64{0, 1, 3, 7, 12, 17, 17, 18, 20}, *times)
		r.frame(nil)
		assert.Regexp(t, `back off: backs off for 3\.\d+s more, after failure 3 in a row`, r.why("try"))
	})
}

func TestBackOffOutlivesTheReasonersRun(t *testing.T) {
	atEachRate(t, func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig) {
		var log rig
		try, times := timed(fails)
		reasoner := utility.Reasoner(utility.NewOption("try", try).BackOff(time.Second, time.Minute)).Finishes()
		play(facts{"on": 1}, bt.ReactiveSelector(bt.Guard(flag("on"), reasoner), log.log.Leaf("nap", "R")), 10*time.Second)
		assert.Equal(t, []float64{0, 1, 3, 7}, *times)
		aborts := 0
		for _, call := range log.log.Take() {
			if call == "abort nap" {
				aborts++
			}
		}
		assert.Equal(t, 3, aborts, "it refuses meanwhile")
	})
}

func TestEachTargetBacksOffByItself(t *testing.T) {
	atEachRate(t, func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig) {
		locked, times := timed(fails)
		isLocked := brain.IfContext("locked", func(c *context) bool { return enemy.Get(c) == "locked" })
		open := bt.IfThenElse(isLocked, locked, brain.Do("open", func(c *context) { c.Agent.facts["opened"]++ }))
		r := play(facts{"locked": 1, "ajar": 0.5}, utility.Reasoner(enemies("locked", "ajar").Option("open", open, threat)).BackOff(time.Second, time.Minute), 10*time.Second)
		assert.Equal(t, []float64{0, 1, 3, 7}, *times, "the other's successes do not count for it")
		assert.InDelta(t, float64(10*time.Second/r.Delta), r.Agent.facts["opened"], 0)
		r.frame(nil)
		assert.Contains(t, r.told(brain.Noted, "open")[0].Text, "after failure 4 in a row")
	})
}

func TestASuccessEndsATargetsStreak(t *testing.T) {
	var r rig
	r.start(t, facts{"a": 1}, utility.Reasoner(enemies("a").Option("X", r.log.Leaf("X", "FFSF"))).BackOff(tick, time.Minute))
	tried := ""
	for range 9 {
		tried += map[bool]string{true: "x", false: "."}[r.frame(nil) != ""]
	}
	assert.Equal(t, "xx.xxx.x.", tried)
}

func TestThousandsOfTargetsBackOffInBoundedMemory(t *testing.T) {
	many := make([]int, 5000)
	for i := range many {
		many[i] = i
	}
	try, times := timed(fails)
	var r rig
	r.start(t, nil, utility.Reasoner(utility.NewTargets(brain.NewKey[int]("n"), func(agent) []int { return many }).Option("X", try)).BackOff(time.Second, time.Minute))
	r.Brain.Observe()
	r.Steps(5)
	assert.Len(t, *times, len(many))
	r.Stop()
	save, err := r.Brain.Save()
	require.NoError(t, err)
	data, err := save.MarshalBinary()
	require.NoError(t, err)
	assert.Less(t, len(data), 30_000)
}

var hunger = input("hunger")

func TestALastingMarginCarriesAMealOfBites(t *testing.T) {
	meal := func(settings func(*reasoning) *reasoning, host func(brain.Behaviour[agent]) brain.Behaviour[agent]) brain.Behaviour[agent] {
		bite := bt.Sequence(bt.Wait[agent](200*time.Millisecond), brain.Do("swallow", func(c *context) { c.Agent.facts["hunger"] -= 5 }))
		return host(settings(utility.Reasoner(utility.NewOption("eat", bite, hunger.Range(0, 100)), utility.NewOption("work", idle).Weight(0.79)).Margin(0.58)))
	}
	itself := func(b brain.Behaviour[agent]) brain.Behaviour[agent] { return b }
	atEachRate(t, func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig) {
		left := func(root brain.Behaviour[agent]) int {
			return int(play(facts{"hunger": 80}, root, 5*time.Second).Agent.facts["hunger"])
		}
		assert.Equal(t, 75, left(meal(func(r *reasoning) *reasoning { return r }, itself)))
		assert.Equal(t, 20, left(meal((*reasoning).MarginLasts, itself)))
		assert.Equal(t, 20, left(meal(func(r *reasoning) *reasoning { return r.MarginLasts().Finishes() }, bt.Forever[agent])))
	})
}

func TestALastingMarginGoesWithAFailureOrAnotherChoice(t *testing.T) {
	var r rig
	x, y := r.option("X", "SSFS"), r.option("Y", "S")
	r.start(t, facts{"X": 0.5, "Y": 0.4}, utility.Reasoner(x, y).Margin(0.2).MarginLasts().MinRun(time.Hour).RetryAfter(0))
	r.frame(nil)
	r.reload(t, utility.Reasoner(y, x).Margin(0.2).MarginLasts().MinRun(time.Hour).RetryAfter(0))
	assert.Equal(t, "start X, update X, end X", r.frame(facts{"Y": 0.6}))
	assert.Equal(t, `margin: scores 0.6, within the margin of 0.2 over the 0.5 of "X"`, r.why("Y"))
	assert.Equal(t, "is chosen again", r.told(brain.Chosen, "X")[0].Text)
	assert.InDelta(t, 0.5, r.told(brain.Scored, "X")[0].Value, 0)
	assert.Equal(t, "start X, update X, end X, start Y, update Y, end Y", r.frame(nil))
	assert.Equal(t, "start Y, update Y, end Y", r.frame(facts{"X": 0.7}))
	assert.Equal(t, "start X, update X, end X", r.frame(facts{"X": 0.9}), "the least running time does not last")
	r.frame(facts{"X": 0, "Y": 0})
	assert.Equal(t, "start Y, update Y, end Y", r.frame(facts{"X": 0.5, "Y": 0.6}))
}

func TestANewTargetNeedsAShareMoreThreat(t *testing.T) {
	for script, reasoner := range map[string]func(*reasoning) *reasoning{"R": func(r *reasoning) *reasoning { return r }, "S": (*reasoning).MarginLasts} {
		for _, scale := range []float64{0.001, 0.5} {
			var r rig
			r.start(t, facts{"tank": scale}, reasoner(utility.Reasoner(enemies("mage", "tank").Option("X", r.log.Leaf("X", script), threat)).RelativeMargin(0.1)))
			r.frame(nil)
			r.moveThroughASave(t)
			r.frame(facts{"mage": 1.09 * scale})
			assert.Equal(t, "tank", enemy.Get(r.Brain))
			r.frame(facts{"mage": 1.11 * scale})
			assert.Equal(t, "mage", enemy.Get(r.Brain))
		}
	}

	var r rig
	r.start(t, facts{"X": 0.5}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R")).RelativeMargin(0.1).Margin(0.25))
	r.frame(nil)
	r.frame(facts{"Y": 0.79})
	assert.Equal(t, `margin: scores 0.79, within the margin of 10% and 0.25 over the 0.5 of "X"`, r.why("Y"))
}

func TestACooldownIsReadAsTheRunStarts(t *testing.T) {
	atEachRate(t, func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig) {
		try, times := timed(func(c *context, tries int) brain.Status {
			c.Agent.facts["next"] = []float64{3, -1, 1, 60}[min(tries, 4)-1]
			return brain.Success
		})
		next := brain.Measure("next", func(g agent) time.Duration { return time.Duration(g.facts["next"]) * time.Second })
		play(facts{"next": 2}, utility.Reasoner(utility.NewOption("try", try).CooldownFrom(next)), 10*time.Second)
		assert.Equal(t, []float64{0, 2, 5, 5, 6}, *times)
	})
}

func TestAnAmountIsAnInput(t *testing.T) {
	atEachRate(t, func(t *testing.T, play func(facts, brain.Behaviour[agent], time.Duration) *rig) {
		try, times := timed(succeeds)
		bored := utility.ConsiderAmount(brain.TimeIn[agent]("watch")).Range(0, 8)
		play(nil, brain.Named[agent]("watch", utility.Reasoner(
			utility.NewOption("stay", idle).Weight(0.25), utility.NewOption("leave", try, bored).Cooldown(time.Hour))), 3*time.Second)
		assert.Equal(t, []float64{2}, *times)
	})

	three := utility.ConsiderAmount(brain.Measure("three", func(agent) int { return 3 })).Range(0, 4)
	assert.Equal(t, utility.Reading{Name: "three", Input: 3, Output: 0.75, Weight: 1}, scores(t, utility.Reasoner(bare("X", three)), nil)[0].Readings[0])
}

func TestMistakesInSteadiness(t *testing.T) {
	x := func() *option { return utility.NewOption("X", idle) }
	for want, r := range map[string]*reasoning{
		"the back-off is 0s to 1s":    utility.Reasoner(x()).BackOff(0, time.Second),
		"X: the back-off is 2s to 1s": utility.Reasoner(x().BackOff(2*time.Second, time.Second)),
		"the relative margin is -1":   utility.Reasoner(x()).RelativeMargin(-1),
		"X: the amount is missing":    utility.Reasoner(x().CooldownFrom(brain.Amount[agent, time.Duration]{})),
		"Y: the amount is missing":    utility.Reasoner(utility.NewOption("Y", idle, utility.ConsiderAmount(brain.Amount[agent, int]{}))),
	} {
		_, err := brain.Compile[agent](r)
		assert.ErrorContains(t, err, want)
	}
	def, err := brain.Compile[agent](utility.Reasoner(x().BackOff(2, 30)).MarginLasts())
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(def.Outline().Warnings), "the margin is to last, and there is none")
	assert.Contains(t, fmt.Sprint(def.Outline().Warnings), "its back off of 2ns")
}

func TestSteadinessAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	flip := brain.Action("flip", func(c *context) brain.Status { return brain.Success + brain.Status(c.Rand().Uint64()%2) })
	var r rig
	r.start(t, facts{"a": 1, "b": 0.5}, utility.Reasoner(
		enemies("a", "b").Option("X", flip, threat).CooldownFrom(brain.Between[agent](0, tick)),
		utility.NewOption("Y", flip, utility.ConsiderAmount(brain.Between[agent](0, 9)).Range(0, 9)),
	).BackOff(tick, 4*tick).RelativeMargin(0.1).MarginLasts())
	r.Brain.Observe()
	r.Steps(500)
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range 100 {
			_, _ = r.Brain.Update(r.Agent, tick)
		}
	}))
}

func TestAKeptTargetNamesTheRivalThatScoresMore(t *testing.T) {
	var r rig
	r.start(t, facts{"tank": 0.5}, utility.Reasoner(enemies("mage", "tank").Option("X", r.log.Leaf("X", "S"), threat)).RelativeMargin(0.1).MarginLasts())
	r.frame(nil)
	r.frame(facts{"mage": 0.52})
	assert.Equal(t, "is chosen again; mage scores 0.52, which does not displace tank", r.told(brain.Chosen, "X")[0].Text)
}

func TestLikelySlipsOfScaleGetAWarning(t *testing.T) {
	var r rig
	for want, reasoner := range map[string]*reasoning{
		"must score 210% of the running option; for 110%, give 0.1": utility.Reasoner(r.option("X", "S")).RelativeMargin(1.1),
		"its back off of 1ns looks like a number with no unit":      utility.Reasoner(r.option("X", "S")).BackOff(1, time.Minute),
	} {
		def, err := brain.Compile[agent](reasoner)
		if assert.NoError(t, err) && assert.Len(t, def.Outline().Warnings, 1) {
			assert.ErrorContains(t, def.Outline().Warnings[0], want)
		}
	}
}
