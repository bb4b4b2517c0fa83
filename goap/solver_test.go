package goap_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
)

func TestPlansThatOtherPlannersMiss(t *testing.T) {
	for _, c := range []struct {
		workload.Task
		want []string
	}{
		{workload.Task{Name: "two cheap steps beat one that meets more conditions", Goal: "a b c d", Cost: 2, Rules: []workload.Rule{
			rule("direct", "", "a b c d", 3), rule("prep", "", "ready", 1), rule("finish", "ready", "a b c d", 1),
		}}, []string{"prep", "finish"}},
		{workload.Task{Name: "the cheaper of two", Goal: "a", Cost: 2, Rules: []workload.Rule{
			rule("dear", "", "a", 5), rule("cheap", "", "a", 2),
		}}, []string{"cheap"}},
		{workload.Task{Name: "the first of two equals", Goal: "a", Cost: 2, Rules: []workload.Rule{
			rule("first", "", "a", 2), rule("second", "", "a", 2),
		}}, []string{"first"}},
		{workload.Task{Name: "an action twice", Goal: "coin bread", Cost: 3, Rules: []workload.Rule{
			rule("earn", "", "coin", 1), rule("buy", "coin", "bread !coin", 1),
		}}, []string{"earn", "buy", "earn"}},
	} {
		t.Run(c.Name, func(t *testing.T) {
			d, goal := workload.Describe[agent](c.Task)
			r := solve(t, d, goal)
			assert.Equal(t, c.want, r.Steps)
			assert.Equal(t, c.Cost, r.Cost)
		})
	}
}

func TestAnEndlessCounterNeverYieldsAPlan(t *testing.T) {
	d := goap.NewDomain[agent]()
	n, key := d.Int("n"), d.Bool("key")
	d.Action("up").Gives(n.Add(2))
	assert.Equal(t, goap.NoPlan, solve(t, d, d.Goal("odd", n.Is(7))).Outcome)

	d.Action("down").Gives(n.Add(-2))
	assert.Equal(t, goap.NoPlan, solve(t, d, d.Goal("locked", n.AtLeast(4), key.True())).Outcome)
	assert.Equal(t, goap.Result{Outcome: goap.OutOfBudget, Expanded: 500}, solve(t, d, d.Goal("odd", n.Is(7)).Budget(500)))
}

func TestLongPlansAndWideValues(t *testing.T) {
	d := goap.NewDomain[agent]()
	debt, gold := d.Int("debt"), d.Int("gold")
	d.Assume(debt.Set(-3), gold.Set(500))
	d.Action("pay").Needs(gold.Above(0)).Gives(debt.Add(1), gold.Add(-1))
	assert.Equal(t, goap.Satisfied, solve(t, d, d.Goal("as given", debt.Is(-3), gold.Is(500))).Outcome)
	assert.Len(t, solve(t, d, d.Goal("far", debt.Is(117), gold.Is(380))).Steps, 120)
}

func TestEachComparison(t *testing.T) {
	d := goap.NewDomain[agent]()
	n, e := d.Int("n"), d.Enum("e", "a", "b", "c")
	for want, cond := range map[string]goap.Condition{
		"-+-": n.Is(1), "+-+": n.IsNot(1), "+--": n.Below(1), "++-": n.AtMost(1), "--+": n.Above(1), "-++": n.AtLeast(1),
		"---": n.Is(9), "-+- ": e.Is("b"), "+-+ ": e.IsNot("b"),
	} {
		goal := d.Goal("g", cond)
		s := solver(t, d, goal)
		for x, value := range []string{"a", "b", "c"} {
			require.NoError(t, s.Set(n.Set(x), e.Set(value)))
			r, err := s.Plan(nil, goal)
			require.NoError(t, err)
			assert.Equal(t, want[x] == '+', r.Outcome == goap.Satisfied, "%q at %d", want, x)
		}
	}
}

func TestWithinTradesCostForExpansions(t *testing.T) {
	w := workload.Gripper()
	d, goal := workload.Describe[agent](w)
	exact, quick := solve(t, d, goal), solve(t, d, goal.Within(3))
	assert.Less(t, 4*quick.Expanded, exact.Expanded)
	assert.LessOrEqual(t, quick.Cost, 3*w.Cost)
}

type traveller struct {
	at    string
	coins int
	fit   bool
	toll  float64
	reads int
}

func (t traveller) agent() agent { return &Settler{fixture: fixture{traveller: t}} }

func travel() (*goap.Domain[agent], *goap.Goal[agent]) {
	d := goap.NewDomain[agent]()
	at := d.Enum("at", "home", "town").Sense(func(a agent) string { a.reads++; return a.at })
	coins := d.Int("coins").Sense(func(a agent) int { return a.coins })
	fit := d.Bool("fit").Sense(func(a agent) bool { return a.fit })
	d.Action("walk").Cost(5).Needs(fit.True()).Gives(at.Set("town"))
	d.Action("ride").CostFrom(func(a agent) float64 { a.reads++; return a.toll }).
		Needs(coins.AtLeast(1)).Gives(at.Set("town"), coins.Add(-1))
	return d, d.Goal("visit", at.Is("town"))
}

func TestSolverReadsEachAgent(t *testing.T) {
	d, goal := travel()
	s := solver(t, d, goal)
	for _, c := range []struct {
		traveller
		want string
		err  error
	}{
		{traveller{at: "town"}, "already satisfied []", nil},
		{traveller{at: "home"}, "no plan []", nil},
		{traveller{at: "home", fit: true, coins: 1, toll: 4}, "found [ride]", nil},
		{traveller{at: "home", fit: true, coins: 1, toll: 6}, "found [walk]", nil},
		{traveller{at: "home", coins: 1, toll: math.Inf(1)}, "no plan []", nil},
		{traveller{at: "home", toll: -1}, "invalid []", goap.ErrCost},
		{traveller{at: "home", toll: math.NaN()}, "invalid []", goap.ErrCost},
		{traveller{at: "moon"}, "invalid []", goap.ErrUnknownFact},
		{traveller{at: "home", coins: 1}, "found [ride]", nil},
	} {
		r, err := s.Plan(c.agent(), goal)
		require.ErrorIs(t, err, c.err)
		assert.Equal(t, c.want, fmt.Sprint(r.Outcome, r.Steps))
	}
	a := traveller{at: "home", fit: true}.agent()
	assert.Zero(t, testing.AllocsPerRun(10, func() { a.toll++; _, _ = s.Plan(a, goal) }))
}

func TestBeginFreezesTheWorld(t *testing.T) {
	d, goal := travel()
	s, a := solver(t, d, goal), traveller{at: "home", coins: 1, fit: true}.agent()
	require.NoError(t, s.Begin(a, goal))
	a.traveller = traveller{at: "town", toll: 9}
	r, err := s.Continue(0)
	require.NoError(t, err)
	assert.Equal(t, goap.Searching, r.Outcome)
	r, err = s.Continue(1)
	require.NoError(t, err)
	assert.Equal(t, []string{"ride"}, r.Steps)
	assert.Zero(t, a.reads)
}

func TestSolverMisuse(t *testing.T) {
	d, goal := travel()
	n, sensed := d.Int("n"), d.Bool("sensed").Sense(func(agent) bool { return true })
	one := d.Goal("one", n.Is(1))
	s := solver(t, d, one)
	_, err := s.Continue(1)
	require.ErrorContains(t, err, "call Begin first")
	_, err = s.Plan(traveller{}.agent(), goal)
	require.ErrorContains(t, err, "pass it to NewSolver")

	require.NoError(t, s.Set(n.Add(1)))
	require.ErrorContains(t, s.Set(n.Set(5), sensed.Set()), `fact "sensed" has a sensor`)
	require.ErrorIs(t, s.Set(n.Add(math.MaxInt)), goap.ErrOverflow)
	require.ErrorIs(t, s.Set(d.Bool("late").Set()), goap.ErrUnknownFact)
	r, err := s.Plan(traveller{at: "home"}.agent(), one)
	require.NoError(t, err)
	assert.Equal(t, goap.Satisfied, r.Outcome, "a refused Set changes nothing")

	r, err = s.Fork().Plan(traveller{at: "home"}.agent(), one)
	require.NoError(t, err)
	assert.Equal(t, goap.NoPlan, r.Outcome, "a fork starts from the domain's facts")
}

func TestOverflowNamesTheActionAndTheFact(t *testing.T) {
	d := goap.NewDomain[agent]()
	gold, done := d.Int("gold"), d.Bool("done")
	d.Assume(gold.Set(math.MaxInt))
	d.Action("loot").Gives(gold.Add(1), done.Set())
	goal := d.Goal("finish", done.True())
	_, err := solver(t, d, goal).Plan(nil, goal)
	require.ErrorIs(t, err, goap.ErrOverflow)
	assert.ErrorContains(t, err, `action "loot": counter overflow: "gold"`)
}

// randomWorkload draws from a seed, since rapid's own leaning to small values
// gives few plans of any length.
func randomWorkload(t *rapid.T) workload.Task {
	seed := rapid.Uint64().Draw(t, "seed")
	n := func(below int) int {
		seed = seed*6364136223846793005 + 1442695040888963407
		return int(seed>>33) % below
	}
	some := func(count int) (list string) {
		for i, f := 0, n(8); i < count; i, f = i+1, (f+1+n(2))%8 {
			list += fmt.Sprint([]string{" ", " ", " !"}[n(3)], f)
		}
		return list
	}
	w := workload.Task{Name: "random", Start: some(2), Goal: some(1 + n(4))}
	for range 4 + n(16) {
		w.Add(some(n(3)), some(1+n(3)), n(6))
	}
	return w
}

// masks returns the facts of a random workload's list that are on, and off.
func masks(list string) (on, off int) {
	bit := func(name string) int { return 1 << (name[0] - '0') }
	workload.Literals(list, bit, func(b int) int { on |= b; return 0 }, func(b int) int { off |= b; return 0 })
	return on, off
}

func holds(list string, state int) bool {
	on, off := masks(list)
	return state&on == on && state&off == 0
}

func apply(r workload.Rule, state int) int {
	on, off := masks(r.Gives)
	return state&^off | on
}

// dijkstra returns the least cost of a plan for a random workload, or -1.
func dijkstra(w workload.Task) float64 {
	start, _ := masks(w.Start)
	open, closed := map[int]float64{start: 0}, map[int]bool{}
	for len(open) > 0 {
		state, least := 0, math.Inf(1)
		for s, cost := range open {
			if cost < least {
				state, least = s, cost
			}
		}
		if holds(w.Goal, state) {
			return least
		}
		delete(open, state)
		closed[state] = true
		for _, r := range w.Rules {
			next := apply(r, state)
			if old, ok := open[next]; holds(r.Needs, state) && !closed[next] && (!ok || least+r.Cost < old) {
				open[next] = least + r.Cost
			}
		}
	}
	return -1
}

func TestPlansAreValidAndCostWhatDijkstrasDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := randomWorkload(t)
		d, goal := workload.Describe[agent](w)
		within := rapid.SampledFrom([]float64{1, 1, 2}).Draw(t, "within")
		r, want := solve(t, d, goal.Within(within)), dijkstra(w)
		require.Equal(t, want < 0, r.Outcome == goap.NoPlan)
		if want < 0 {
			return
		}
		state, _ := masks(w.Start)
		cost := 0.0
		for _, step := range r.Steps {
			rule := w.Rules[slices.IndexFunc(w.Rules, func(r workload.Rule) bool { return r.Name == step })]
			require.True(t, holds(rule.Needs, state))
			state, cost = apply(rule, state), cost+rule.Cost
		}
		require.True(t, holds(w.Goal, state))
		require.Equal(t, cost, r.Cost)
		require.LessOrEqual(t, cost, within*want)
	})
}

func TestASlicedSearchEndsAsAWholeOneDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, goal := workload.Describe[agent](randomWorkload(t))
		goal.Budget(rapid.IntRange(1, 40).Draw(t, "budget"))
		s, slice := solver(t, d, goal), rapid.IntRange(1, 4).Draw(t, "slice")
		require.NoError(t, s.Begin(nil, goal))
		r := goap.Result{Outcome: goap.Searching}
		for calls := 0; r.Outcome == goap.Searching; calls++ {
			require.Equal(t, calls*slice, r.Expanded)
			r, _ = s.Continue(slice)
		}
		require.Equal(t, solve(t, d, goal), r)
	})
}
