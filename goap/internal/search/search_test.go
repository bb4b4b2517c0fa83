package search

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var exact = Limits{Budget: 100_000, Weight: 1}

func is(v int, x int64) Cond      { return Cond{Var: v, Lo: x, Hi: x} }
func atLeast(v int, x int64) Cond { return Cond{Var: v, Lo: x, Hi: math.MaxInt64} }
func atMost(v int, x int64) Cond  { return Cond{Var: v, Lo: math.MinInt64, Hi: x} }
func not(c Cond) Cond             { c.Not = !c.Not; return c }
func set(v int, x int64) Effect   { return Effect{Var: v, Value: x} }
func add(v int, x int64) Effect   { return Effect{Var: v, Value: x, Add: true} }

// A problem's costs are by action, and override the actions' own.
type problem struct {
	actions []Action
	goal    []Cond
	start   []int64
	costs   []float64
}

// randomProblem has a finite space of states, because an action that adds also
// needs the counter to be in bounds. It draws from a seed, since rapid's own
// leaning to small values gives few plans of any length.
func randomProblem(t *rapid.T) problem {
	seed := rapid.Uint64().Draw(t, "seed")
	n := func(below int) int {
		seed = seed*6364136223846793005 + 1442695040888963407
		return int(seed>>33) % below
	}
	vars, counters := 3+n(4), n(3)
	cond := func() Cond {
		v := n(vars)
		c := is(v, 1)
		if x := int64(n(7) - 3); v < counters {
			c = []Cond{is(v, x), atLeast(v, x), atMost(v, x)}[n(3)]
		} else if v == vars-1 {
			c = is(v, int64(n(3)))
		}
		c.Not = n(4) == 0
		return c
	}
	p := problem{start: make([]int64, vars)}
	for v := range counters {
		p.start[v] = int64(n(7) - 3)
	}
	for range 1 + n(3) {
		p.goal = append(p.goal, cond())
	}
	prices := []float64{0, 0.25, 1, 1, 2, 3, 8, 50, math.Inf(1)}
	for range []int{3, 8, 14, 20, 90}[n(5)] {
		a := Action{Cost: prices[n(8)]}
		for range n(4) {
			a.Pre = append(a.Pre, cond())
		}
		for v := range vars {
			switch d := int64(n(7) - 3); {
			case n(vars) > 1:
			case v >= counters:
				a.Effects = append(a.Effects, set(v, int64(n(2)+n(2)*(v/(vars-1)))))
			case n(4) == 0:
				a.Effects = append(a.Effects, set(v, d))
			case d > 0:
				a.Pre, a.Effects = append(a.Pre, atMost(v, 3)), append(a.Effects, add(v, d))
			default:
				a.Pre, a.Effects = append(a.Pre, atLeast(v, -3)), append(a.Effects, add(v, d))
			}
		}
		p.actions, p.costs = append(p.actions, a), append(p.costs, a.Cost)
	}
	if n(2) == 0 {
		for i := range p.costs {
			p.costs[i] = prices[n(9)]
		}
	}
	return p
}

// dijkstra returns the least cost of a plan or -1, and every state that it met.
func (p problem) dijkstra() (float64, [][]int64) {
	states, costs := [][]int64{p.start}, []float64{0}
	index := map[[8]int64]int{key(p.start): 0}
	for open := []int{0}; len(open) > 0; {
		best := 0
		for i, id := range open {
			if costs[id] < costs[open[best]] {
				best = i
			}
		}
		id := open[best]
		open = slices.Delete(open, best, best+1)
		if Unmet(p.goal, states[id]) < 0 {
			return costs[id], states
		}
		for i, a := range p.actions {
			if math.IsInf(p.costs[i], 1) || Unmet(a.Pre, states[id]) >= 0 {
				continue
			}
			next, cost := slices.Clone(states[id]), costs[id]+p.costs[i]
			a.Apply(next)
			if to, ok := index[key(next)]; ok {
				costs[to] = min(costs[to], cost)
			} else {
				index[key(next)] = len(states)
				open, states, costs = append(open, len(states)), append(states, next), append(costs, cost)
			}
		}
	}
	return -1, states
}

func key(state []int64) (k [8]int64) {
	copy(k[:], state)
	return k
}

func (p problem) begin(s *Search, task *Task, limits Limits) {
	var costs []float64
	if p.costs != nil {
		for _, a := range task.Actions() {
			costs = append(costs, p.costs[a])
		}
	}
	s.Begin(task, p.start, costs, limits)
}

func (p problem) solve(limits Limits) (*Search, Status) {
	s := &Search{}
	p.begin(s, Compile(p.actions, p.goal), limits)
	return s, s.Run(math.MaxInt)
}

func (p problem) replay(t require.TestingT, s *Search) {
	state, cost := slices.Clone(p.start), 0.0
	for _, a := range s.Plan() {
		require.Equal(t, -1, Unmet(p.actions[a].Pre, state))
		p.actions[a].Apply(state)
		cost += p.costs[a]
	}
	require.Equal(t, -1, Unmet(p.goal, state))
	require.Equal(t, cost, s.Cost())
}

// often checks a property against five problems for each of rapid's cases.
func often(t *testing.T, property func(*rapid.T, problem)) {
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			property(t, randomProblem(t))
		}
	})
}

func TestPlansCostWhatDijkstrasDo(t *testing.T) {
	var s Search // shared, so that one search's leavings meet the next
	seen := map[Status]int{}
	often(t, func(t *rapid.T, p problem) {
		want, _ := p.dijkstra()
		task := Compile(p.actions, p.goal)
		for _, weight := range []float64{1, 1.5, 4} {
			p.begin(&s, task, Limits{Budget: exact.Budget, Weight: weight})
			status := s.Run(math.MaxInt)
			seen[status]++
			if want < 0 {
				require.Equal(t, NoPlan, status)
				continue
			}
			p.replay(t, &s)
			require.Equal(t, Unmet(p.goal, p.start) < 0, status == Satisfied)
			require.LessOrEqual(t, s.Cost(), weight*want)
		}
	})
	assert.Len(t, seen, 3, "plans, no plans and satisfied goals all occur")
}

func TestSlicingAndNarrowingChangeNothing(t *testing.T) {
	often(t, func(t *rapid.T, p problem) {
		limits := Limits{Budget: rapid.IntRange(1, 200).Draw(t, "budget"), Weight: 1}
		whole, want := p.solve(limits)

		var sliced Search
		task := Compile(p.actions, p.goal)
		task.oneWord = nil
		p.begin(&sliced, task, limits)
		slice := rapid.IntRange(1, 5).Draw(t, "slice")
		for before := 0; sliced.Run(0) == Open && sliced.Run(slice) == Open; before += slice {
			require.Equal(t, before+slice, sliced.Expanded())
		}
		require.Equal(t, want, sliced.Run(0))
		require.Equal(t, whole.Plan(), sliced.Plan())
		require.Equal(t, whole.Expanded(), sliced.Expanded())
		require.LessOrEqual(t, whole.Expanded(), limits.Budget)
	})
}

func TestExplanationsAreTrue(t *testing.T) {
	often(t, func(t *rapid.T, p problem) {
		s, status := p.solve(exact)
		if status != NoPlan {
			return
		}
		_, states := p.dijkstra()
		ever := func(conds ...Cond) bool {
			return slices.ContainsFunc(states, func(s []int64) bool { return Unmet(conds, s) < 0 })
		}
		o, needs := s.Explain(), p.goal
		var last Link
		for _, last = range o.Chain {
			require.Contains(t, needs, last.Cond)
			require.False(t, ever(last.Cond))
			if last.Action >= 0 {
				needs = p.actions[last.Action].Pre
			}
		}
		switch o.Cause {
		case NoAction:
			for _, a := range p.actions {
				for _, e := range a.Effects {
					require.False(t, e.Var == last.Cond.Var && e.mayMeet(last.Cond))
				}
			}
		case Unusable:
			require.True(t, math.IsInf(p.costs[last.Action], 1))
		case Cycle:
			require.Less(t, slices.IndexFunc(o.Chain, func(l Link) bool { return l.Cond == last.Cond }), len(o.Chain)-1)
		case Conflict:
			require.Equal(t, needs, o.Together)
			require.False(t, ever(needs...))
		default:
			require.Equal(t, Shortfall, o.Cause)
			require.True(t, ever(needs...))
		}
	})
}

func TestStatesOfManyWords(t *testing.T) {
	const n = 700
	p := problem{start: make([]int64, n+1), goal: []Cond{is(n, 1)}}
	p.start[0] = 1
	for i := range n {
		p.actions = append(p.actions,
			Action{Pre: []Cond{is(i, 1)}, Effects: []Effect{set(i, 0), set(i+1, 1)}, Cost: 1},
			Action{Pre: []Cond{is(i, 1)}, Effects: []Effect{set(i, 0), set(min(i+2, n), 1)}, Cost: 3})
		p.costs = append(p.costs, 1, 3)
	}
	s, status := p.solve(exact)
	require.Equal(t, Found, status)
	p.replay(t, s)
	assert.Len(t, s.Plan(), n)
}

func TestCountersAtTheirLimits(t *testing.T) {
	const top, bottom = math.MaxInt64, math.MinInt64
	up, down := Action{Effects: []Effect{add(0, 5)}, Cost: 1}, Action{Effects: []Effect{add(0, -5)}, Cost: 1}
	untested := Action{Effects: []Effect{set(1, 1), add(0, 5)}, Cost: 1}
	for i, c := range []struct {
		actions []Action
		start   int64
		goal    Cond
		want    Status
	}{
		{[]Action{up}, top - 5, atLeast(0, top), Found},
		{[]Action{up}, top - 4, atLeast(0, top), Overflow},
		{[]Action{up}, top - 4, atLeast(0, top-2), Overflow},
		{[]Action{down}, bottom + 5, atMost(0, bottom), Found},
		{[]Action{down}, bottom + 4, atMost(0, bottom), Overflow},
		{[]Action{untested}, top, is(1, 1), Overflow},
		{[]Action{up}, 0, is(0, 12), NoPlan},
		{[]Action{down}, 0, is(0, -12), NoPlan},
		{[]Action{up, down}, 0, is(0, 12), OutOfBudget},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			s, status := problem{actions: c.actions, goal: []Cond{c.goal}, start: []int64{c.start, 0}}.solve(Limits{100, 1})
			require.Equal(t, c.want, status)
			if action, variable := s.Fault(); status == Overflow {
				assert.Equal(t, [2]int{0, 0}, [2]int{action, variable})
				assert.Empty(t, s.Plan())
			}
		})
	}
}

func TestEndlessCounterDoesNotHideThatNoPlanExists(t *testing.T) {
	p := problem{start: make([]int64, 3), goal: []Cond{is(0, 7), is(1, 1)}, actions: []Action{
		{Effects: []Effect{add(0, 2)}},
		{Effects: []Effect{add(0, -2)}},
		{Pre: []Cond{is(2, 1), not(is(0, 1))}, Effects: []Effect{set(1, 1)}},
	}}
	for _, budget := range []int{1, 1000} {
		s, status := p.solve(Limits{budget, 1})
		require.Equal(t, NoPlan, status)
		assert.LessOrEqual(t, s.Expanded(), checkAfter)
		assert.Equal(t, Obstacle{Chain: []Link{{is(1, 1), 2}, {is(2, 1), -1}}, Cause: NoAction}, s.Explain())
	}
}

func TestTableSurvivesItsBaseWrapping(t *testing.T) {
	p := problem{start: []int64{0}, goal: []Cond{is(0, 9)}, actions: []Action{{Effects: []Effect{add(0, 1)}, Cost: 1}}}
	s, _ := p.solve(exact)
	s.seen.base = math.MaxInt32 - 15
	for range 4 {
		p.begin(s, s.task, exact)
		require.Equal(t, Found, s.Run(math.MaxInt))
		assert.Len(t, s.Plan(), 9)
	}
	assert.Less(t, s.seen.base, uint32(100))
}

func TestSatisfiableAgreesWithTryingEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var conds []Cond
		for range rapid.IntRange(1, 5).Draw(t, "n") {
			x := rapid.Int64Range(-4, 4).Draw(t, "x")
			c := rapid.SampledFrom([]Cond{is(0, x), atLeast(0, x), atMost(0, x)}).Draw(t, "cond")
			c.Not = rapid.Bool().Draw(t, "not")
			conds = append(conds, c)
		}
		want := false
		for x := int64(-3); x <= 3; x++ {
			want = want || Unmet(conds, []int64{x}) < 0
		}
		require.Equal(t, want, Satisfiable(conds, -3, 3))
	})
}

func TestEqualFingerprintsMeanEqualAnswers(t *testing.T) {
	same := 0
	often(t, func(t *rapid.T, p problem) {
		task, q := Compile(p.actions, p.goal), p
		q.start = slices.Clone(p.start)
		q.start[rapid.IntRange(0, len(q.start)-1).Draw(t, "variable")] ^= 1
		if task.Fingerprint(0, p.start, nil) == task.Fingerprint(0, q.start, nil) {
			same++
			before, _ := p.dijkstra()
			after, _ := q.dijkstra()
			require.Equal(t, before, after)
		}
		require.NotEqual(t, task.Fingerprint(0, p.start, []float64{1}), task.Fingerprint(0, p.start, []float64{math.Inf(1)}))
	})
	assert.Positive(t, same)
}

func TestHopelessGoalsHaveNoPlan(t *testing.T) {
	hopeless := 0
	often(t, func(t *rapid.T, p problem) {
		free := make([]bool, len(p.start))
		free[0] = true
		if cond, ok := Compile(p.actions, p.goal).Hopeless(p.start, free); ok {
			hopeless++
			require.Contains(t, p.goal, cond)
			p.start[0] = rapid.Int64Range(-3, 3).Draw(t, "free value")
			cost, _ := p.dijkstra()
			require.Negative(t, cost)
		}
	})
	assert.Positive(t, hopeless)
}
