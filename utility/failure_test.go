package utility_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/utility"
)

var (
	item    = brain.NewKey[int]("item")
	nearest = utility.ConsiderTarget("near", func(_ agent, i int) float64 { return 1 / float64(i+1) })
	anyDT   = rapid.SampledFrom([]time.Duration{0, tick / 6, time.Second, 3 * time.Second, 10 * time.Second})
)

// attempt ends as Result says, after some updates.
type attempt struct {
	Updates int
	Result  func(*context) brain.Status
}

func (a *attempt) Update(c *context) brain.Status {
	if a.Updates--; a.Updates > 0 {
		return brain.Running
	}
	return a.Result(c)
}

func upTo(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

func items(list func(*context) []int) utility.Targets[agent, int] {
	return utility.NewTargetsContext(item, list)
}

func newMind(t require.TestingT, r *reasoning) *brain.Brain[agent] {
	def, err := brain.Compile[agent](r, item)
	require.NoError(t, err)
	return def.New(1)
}

func step(t require.TestingT, mind *brain.Brain[agent], dt time.Duration) {
	_, err := mind.Update(nil, dt)
	require.NoError(t, err)
}

func TestEveryTargetHasItsTurnInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, dt := rapid.IntRange(1, 60).Draw(t, "targets"), anyDT.Draw(t, "dt")
		cooldown := dt * time.Duration(rapid.IntRange(0, 3).Draw(t, "cooldown")) / 2
		turning := rapid.Bool().Draw(t, "the list turns")
		var tried []int
		try := brain.Task("try", &attempt{rapid.IntRange(1, 3).Draw(t, "updates"), func(c *context) brain.Status {
			tried = append(tried, item.Get(c))
			return brain.Failure
		}})
		list := items(func(*context) []int {
			if at := len(tried) % n; turning {
				return append(upTo(n)[at:], upTo(at)...)
			}
			return upTo(n)
		})
		r := utility.Reasoner(list.Option("loot", try, nearest).Cooldown(cooldown), utility.NewOption("idle", idle).Weight(1e-3)).
			RetryAfter(anyDT.Draw(t, "retry")).Interval(dt * time.Duration(rapid.IntRange(0, 2).Draw(t, "interval"))).
			NearBest(rapid.SampledFrom([]float64{1, 0.999}).Draw(t, "share"))
		mind := newMind(t, r)
		for frame := 0; frame < 10*n && len(tried) < n; frame++ {
			if step(t, mind, dt); frame%5 == 0 {
				save, err := mind.Save()
				require.NoError(t, err)
				mind = mind.Definition().New(0)
				require.NoError(t, mind.Load(save))
			}
		}
		require.GreaterOrEqual(t, len(tried), n)
		require.Equal(t, upTo(n), tried[:n])
	})
}

func TestANewTargetIsTriedAtOnceWhileManySitOut(t *testing.T) {
	n, tries := 20, map[int]int{}
	mind := newMind(t, utility.Reasoner(items(func(*context) []int { return upTo(n) }).
		Option("loot", failing(func(c *context) { tries[item.Get(c)]++ }), nearest)))
	for range 10 {
		step(t, mind, time.Second)
		require.Len(t, tries, n)
		n++
	}
	assert.Equal(t, 4, tries[0], "nor do new ones keep the old from coming back")
}

func TestAnEndlessSupplyOfFailingTargetsTakesBoundedTimeAndMemory(t *testing.T) {
	tries := 0
	fresh := items(func(*context) []int { return []int{tries, tries + 1} })
	mind := newMind(t, utility.Reasoner(fresh.Option("loot", failing(func(*context) { tries++ }))))
	for range 500 {
		before := tries
		step(t, mind, 0)
		require.Less(t, tries-before, 30)
	}
	save, err := mind.Save()
	require.NoError(t, err)
	data, err := save.MarshalBinary()
	require.NoError(t, err)
	assert.Greater(t, tries, 3000)
	assert.Less(t, len(data), 4000)
}

func TestATargetThatAFailureRemovesIsNotRead(t *testing.T) {
	list, tries := upTo(100), 0
	listed := utility.ConsiderTarget("listed", func(_ agent, i int) float64 {
		require.Contains(t, list, i)
		return 1
	})
	mind := newMind(t, utility.Reasoner(items(func(*context) []int { return list }).
		Option("loot", failing(func(*context) { tries, list = tries+1, list[2:] }), listed, nearest)))
	step(t, mind, tick)
	assert.Equal(t, 50, tries)
}

func TestAFrameOfFailingTargetsReadsInProportionToTheirNumber(t *testing.T) {
	const n = 1000
	list, reads, tries := upTo(n), 0, 0
	rising := utility.ConsiderTarget("input", func(_ agent, i int) float64 { reads++; return float64(i+1) / n })
	mind := newMind(t, utility.Reasoner(items(func(*context) []int { return list }).
		Option("loot", failing(func(*context) { tries++ }), rising)).RetryAfter(0))
	step(t, mind, tick)
	assert.Equal(t, n, tries)
	assert.Less(t, reads, 25*n)
	assert.Zero(t, testing.AllocsPerRun(5, func() { _, _ = mind.Update(nil, tick) }))
}

func TestARollbackForgetsLaterFailures(t *testing.T) {
	var tried []int
	n := 3
	mind := newMind(t, utility.Reasoner(items(func(*context) []int { return upTo(n) }).
		Option("loot", failing(func(c *context) { tried = append(tried, item.Get(c)) }), nearest)))
	var snapshots [3]brain.Snapshot
	sizes := []int{3, 12, 50}
	for i := range snapshots {
		n = sizes[i]
		step(t, mind, tick)
		require.NoError(t, mind.Snapshot(&snapshots[i]))
	}
	for _, i := range []int{0, 1, 2, 1, 0} {
		require.NoError(t, mind.Restore(&snapshots[i]))
		n, tried = 70, nil
		step(t, mind, tick)
		assert.Equal(t, upTo(n)[sizes[i]:], tried)
	}
}

func TestLongFramesLetNoFailingOptionHideTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, updates := rapid.IntRange(1, 20).Draw(t, "failing"), rapid.IntRange(1, 5)
		retries, done := 0, 0
		var options []*option
		for i := range n {
			fails := brain.Task("fail", &attempt{updates.Draw(t, "updates"), func(*context) brain.Status {
				if i == 0 {
					retries++
				}
				return brain.Failure
			}})
			o := utility.NewOption(fmt.Sprint(i), fails)
			if sometimes(t, "has targets") {
				o = items(func(*context) []int { return upTo(2) }).Option(fmt.Sprint(i), fails)
			}
			options = append(options, o.Rank(-i))
		}
		works := brain.Task("work", &attempt{updates.Draw(t, "updates"), func(*context) brain.Status { done++; return brain.Success }})
		mind := newMind(t, utility.Reasoner(append(options, utility.NewOption("work", works).Rank(-n))...))
		dt := time.Duration(rapid.IntRange(3, 10).Draw(t, "dt")) * time.Second
		for range 600 {
			step(t, mind, dt)
		}
		require.Greater(t, done, 1)
		require.Greater(t, retries, 2)
	})
}

func TestALongFrameDoesNotPutOffTheFirstRetry(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 1, "Y": 0.5}, utility.Reasoner(r.option("X", "F"), r.option("Y", "R")).RetryAfter(tick/2))
	const retry = "abort Y, start X, update X, end X, start Y, update Y"
	r.frame(nil)
	assert.Equal(t, retry, r.frame(nil))
	assert.Equal(t, "update Y", r.frame(nil))
	assert.Equal(t, "failure: failed, and sits out while the others have their turn", r.why("X"))
	assert.Equal(t, retry, r.frame(nil))
}

func TestAChooserWithLongFramesComesToEveryOption(t *testing.T) {
	ch, got := chooser(t, utility.Reasoner(bare("X"), bare("Y"), bare("Z"))), ""
	for range 6 {
		choice, err := ch.Update(nil, time.Minute)
		require.NoError(t, err)
		require.NoError(t, ch.Finish(brain.Failure))
		got += choice.Name
	}
	assert.Equal(t, "XXYZX", got)
}

func TestUnderFinishesAFailedTargetWaitsForTheNextOption(t *testing.T) {
	var r rig
	r.start(t, facts{"a": 1, "Y": 0.5},
		utility.Reasoner(enemies("a").Option("X", r.shoot("a"), threat), r.option("Y", "RRRRS")).RetryAfter(2*tick).Finishes())
	assert.Equal(t, "RRRRS", r.Steps(5))
	assert.NotContains(t, r.calls(), "abort")
}

// Each kind of option leaves another kind of state, and is better than the next.
func TestAPatchGivesNoOptionTheStateOfAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var r rig
		all := map[string]*option{
			"failed":  utility.NewOption("failed", r.log.Leaf("failed", "F")).Rank(4),
			"targets": items(func(*context) []int { return upTo(12) }).Option("targets", r.log.Leaf("targets", "F")).Rank(3),
			"cooling": utility.NewOption("cooling", r.log.Leaf("cooling", "S")).Rank(2),
			"running": utility.NewOption("running", r.log.Leaf("running", "R")).Rank(1),
			"new":     utility.NewOption("new", r.log.Leaf("new", "F")).Rank(9),
			"newer":   items(func(*context) []int { return upTo(12) }).Option("newer", r.log.Leaf("newer", "F")).Rank(8),
		}
		all["cooling"].Cooldown(time.Hour)
		define := func(names []string) *brain.Brain[agent] {
			options := []*option{utility.NewOption("idle", idle)}
			for _, name := range names {
				options = append(options, all[name])
			}
			return newMind(t, utility.Reasoner(rapid.Permutation(options).Draw(t, "order")...))
		}
		mind := define([]string{"failed", "targets", "cooling", "running"})
		step(t, mind, tick)
		step(t, mind, tick)

		kept := slices.DeleteFunc([]string{"new", "newer", "failed", "targets", "cooling", "running"}, func(string) bool { return sometimes(t, "removed") })
		if patched := define(kept); rapid.Bool().Draw(t, "live") {
			_, err := mind.Reload(nil, patched.Definition())
			require.NoError(t, err)
		} else {
			save, err := mind.Save()
			require.NoError(t, err)
			_, err = patched.Migrate(save)
			require.NoError(t, err)
			mind = patched
		}
		r.log.Take()
		step(t, mind, tick)
		calls := r.log.Take()
		for _, name := range kept {
			starts := len(slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call != "start "+name }))
			want := map[string]int{"new": 1, "newer": 12}[name]
			if name == "running" && (kept[0] == "new" || kept[0] == "newer") {
				want = 1 // it was aborted for them
			}
			require.Equal(t, want, starts, "%s in %v", name, calls)
		}
		require.Equal(t, slices.Contains(kept, "running"), mind.Running("running"))
	})
}

func TestNestedTargetsAllHaveTheirTurnButNotInOneFrame(t *testing.T) {
	const n = 30
	list, tries := upTo(n), 0
	nested := failing(func(*context) { tries++ })
	var r *reasoning
	for range 3 {
		r = utility.Reasoner(items(func(*context) []int { return list }).Option("try", nested)).Finishes()
		nested = r
	}
	mind := newMind(t, r)
	for status := brain.Running; status == brain.Running; {
		before := tries
		status, _ = mind.Update(nil, tick)
		require.Less(t, tries-before, 256+n)
		require.Greater(t, tries, before)
	}
	assert.Equal(t, n*n*n, tries)
}

func TestEveryTargetHasItsTurnThoughTheReasonerKeepsEnding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, dt := rapid.IntRange(1, 20).Draw(t, "targets"), anyDT.Draw(t, "dt")+tick
		var tried []int
		try := brain.Task("try", &attempt{rapid.IntRange(1, 3).Draw(t, "updates"), func(c *context) brain.Status {
			tried = append(tried, item.Get(c))
			return brain.Failure
		}})
		loot := items(func(*context) []int { return upTo(n) }).Option("loot", try, nearest)
		mind := newMind(t, utility.Reasoner(loot.Cooldown(dt*time.Duration(rapid.IntRange(1, 6).Draw(t, "cooldown"))/2)).Finishes())
		for frame := 0; len(tried) < 2*n; frame++ {
			require.Less(t, frame, 20*n)
			if step(t, mind, dt); frame%5 == 0 {
				save, err := mind.Save()
				require.NoError(t, err)
				mind = mind.Definition().New(0)
				require.NoError(t, mind.Load(save))
			}
		}
		require.Equal(t, append(upTo(n), upTo(n)...), tried)
	})
}

func TestAReasonerThatWouldFailAtOnceLeavesALaterBranchAlone(t *testing.T) {
	for name, tc := range map[string]struct {
		fallback func(*rig) brain.Behaviour[agent]
		want     string
	}{
		"no fallback":           {nil, "update chase"},
		"a fallback that cools": {func(r *rig) brain.Behaviour[agent] { return bt.Cooldown(time.Hour, r.log.Leaf("taunt", "S")) }, "update chase"},
		"a fallback that fails": {
			func(r *rig) brain.Behaviour[agent] { return r.log.Leaf("taunt", "F") },
			"abort chase, start taunt, update taunt, end taunt, start chase, update chase",
		},
	} {
		var r rig
		fight := utility.Reasoner(
			utility.NewOption("jab", r.log.Leaf("jab", "S")).Cooldown(time.Hour),
			utility.NewOption("hook", bt.Cooldown(time.Hour, r.log.Leaf("hook", "S"))),
		).Finishes()
		if tc.fallback != nil {
			fight.Fallback(tc.fallback(&r))
		}
		sees := brain.If("sees", func(agent) bool { return true })
		def, err := brain.Compile(bt.ReactiveSelector(bt.Guard[agent](sees, fight), r.log.Leaf("chase", "R")))
		require.NoError(t, err)
		mind := def.New(1)
		for range 5 {
			r.log.Take()
			step(t, mind, tick)
		}
		assert.Equal(t, tc.want, r.calls(), name)
		step(t, mind, time.Hour)
		assert.Equal(t, "abort chase, start jab, update jab, end jab", r.calls(), name)
	}
}
