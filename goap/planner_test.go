package goap_test

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/test/workload"
)

// A world is the value of each sensed fact, cost and score.
type world map[string]float64

type ctx = *brain.Context[agent]

// A rig describes a planner in a few words. Facts that begin with a capital are
// sensed, and the others kept.
type rig struct {
	*goap.Domain[agent]
	*braintest.Stepper[agent]
	t     *testing.T
	w     world
	log   braintest.Log[agent]
	facts map[string]*goap.Bool[agent]
}

func newRig(t *testing.T) *rig {
	return &rig{Domain: goap.NewDomain[agent](), t: t, w: world{}, facts: map[string]*goap.Bool[agent]{}}
}

func (r *rig) fact(name string) *goap.Bool[agent] {
	if r.facts[name] == nil {
		r.facts[name] = r.Bool(name)
		if name[0] <= 'Z' {
			r.facts[name].Sense(func(a agent) bool { return a.world[name] != 0 })
		}
	}
	return r.facts[name]
}

func (r *rig) conds(list string) []goap.Condition {
	return workload.Literals(list, r.fact, (*goap.Bool[agent]).True, (*goap.Bool[agent]).False)
}

func (r *rig) action(name, needs, gives, script string) *goap.Action[agent] {
	return r.Action(name).Needs(r.conds(needs)...).
		Gives(workload.Literals(gives, r.fact, (*goap.Bool[agent]).Set, (*goap.Bool[agent]).Clear)...).
		Runs(r.log.Leaf(name, script))
}

func (r *rig) goal(name, wants string) *goap.Goal[agent] { return r.Goal(name, r.conds(wants)...) }

func (r *rig) start(root brain.Behaviour[agent]) {
	r.Stepper = braintest.New(r.t, &Settler{fixture: fixture{world: r.w}}, root)
}

// expect runs a frame for each list of calls.
func (r *rig) expect(frames ...string) {
	r.t.Helper()
	var got []string
	for range frames {
		assert.Equal(r.t, brain.Running, r.Step())
		got = append(got, r.calls())
	}
	assert.Equal(r.t, frames, got)
}

func (r *rig) calls() string { return strings.Join(r.log.Take(), ", ") }

// whole, and begins, are the calls of a leaf's first frame, if it is or is not its last.
func whole(name string) string  { return begins(name) + ", end " + name }
func begins(name string) string { return "start " + name + ", update " + name }

func reading(name string) func(agent) float64 { return func(a agent) float64 { return a.world[name] } }

func while(name string) brain.Condition[agent] {
	return brain.If(name, func(a agent) bool { return a.world[name] != 0 })
}

type hostFunc func(*brain.Builder[agent]) brain.Node[agent]

func (f hostFunc) Build(b *brain.Builder[agent]) brain.Node[agent] { return f(b) }

func TestAPlanRunsOneActionAFrame(t *testing.T) {
	r := newRig(t)
	r.action("shoot", "loaded", "dead", "S")
	r.action("load", "", "loaded", "RS")
	r.start(goap.Planner(r.Domain, r.goal("kill", "dead")))
	r.expect(begins("load"), "update load, end load", whole("shoot"))
	assert.True(t, r.Brain.Running("kill"))
	r.expect("", "")
	assert.False(t, r.Brain.Running("kill"))

	r.Stop()
	r.expect(whole("load")) // kept facts start afresh
}

func TestAPreconditionThatTurnsFalseAbortsAndPlansAgain(t *testing.T) {
	r := newRig(t)
	r.action("chase", "Visible", "near", "R")
	r.action("track", "", "near", "R").Cost(5)
	r.w["Visible"] = 1
	r.start(goap.Planner(r.Domain, r.goal("catch", "near")))
	r.expect(begins("chase"), "update chase")
	r.w["Visible"] = 0
	r.expect("abort chase, "+begins("track"), "update track")
	r.Stop()
	assert.Equal(t, "abort track", r.calls())
}

func TestALaterStepThatCannotRunEndsThePlanAtOnce(t *testing.T) {
	for _, cause := range []string{"Open", "path", "Alive"} {
		r := newRig(t)
		r.action("walk", "", "there", "R")
		r.action("enter", "there Open", "in", "R").If(while("path"))
		r.w["Open"], r.w["path"], r.w["Alive"] = 1, 1, 1
		r.start(goap.Planner(r.Domain, r.goal("home", "in Alive")))
		r.expect(begins("walk"))
		r.w[cause] = 0
		r.expect("abort walk", "")
		r.w[cause] = 1
		r.expect(begins("walk"))
	}
}

func TestCostsAreReadAgainBetweenSteps(t *testing.T) {
	r := newRig(t)
	r.action("walk", "", "there", "RS")
	r.action("enter", "there", "in", "R").CostFromContext(func(c ctx) float64 { return c.Agent.world["toll"] })
	r.action("climb", "there", "in", "R").Cost(5)
	r.start(goap.Planner(r.Domain, r.goal("home", "in")))
	r.expect(begins("walk"))
	r.w["toll"] = math.Inf(1)
	r.expect("update walk, end walk", begins("climb"))
}

func TestARunningActionMaySpendWhatItNeeded(t *testing.T) {
	r := newRig(t)
	ammo := r.Int("ammo").SenseContext(func(c ctx) int { return int(c.Agent.world["ammo"]) })
	hits := r.Int("hits")
	r.action("shoot", "", "", "RRSRRS").Needs(ammo.AtLeast(1)).Gives(ammo.Add(-1), hits.Add(1))
	r.w["ammo"] = 2
	r.start(goap.Planner(r.Domain, r.Goal("kill", hits.Is(2))))
	for range 2 {
		r.expect(begins("shoot"))
		r.w["ammo"]--
		r.expect("update shoot", "update shoot, end shoot")
	}
	r.expect("")
}

func TestAnEffectThatDoesNotComeAboutIsTriedAgain(t *testing.T) {
	r := newRig(t)
	r.action("strike", "", "Dead", "SSR")
	r.start(goap.Planner(r.Domain, r.goal("kill", "Dead")))
	r.expect(whole("strike"), whole("strike"), begins("strike"))
	r.w["Dead"] = 1
	r.expect("abort strike", "")
}

func TestANeedlessStepIsSkipped(t *testing.T) {
	r := newRig(t)
	r.action("walk", "", "there", "S")
	r.action("open", "there", "Open", "S")
	r.action("enter", "there Open", "in", "S")
	r.start(goap.Planner(r.Domain, r.goal("home", "in")))
	r.expect(whole("walk"))
	r.w["Open"] = 1
	r.expect(whole("enter"))
}

func TestAFailedActionIsAvoidedForAWhile(t *testing.T) {
	r := newRig(t)
	r.action("door", "", "In", "F").RetryAfter(300 * time.Millisecond)
	r.action("window", "", "In", "F").Cost(2).RetryAfter(math.MaxInt64)
	r.start(goap.Planner(r.Domain, r.goal("enter", "In")))
	r.expect(whole("door"), whole("window"), "", whole("door"))

	r.Stop()
	r.Delta = 0
	r.expect("", "", "")
	r.Delta = time.Hour
	r.expect(whole("door"), "", whole("door"))
}

func TestWaysThatAreSlowToFailDoNotHideAnother(t *testing.T) {
	r := newRig(t)
	r.action("door", "", "In", "F")
	r.action("window", "", "In", "F").Cost(2)
	r.action("tunnel", "", "In", "F").Cost(3)
	r.start(goap.Planner(r.Domain, r.goal("enter", "In")))
	r.Delta = time.Minute
	r.expect(whole("door"), whole("window"), whole("tunnel"), "", whole("door"), whole("window"))
}

func TestAFailedActionIsBackOnceAnotherWayHasComeToNothing(t *testing.T) {
	r := newRig(t)
	r.action("shoot", "", "Dead", "F")
	r.action("punch", "", "Dead", "S").Cost(2)
	r.start(goap.Planner(r.Domain, r.goal("kill", "Dead")))
	r.Delta = time.Minute
	r.expect(whole("shoot"), whole("punch"), whole("shoot"))
}

func TestGoalsCompete(t *testing.T) {
	r := newRig(t)
	r.action("eat", "", "Fed", "R")
	r.action("sleep", "", "Rested", "R")
	r.action("run", "Way", "Safe", "R")
	r.start(goap.Planner(r.Domain,
		r.goal("food", "Fed").ScoreFrom(reading("hunger")),
		r.goal("rest", "Rested").ScoreFromContext(func(c ctx) float64 { return c.Agent.world["fatigue"] }),
		r.goal("safety", "Safe").Priority(1).If(while("danger")).ScoreFrom(func(agent) float64 { return 0.001 }),
	).Margin(0.1))
	r.expect("")
	r.w["hunger"], r.w["fatigue"] = 0.5, 0.5
	r.expect(begins("eat"))
	r.w["fatigue"] = 0.59
	r.expect("update eat")
	r.w["fatigue"] = 0.61
	r.expect("abort eat, " + begins("sleep"))
	r.w["danger"] = 1
	r.expect("update sleep") // a better goal with no plan interrupts nothing
	r.w["Way"] = 1
	r.expect("abort sleep, " + begins("run"))
	r.w["danger"] = 0
	r.expect("abort run, " + begins("sleep"))
}

func TestOnceFinishes(t *testing.T) {
	r := newRig(t)
	r.action("load", "Ammo", "loaded", "SF")
	r.start(goap.Planner(r.Domain, r.goal("ready", "loaded").If(while("war")), r.goal("calm", "Calm").If(while("peace"))).Finishes())
	assert.Equal(t, "F", r.Steps(1), "nothing is wanted")
	r.w["peace"], r.w["Calm"] = 1, 1
	assert.Equal(t, "S", r.Steps(1), "all that is wanted is met")
	r.w["war"] = 1
	assert.Equal(t, "FF", r.Steps(2), "there is no plan")
	r.w["Ammo"] = 1
	assert.Equal(t, "RSRF", r.Steps(4))
}

func TestFallbackRunsWhileThereIsNoPlan(t *testing.T) {
	r := newRig(t)
	r.action("load", "Ammo", "loaded", "S")
	r.start(goap.Planner(r.Domain, r.goal("ready", "loaded")).Fallback(r.log.Leaf("idle", "FR")))
	r.expect(whole("idle"), begins("idle"), "update idle")
	r.w["Ammo"] = 1
	r.expect("abort idle, "+whole("load"), begins("idle"))
}

func TestAWindowHoldsEveryChangeOfPlan(t *testing.T) {
	for cause, next := range map[string]string{"danger": begins("run"), "Dead": "", "Gone": ""} {
		for _, passes := range []bool{false, true} {
			t.Run(fmt.Sprint(cause, passes), func(t *testing.T) {
				r := newRig(t)
				r.action("swing", "!Gone", "hit", "").Runs(brain.Commit(r.log.Leaf("swing", "RRS")))
				r.action("finish", "hit !Gone", "Dead", "R")
				r.action("run", "", "Safe", "R")
				r.start(goap.Planner(r.Domain, r.goal("safety", "Safe").If(while("danger")), r.goal("kill", "Dead")))
				r.expect(begins("swing"))
				r.w[cause] = 1
				r.expect("update swing", "update swing, end swing")
				want := next
				if passes {
					r.w[cause], want = 0, begins("finish")
				}
				r.expect(want)
			})
		}
	}
}

func TestOnceWaitsForAWindowInItsFallback(t *testing.T) {
	r := newRig(t)
	r.action("a", "", "a", "S")
	r.action("b", "a", "b", "S")
	r.action("c", "b", "c !a", "S").If(brain.Not(while("never")))
	r.action("d", "c a Key", "d", "S")
	r.w["Key"] = 1
	r.start(goap.Planner(r.Domain, r.goal("g", "d").If(brain.Not(while("bored")))).
		Finishes().Slice(1).Fallback(brain.Commit(r.log.Leaf("think", "RRS"))))
	r.expect(begins("think"))
	r.w["bored"] = 1
	r.expect("update think", "update think, end think")
	assert.Equal(t, brain.Failure, r.Step())
}

func TestAHoldFromAboveKeepsThePlannerFromStartingAnything(t *testing.T) {
	r := newRig(t)
	r.action("eat", "", "fed", "RRS")
	r.action("run", "", "Safe", "R")
	planner := goap.Planner(r.Domain, r.goal("safety", "Safe").If(while("danger")), r.goal("food", "fed"))
	both := hostFunc(func(b *brain.Builder[agent]) brain.Node[agent] {
		window, planner := b.Add(brain.Commit(brain.Action("window", func(ctx) brain.Status { return brain.Running }))), b.Add(planner)
		return brain.Node[agent]{Update: func(c ctx) brain.Status { c.Run(window); return c.Run(planner) }}
	})
	r.start(hostFunc(func(b *brain.Builder[agent]) brain.Node[agent] {
		child := b.Add(both)
		return brain.Node[agent]{Update: func(c ctx) brain.Status {
			if c.Agent.world["hold"] != 0 {
				c.Hold(child)
			}
			return c.Run(child)
		}}
	}))
	r.expect(begins("eat"))
	r.w["hold"], r.w["danger"] = 1, 1
	r.expect("update eat", "update eat, end eat", "")
	r.w["hold"] = 0
	r.expect(begins("run"))
}

func TestSuspensionFreezesThePlan(t *testing.T) {
	r := newRig(t)
	r.action("chase", "!Hidden", "near", "R")
	r.start(goap.Planner(r.Domain, r.goal("catch", "near")))
	r.expect(begins("chase"))
	require.NoError(t, r.Brain.Suspend(r.Agent))
	r.w["Hidden"] = 1
	r.expect("suspend chase", "")
	r.w["Hidden"] = 0
	require.NoError(t, r.Brain.Resume(r.Agent))
	r.expect("resume chase, update chase")
}

func TestPlannersNest(t *testing.T) {
	inner, r := newRig(t), newRig(t)
	inner.action("fetch", "", "axe", "").Runs(r.log.Leaf("fetch", "S"))
	inner.action("chop", "axe", "wood", "").Runs(r.log.Leaf("chop", "R"))
	r.action("get wood", "", "wood", "").Runs(goap.Planner(inner.Domain, inner.goal("wood", "wood")).Finishes())
	r.start(goap.Planner(r.Domain, r.goal("warmth", "wood").If(brain.Not(while("summer")))))
	r.expect(whole("fetch"), begins("chop"))
	r.w["summer"] = 1
	r.expect("abort chop")
}

// ladder adds a chain of n actions from a0, and returns the fact at its top. A search
// for it expands n states.
func (r *rig) ladder(n int, needs string) string {
	for i := range n {
		rung := fmt.Sprint("a", i)
		r.action(rung, needs, rung, "R")
		needs = rung
	}
	return needs
}

func TestASlicedSearchLeavesTheOldPlanRunning(t *testing.T) {
	r := newRig(t)
	r.action("eat", "", "fed", "R")
	r.start(goap.Planner(r.Domain, r.goal("top", r.ladder(7, "")).If(while("keen")), r.goal("food", "fed")).Slice(2))
	r.expect(begins("eat"))
	r.w["keen"] = 1
	r.expect("update eat", "update eat")
	r.w["keen"] = 0
	r.expect("update eat") // the search is dropped
	r.w["keen"] = 1
	r.expect("update eat", "update eat", "update eat", "abort eat, "+begins("a0"))
}

func TestAPlanThatIsOutOfDateDoesNotRun(t *testing.T) {
	r := newRig(t)
	top := r.ladder(5, "Fine")
	r.action("lift", "!Fine", top, "R")
	r.w["Fine"] = 1
	r.start(goap.Planner(r.Domain, r.goal("top", top)).Slice(2))
	r.expect("")
	r.w["Fine"] = 0
	r.expect("", begins("lift"))
}

func TestAGoalThatKeepsFailingDoesNotStarveTheRest(t *testing.T) {
	r := newRig(t)
	n := r.Int("n").Sense(func(a agent) int { a.world["n"] += 2; return int(a.world["n"]) })
	r.action("up", "", "", "R").Gives(n.Add(2))
	r.action("down", "", "", "R").Gives(n.Add(-2))
	r.start(goap.Planner(r.Domain, r.Goal("odd", n.Is(1)).Budget(2), r.goal("top", r.ladder(3, ""))).Slice(1))
	r.expect("", "", "", "", begins("a0"))
}

func TestAGoalWithNoPlanIsSearchedForOnlyWhenItMightHaveOne(t *testing.T) {
	r := newRig(t)
	far := r.Int("distance").Sense(func(a agent) int { return int(a.world["distance"]) })
	r.action("jump", "a", "across !a", "R").Needs(far.Below(10))
	r.action("brace", "!across", "a", "R")
	r.fact("Rain")
	r.start(goap.Planner(r.Domain, r.goal("cross", "across a")).Finishes())
	spent := func() int {
		lane := &run.Lane{Left: 100}
		run.OfBrain(r.Brain).Lane = lane
		assert.Equal(t, brain.Failure, r.Step())
		return 100 - lane.Left
	}
	assert.Positive(t, spent())
	r.w["Rain"], r.w["distance"] = 1, 9
	assert.Zero(t, spent())
	r.w["distance"] = 10
	assert.Positive(t, spent())
}

func TestACrowdsAllowanceLimitsTheSearch(t *testing.T) {
	r := newRig(t)
	r.start(goap.Planner(r.Domain, r.goal("top", r.ladder(7, ""))).Slice(3))
	for _, c := range []struct {
		allowance int
		after     run.Lane
		calls     string
	}{
		{0, run.Lane{Starved: true}, ""}, {2, run.Lane{Starved: true}, ""}, {9, run.Lane{Left: 6}, ""}, {2, run.Lane{}, begins("a0")},
	} {
		lane := &run.Lane{Left: c.allowance}
		run.OfBrain(r.Brain).Lane = lane
		r.expect(c.calls)
		assert.Equal(t, c.after, *lane)
	}
}

func TestFaultsAreNamedAndLeaveTheBrainUsable(t *testing.T) {
	r := newRig(t)
	r.Enum("mood", "calm").SenseContext(func(c ctx) string { return []string{"calm", "odd"}[int(c.Agent.world["mood"])] })
	gold := r.Int("gold").Sense(func(a agent) int { return math.MaxInt * int(a.world["gold"]) })
	r.action("loot", "", "Rich", "S").CostFrom(reading("cost")).Gives(gold.Add(1))
	r.w["score"] = 1
	r.start(goap.Planner(r.Domain, r.goal("wealth", "Rich").ScoreFrom(reading("score"))))
	for _, c := range []struct {
		name  string
		value float64
		is    error
		text  string
	}{
		{"cost", -1, goap.ErrCost, "loot: bad cost: it costs -1"},
		{"score", math.NaN(), goap.ErrScore, "wealth: bad score: it is NaN"},
		{"mood", 1, goap.ErrUnknownFact, `"mood" has no value "odd"`},
		{"gold", 1, goap.ErrOverflow, `action "loot": counter overflow: "gold"`},
	} {
		old := r.w[c.name]
		r.w[c.name] = c.value
		_, err := r.Brain.Update(r.Agent, time.Second)
		require.ErrorIs(t, err, c.is)
		require.ErrorContains(t, err, c.text)
		assert.Empty(t, r.calls())
		r.w[c.name] = old
		r.expect(whole("loot"))
	}
}

func TestAGoalCanBeSwitchedOff(t *testing.T) {
	r := newRig(t)
	r.action("eat", "", "fed", "R")
	r.action("sleep", "", "rested", "R")
	r.start(goap.Planner(r.Domain, r.goal("food", "fed"), r.goal("rest", "rested")))
	r.expect(begins("eat"))
	food := r.Brain.Definition().Outline().Nodes[0].Children[2]
	require.NoError(t, r.Brain.Override(brain.Overrides{Results: map[int]brain.Status{food: brain.Failure}}))
	r.expect("abort eat, "+begins("sleep"), "update sleep")
	require.NoError(t, r.Brain.Override(brain.Overrides{}))
	r.expect("abort sleep, " + begins("eat"))
}

// busyDefinition plans, fails, is stuck and changes goal, over and over.
func busyDefinition(t *testing.T, slice int) *brain.Definition[agent] {
	d := goap.NewDomain[agent]()
	never := d.Bool("never").SenseContext(func(*brain.Context[agent]) bool { return false })
	phase := d.Int("phase").SenseContext(func(c *brain.Context[agent]) int { return int(c.Frame() / 8 % 3) })
	at, n := d.Enum("at", "here", "there"), d.Int("n")
	act := func(name string, k int) *goap.Action[agent] {
		return d.Action(name).RetryAfter(2 * time.Second).Runs(brain.Action(name, func(c *brain.Context[agent]) brain.Status {
			c.Agent.sum = c.Agent.sum*31 + k
			return []brain.Status{brain.Success, brain.Running, brain.Success, brain.Success, brain.Failure}[c.Frame()%5]
		}))
	}
	act("go", 1).Gives(at.Set("there")).CostFromContext(func(c *brain.Context[agent]) float64 { return float64(c.Frame() % 3) })
	act("dig", 2).Needs(at.Is("there"), n.Below(3)).Gives(n.Add(1))
	act("sell", 3).Needs(n.Is(3)).Gives(n.Set(0), at.Set("here"), never.Set())
	def, err := brain.Compile(goap.Planner(d, d.Goal("rare", never.True(), phase.Is(2)), d.Goal("trade", never.True())).Slice(slice))
	require.NoError(t, err)
	return def
}

func TestFramesAndReplansAllocateNothing(t *testing.T) {
	for _, slice := range []int{2, math.MaxInt} {
		mind, acc := busyDefinition(t, slice).New(1), Settler{}
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			for range 500 {
				_, _ = mind.Update(&acc, time.Second)
			}
			_ = mind.Stop(&acc)
		}))
		assert.NotZero(t, acc.sum)
	}
}

func TestGoroutinesShareADefinition(t *testing.T) {
	def := busyDefinition(t, 2)
	var wg sync.WaitGroup
	sums := make([]Settler, 4)
	for i := range sums {
		wg.Add(1)
		go func() {
			defer wg.Done()
			mind := def.New(1)
			for range 500 {
				_, err := mind.Update(&sums[i], time.Second)
				assert.NoError(t, err)
			}
		}()
	}
	wg.Wait()
	assert.Equal(t, []Settler{sums[0], sums[0], sums[0], sums[0]}, sums)
}
