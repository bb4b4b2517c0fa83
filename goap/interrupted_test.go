package goap_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/run"
)

func logged(name string) brain.Behaviour[agent] {
	return brain.Do(name, func(c ctx) { c.Agent.calls = append(c.Agent.calls, name) })
}

// job adds a chain of n actions, and returns a goal that is never met, whose search
// expands n states.
func job(d *goap.Domain[agent], name string, n int, needs ...goap.Condition) *goap.Goal[agent] {
	for i := range n {
		done := d.Bool(fmt.Sprint(name, i)).Sense(func(agent) bool { return false })
		d.Action(fmt.Sprint(name, i)).Needs(needs...).Gives(done.Set()).Runs(logged(name))
		needs = []goap.Condition{done.True()}
	}
	return d.Goal(name, needs...)
}

// hopeless returns a goal whose searches use up their budget. If it is restless,
// its facts change in every frame.
func hopeless(d *goap.Domain[agent], budget int, restless bool) *goap.Goal[agent] {
	n := d.Int("n").SenseContext(func(c ctx) int {
		if restless {
			return 2 * int(c.Frame())
		}
		return 0
	})
	d.Action("up").Gives(n.Add(2)).Runs(logged("up"))
	d.Action("down").Gives(n.Add(-2)).Runs(logged("down"))
	return d.Goal("odd", n.Is(1)).Budget(budget)
}

// flicker holds in some frames of each period, and not in others.
func flicker(t *rapid.T, name string) func(ctx) bool {
	period := rapid.Int64Range(2, 12).Draw(t, name+"'s period")
	on, phase := rapid.Int64Range(1, period-1).Draw(t, name+"'s frames"), rapid.Int64Range(0, period).Draw(t, name+"'s phase")
	return func(c ctx) bool { return (c.Frame()+phase)%period < on }
}

// flickering returns a planner whose searches for "work" something keeps interrupting.
func flickering(t *rapid.T) *mine {
	d, n := goap.NewDomain[agent](), rapid.IntRange(2, 15).Draw(t, "steps")
	var goals []*goap.Goal[agent]
	cause := rapid.IntRange(0, 4).Draw(t, "cause")
	switch cause {
	case 0:
		better := hopeless(d, rapid.SampledFrom([]int{3, 20, 100_000}).Draw(t, "budget"), rapid.Bool().Draw(t, "restless"))
		goals = append(goals, better.If(brain.IfContext("seen", flicker(t, "a better goal"))), job(d, "work", n))
	case 1:
		goals = append(goals, job(d, "work", n).If(brain.IfContext("keen", flicker(t, "the goal"))))
	case 2:
		keen := flicker(t, "a score")
		goals = append(goals, job(d, "play", 20), job(d, "work", n).ScoreFromContext(func(c ctx) float64 {
			return map[bool]float64{true: 2, false: 0.5}[keen(c)]
		}))
	case 3:
		goals = append(goals, job(d, "work", n, d.Bool("open").SenseContext(flicker(t, "a fact")).True()))
	default:
		goals = append(goals, job(d, "work", n))
	}
	var root brain.Behaviour[agent] = goap.Planner(d, goals...).Slice(rapid.IntRange(1, 3).Draw(t, "slice"))
	if cause == 4 {
		root = bt.ReactiveSelector(bt.Guard(brain.IfContext("danger", flicker(t, "the host")), logged("dodge")), root)
	}
	def, err := brain.Compile(root)
	require.NoError(t, err)
	return &mine{Definition: def}
}

func TestNoFlickerKeepsASlicedPlannerFromActing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := flickering(t)
		mind := m.New(1)
		for range 2 {
			require.Contains(t, m.play(t, mind, 300), "work")
		}
	})
}

func TestAnActionOfASparePlanThatFailsIsTriedAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := goap.NewDomain[agent]()
		near, in := d.Bool("near"), d.Bool("in")
		d.Action("walk").If(brain.IfContext("open", flicker(t, "a condition"))).Gives(near.Set()).Runs(bt.Fail(logged("walk")))
		d.Action("enter").Needs(near.True()).Gives(in.Set()).Runs(logged("enter"))
		def, err := brain.Compile[agent](goap.Planner(d, d.Goal("home", in.True())).Slice(1))
		require.NoError(t, err)
		m := &mine{Definition: def}
		mind := m.New(1)
		for range 3 {
			require.Contains(t, m.play(t, mind, 60), "walk")
		}
	})
}

func TestAPlanThatAWindowHeldBackIsNotKeptAsASpare(t *testing.T) {
	r := newRig(t)
	r.action("swing", "", "Hit", "").Runs(brain.Commit(r.log.Leaf("swing", "RRRS")))
	r.action("crawl", "Gap", "Safe", "R").Cost(2)
	r.action("run", "Road", "Safe", "R")
	r.start(goap.Planner(r.Domain, r.goal("safety", "Safe"), r.goal("kill", "Hit")))
	r.expect(begins("swing"))
	r.w["Gap"] = 1
	r.expect("update swing")
	r.w["Gap"] = 0
	r.expect("update swing", "update swing, end swing")
	r.w["Gap"], r.w["Road"] = 1, 1
	r.expect(begins("run"))
}

func TestSearchesThatAreSetAsideAreState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := flickering(t)
		original, other := m.New(1), m.New(1)
		m.play(t, original, rapid.IntRange(1, 60).Draw(t, "frames"))
		m.play(t, other, rapid.IntRange(0, 60).Draw(t, "frames of the brain restored into"))
		transfer(t, other, original)
		require.Equal(t, m.play(t, original, 60), m.play(t, other, 60))
		want, err := original.Checksum()
		require.NoError(t, err)
		got, err := other.Checksum()
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func TestSettingSearchesAsideKeepsToTheAllowanceAndAllocatesNothing(t *testing.T) {
	d := goap.NewDomain[agent]()
	seen := brain.IfContext("seen", func(c ctx) bool { return c.Frame()%5 == 0 })
	def, err := brain.Compile[agent](goap.Planner(d, hopeless(d, 30, true).If(seen), job(d, "work", 12)))
	require.NoError(t, err)
	mind, a, lane, acts := def.New(1), &Settler{}, &run.Lane{}, 0
	run.OfBrain(mind).Lane = lane
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 1000 {
			lane.Left, a.calls = 1, a.calls[:0]
			if _, err := mind.Update(a, 0); err != nil || lane.Left < 0 {
				t.Fatal(err, lane.Left)
			}
			acts += len(a.calls)
		}
	}))
	assert.Greater(t, acts, 50)
}

func TestABetterGoalStillTakesThePlaceOfASearchAtOnce(t *testing.T) {
	r := newRig(t)
	r.action("run", "", "Safe", "S")
	r.start(goap.Planner(r.Domain, r.goal("safety", "Safe").If(while("danger")), r.goal("top", r.ladder(7, ""))).Slice(1))
	for range 3 {
		r.expect("", "")
		r.w["danger"] = 1
		r.expect(whole("run"))
		r.w["danger"] = 0
	}
	r.expect("", "", begins("a0")) // only the first search was lost
}

func TestPlannersInOneBrainShareItsAllowance(t *testing.T) {
	for _, nested := range []bool{false, true} {
		greedy, modest := goap.NewDomain[agent](), goap.NewDomain[agent]()
		first, second := goap.Planner(greedy, hopeless(greedy, 50, true)), goap.Planner(modest, job(modest, "work", 12))
		var root brain.Behaviour[agent] = bt.Parallel[agent](first, second)
		if nested {
			root = first.Fallback(second)
		}
		def, err := brain.Compile(root)
		require.NoError(t, err)
		mind, a, lane := def.New(1), &Settler{}, &run.Lane{}
		run.OfBrain(mind).Lane = lane
		for range 100 {
			lane.Left = 1
			_, err := mind.Update(a, 0)
			require.NoError(t, err)
			require.Zero(t, lane.Left)
		}
		assert.Contains(t, a.calls, "work")
	}
}

func TestTheBuffersOfEndedSearchesAreGivenBack(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	d := goap.NewDomain[agent]()
	def, err := brain.Compile[agent](goap.Planner(d, hopeless(d, 100_000, false)).Slice(30_000))
	require.NoError(t, err)
	before, m := heap(), &mine{Definition: def}
	minds := make([]*brain.Brain[agent], 8)
	for i := range minds {
		minds[i] = def.New(1)
		m.play(t, minds[i], 1)
	}
	require.Greater(t, heap()-before, int64(12<<20))
	for _, mind := range minds {
		require.NoError(t, mind.Stop(nil))
	}
	assert.Less(t, heap()-before, int64(5<<20))
	runtime.KeepAlive(minds)
}

func TestRunsInOneFrameShareItsSlice(t *testing.T) {
	d, runs := goap.NewDomain[agent](), 0
	n := d.Int("n").Sense(func(agent) int { runs++; return 2 * runs })
	d.Action("up").Gives(n.Add(2)).Runs(logged("up"))
	d.Action("down").Gives(n.Add(-2)).Runs(logged("down"))
	planner := goap.Planner(d, d.Goal("odd", n.Is(1)).Budget(3)).Slice(10).Finishes()
	def, err := brain.Compile(hostFunc(func(b *brain.Builder[agent]) brain.Node[agent] {
		child := b.Add(planner)
		return brain.Node[agent]{Update: func(c ctx) brain.Status {
			for i := 0; i < 50 && c.Run(child) == brain.Failure; {
				i++
			}
			return brain.Running
		}}
	}))
	require.NoError(t, err)
	mind, lane := def.New(1), &run.Lane{}
	run.OfBrain(mind).Lane = lane
	for range 3 {
		lane.Left = 1000
		(&mine{}).play(t, mind, 1)
		assert.Equal(t, 990, lane.Left)
	}
}

// errand returns a planner that finishes, under a guard. Its searches take some frames,
// and find a plan only if the road is open.
func (r *rig) errand(steps int) brain.Behaviour[agent] {
	n, road := r.Int("n"), r.Bool("road").Sense(func(a agent) bool { return a.world["road"] > 0 })
	r.Action("pack").Needs(n.Below(steps)).Gives(n.Add(2)).Runs(r.log.Leaf("pack", "R"))
	r.Action("drive").Needs(road.True(), n.Is(steps)).Gives(n.Add(1)).Runs(r.log.Leaf("drive", "R"))
	planner := goap.Planner(r.Domain, r.Goal("deliver", n.Is(steps+1))).Slice(1).Finishes()
	return bt.Guard[agent](while("calm"), planner)
}

// abortTwice leaves the search of an errand set aside.
func (r *rig) abortTwice() {
	for range 2 {
		r.w["calm"] = 1
		require.Equal(r.t, "RR", r.Steps(2))
		r.w["calm"] = 0
		require.Equal(r.t, "F", r.Steps(1))
	}
	r.w["calm"] = 1
}

func TestNoPlanFromTheFactsOfAnEarlierRunIsNoFailure(t *testing.T) {
	for road, want := range []string{"F", "R"} {
		r := newRig(t)
		r.start(r.errand(10))
		r.abortTwice()
		r.w["road"] = float64(road)
		results := r.Steps(15)
		assert.Equal(t, want == "F", strings.Contains(results, "F"), results)
		assert.Equal(t, want == "R", r.Brain.Running("pack"))
	}
}

func TestTheSearchOfAnEarlierRunGoesOnUnlessItIsOldOrPatched(t *testing.T) {
	for between, want := range map[string]int{"nothing": 4, "a reload": 4, "a long time": 6, "a patch": 7} {
		r := newRig(t)
		r.w["road"] = 1
		r.start(r.errand(10))
		r.abortTwice()
		switch between {
		case "a long time":
			r.w["calm"] = 0
			r.Steps(601)
			r.w["calm"] = 1
		case "a reload", "a patch":
			r.forget()
			r.reload(r.errand(map[string]int{"a reload": 10, "a patch": 12}[between]))
		}
		frames := 0
		for ; !r.Brain.Running("pack") && frames < 20; frames++ {
			r.Steps(1)
		}
		assert.Equal(t, want, frames, between)
	}
}

func TestKeepingASearchThroughAbortsAllocatesNothing(t *testing.T) {
	d := goap.NewDomain[agent]()
	calm := brain.IfContext("calm", func(c ctx) bool { return c.Frame()%5 != 0 })
	def, err := brain.Compile(bt.Guard[agent](calm, goap.Planner(d, job(d, "work", 12)).Slice(1)))
	require.NoError(t, err)
	mind, a, acts := def.New(1), &Settler{}, 0
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 1000 {
			a.calls = a.calls[:0]
			_, _ = mind.Update(a, 0)
			acts += len(a.calls)
		}
	}))
	assert.Greater(t, acts, 50)
}
