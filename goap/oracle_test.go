package goap_test

import (
	"container/heap"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
)

// A spot is a state of a random task. Places and items are numbered from 1, and 0 is none.
type spot struct {
	at, hand int
	lies     [4]int
	has      [4]bool
	stock    [5]int
	coins    int
	done     bool
}

// A clause is a condition or an effect, both as the planner has it and written out by hand.
// Over says whose target it needs: 1 for a place, 2 for an item.
type clause struct {
	over  int
	fact  string
	cond  goap.Condition
	holds func(s spot, own int) bool
	eff   goap.Effect
	apply func(before spot, after *spot, own int) (possible bool)
}

type move struct {
	name         string
	over         int
	needs, gives []clause
	cost         func(s spot, own int) float64
}

type errand struct {
	*goap.Domain[agent]
	targets [3]goap.Targets[agent, int]
	counts  [3]int
	start   spot
	moves   []move
	wants   []clause
	goal    *goap.Goal[agent]
}

func drawErrand(t *rapid.T, salt uint64) *errand {
	// The draws of package rapid favour small numbers, and so tasks too plain to need a heuristic.
	rand := brain.Rand(rapid.Uint64().Draw(t, "seed") + salt<<32)
	n := func(lo, hi int) int { return lo + int(rand.Uint64()%uint64(hi-lo+1)) }
	e := &errand{Domain: goap.NewDomain[agent](), counts: [3]int{1, min(n(1, 7), 4), min(n(0, 5), 3)}}
	places, items, s := e.counts[1], e.counts[2], &e.start
	s.at, s.coins = n(0, places), n(0, 2)
	home, shut := n(1, places), n(0, places)
	var road [5][5]float64
	for from := range road {
		for to := range road {
			road[from][to] = []float64{1, 2, 3, 5, 9, 17, 0, math.Inf(1)}[n(0, 7)]
		}
		s.stock[from] = n(0, 2)
	}
	for i := 1; i <= items; i++ {
		s.lies[i] = n(1, places) * min(1, n(0, 9))
	}
	place := goap.NewTargets(e.Domain, "places", brain.NewKey[int]("place"), func(agent) []int { return []int{1, 2, 3, 4}[:places] })
	item := goap.NewTargets(e.Domain, "items", brain.NewKey[int]("item"), func(agent) []int { return []int{1, 2, 3}[:items] })
	e.targets = [3]goap.Targets[agent, int]{1: place, 2: item}
	at, base := place.Holder("at").Sense(func(agent) int { return s.at }), place.Holder("home").Sense(func(agent) int { return home })
	lies := goap.NewRelation("lies", item, place).Sense(func(_ agent, i int) int { return s.lies[i] })
	stock := place.Int("stock").Sense(func(_ agent, p int) int { return s.stock[p] })
	hand, has, done := item.Holder("hand"), item.Bool("has"), e.Bool("done")
	coins := e.Int("coins").Sense(func(agent) int { return s.coins })

	all := func(f func(int) bool) bool {
		return !slices.ContainsFunc([]int{1, 2, 3}[:items], func(i int) bool { return !f(i) })
	}
	same := func(a, b int) bool { return a != 0 && a == b }
	is := func(over int, c goap.Condition, f func(spot, int) bool) clause {
		return clause{over: over, cond: c, holds: f}
	}
	conds := []clause{
		is(2, at.Is(lies), func(s spot, i int) bool { return same(s.at, s.lies[i]) }),
		is(1, at.Is(place), func(s spot, p int) bool { return s.at == p }),
		is(0, has.True().ForAll(), func(s spot, _ int) bool { return all(func(i int) bool { return s.has[i] }) }),
		is(0, at.Is(base), func(s spot, _ int) bool { return s.at == home }),
		is(0, done.True(), func(s spot, _ int) bool { return s.done }),
		is(0, coins.AtLeast(3), func(s spot, _ int) bool { return s.coins >= 3 }),
		is(0, lies.Is(base).ForAll(), func(s spot, _ int) bool { return all(func(i int) bool { return s.lies[i] == home }) }),
		is(0, lies.Is(at).ForAll(), func(s spot, _ int) bool { return all(func(i int) bool { return same(s.at, s.lies[i]) }) }),
		is(0, at.IsNot(lies).ForAll(), func(s spot, _ int) bool { return all(func(i int) bool { return !same(s.at, s.lies[i]) }) }),
		is(0, hand.Is(nil), func(s spot, _ int) bool { return s.hand == 0 }),
		is(0, coins.Below(1), func(s spot, _ int) bool { return s.coins < 1 }),
		is(1, base.IsNot(place), func(_ spot, p int) bool { return home != p }),
		is(1, at.IsNot(place), func(s spot, p int) bool { return s.at != p }),
		is(2, hand.Is(item), func(s spot, i int) bool { return s.hand == i }),
		is(2, has.False(), func(s spot, i int) bool { return !s.has[i] }),
		is(2, base.Is(lies), func(s spot, i int) bool { return s.lies[i] == home }),
	}
	does := func(over int, fact string, e goap.Effect, f func(spot, *spot, int) bool) clause {
		return clause{over: over, fact: fact, eff: e, apply: f}
	}
	effects := []clause{
		does(1, "at", at.Set(place), func(_ spot, s *spot, p int) bool { s.at = p; return true }),
		does(2, "has", has.Set(), func(_ spot, s *spot, i int) bool { s.has[i] = true; return true }),
		does(0, "done", done.Set(), func(_ spot, s *spot, _ int) bool { s.done = true; return true }),
		does(2, "at", at.Set(lies), func(b spot, s *spot, i int) bool { s.at = b.lies[i]; return s.at != 0 }),
		does(2, "lies", lies.Set(at), func(b spot, s *spot, i int) bool { s.lies[i] = b.at; return b.at != 0 }),
		does(2, "lies", lies.Set(nil), func(_ spot, s *spot, i int) bool { s.lies[i] = 0; return true }),
		does(2, "hand", hand.Set(item), func(_ spot, s *spot, i int) bool { s.hand = i; return true }),
		does(0, "hand", hand.Set(nil), func(_ spot, s *spot, _ int) bool { s.hand = 0; return true }),
		does(0, "at", at.Set(nil), func(_ spot, s *spot, _ int) bool { s.at = 0; return true }),
		does(0, "has", has.Clear().ForAll(), func(_ spot, s *spot, _ int) bool { s.has = [4]bool{}; return true }),
		does(0, "coins", coins.Set(0), func(_ spot, s *spot, _ int) bool { s.coins = 0; return true }),
	}
	dig := move{name: "dig", over: 1, needs: []clause{conds[1], is(1, stock.AtLeast(1), func(s spot, p int) bool { return s.stock[p] >= 1 })}, gives: []clause{
		does(1, "stock", stock.Add(-1), func(_ spot, s *spot, p int) bool { s.stock[p]--; return true }),
		does(0, "coins", coins.Add(1), func(_ spot, s *spot, _ int) bool { s.coins++; return true }),
	}}
	more := func(list, from []clause, over, count int) []clause {
		for range count {
			c := from[n(0, len(from)-1)]
			if (c.over == 0 || c.over == over) && (c.fact == "" || !slices.ContainsFunc(list, func(o clause) bool { return o.fact == c.fact })) {
				list = append(list, c)
			}
		}
		return list
	}
	e.moves = []move{
		{name: "go", over: 1, gives: []clause{effects[0]}}, {name: "take", over: 2, needs: []clause{conds[0]}, gives: []clause{effects[1]}},
		{name: "end", needs: []clause{conds[2]}, gives: []clause{effects[2]}}, dig, {name: "x", over: 2}, {name: "y", over: n(0, 2)},
	}
	way := func(_ agent, from, to int) float64 { return road[from][to] }
	for i := range e.moves {
		m := &e.moves[i]
		m.needs, m.gives = more(m.needs, conds, m.over, n(0, 2)*n(0, 1)), more(m.gives, effects, m.over, n(0, 1)+i/4*2)
		var a *goap.Action[agent]
		switch {
		case m.over == 0:
			a = e.Action(m.name)
		case m.over == 1 && n(0, 3) == 0:
			a = place.Where("open", func(_ agent, p int) bool { return p != shut }).Action(m.name)
			m.needs = append(slices.Clip(m.needs), clause{holds: func(_ spot, p int) bool { return p != shut }})
		default:
			a = e.targets[m.over].Action(m.name)
		}
		for _, c := range m.needs {
			if c.cond != (goap.Condition{}) {
				a.Needs(c.cond)
			}
		}
		for _, c := range m.gives {
			a.Gives(c.eff)
		}
		switch kind, fixed := n(0, 3), float64(n(0, 4)); {
		case m.over == 1 && (kind == 0 || i == 0):
			a.CostBy(goap.CostBetween(at, place, way))
			m.cost = func(s spot, p int) float64 { return road[s.at][p] }
		case m.over == 2 && kind == 1:
			a.CostBy(goap.CostBetween(at, lies, way))
			m.cost = func(s spot, i int) float64 {
				return map[bool]float64{true: road[s.at][s.lies[i]], false: math.Inf(1)}[s.lies[i] != 0]
			}
		case kind == 2:
			a.CostBy(goap.CostOf(hand, func(_ agent, i int) float64 { return float64(i) }))
			m.cost = func(s spot, _ int) float64 { return float64(s.hand) }
		default:
			a.Cost(fixed)
			m.cost = func(spot, int) float64 { return fixed }
		}
	}
	e.wants = more([]clause{conds[n(4, 6)]}, conds, 0, n(0, 2))
	if slices.ContainsFunc(e.wants, func(c clause) bool { return c.cond == coins.AtLeast(3) }) {
		e.wants = slices.DeleteFunc(e.wants, func(c clause) bool { return c.cond == coins.Below(1) })
	}
	var wants []goap.Condition
	for _, c := range e.wants {
		wants = append(wants, c.cond)
	}
	e.goal = e.Goal("goal", wants...)
	return e
}

func holdAll(list []clause, s spot, own int) bool {
	return !slices.ContainsFunc(list, func(c clause) bool { return !c.holds(s, own) })
}

// after returns where a move leads, and its cost, which is infinite if it cannot be made.
func (m *move) after(s spot, own int) (spot, float64) {
	next := s
	if !holdAll(m.needs, s, own) || slices.ContainsFunc(m.gives, func(c clause) bool { return !c.apply(s, &next, own) }) {
		return s, math.Inf(1)
	}
	return next, m.cost(s, own)
}

type trail struct {
	spot
	cost float64
}

type trails []trail

func (q trails) Len() int           { return len(q) }
func (q trails) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q trails) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *trails) Push(x any)        { *q = append(*q, x.(trail)) }
func (q *trails) Pop() any          { x := (*q)[len(*q)-1]; *q = (*q)[:len(*q)-1]; return x }

func (e *errand) dijkstra() float64 {
	seen, open := map[spot]bool{}, &trails{{e.start, 0}}
	for open.Len() > 0 {
		here := heap.Pop(open).(trail)
		if seen[here.spot] {
			continue
		}
		if seen[here.spot] = true; holdAll(e.wants, here.spot, 0) {
			return here.cost
		}
		for _, m := range e.moves {
			for own := 1; own <= e.counts[m.over]; own++ {
				if next, cost := m.after(here.spot, own); !math.IsInf(cost, 1) && !seen[next] {
					heap.Push(open, trail{next, here.cost + cost})
				}
			}
		}
	}
	return math.Inf(1)
}

func TestPlansOverTargetsAreThoseOfDijkstraOnTheGroundedTask(t *testing.T) {
	tasks, long := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		for salt := range uint64(4) {
			tasks++
			e, within := drawErrand(t, salt), rapid.SampledFrom([]float64{1, 1, 1, 2}).Draw(t, "within")
			s := solver(t, e.Domain, e.goal.Within(within))
			result, err := s.Plan(nil, e.goal)
			require.NoError(t, err)
			best := e.dijkstra()
			if math.IsInf(best, 1) {
				require.Equal(t, goap.NoPlan, result.Outcome)
				why, ok := s.Explain()
				require.True(t, ok)
				require.NotEqual(t, "invalid", why.Cause.String())
				continue
			}
			state, sum := e.start, 0.0
			for i, name := range result.Steps {
				m := e.moves[slices.IndexFunc(e.moves, func(m move) bool { return m.name == name })]
				own, ok := e.targets[m.over].Step(s, i)
				require.Equal(t, m.over != 0, ok)
				next, cost := m.after(state, own)
				state, sum = next, sum+cost
			}
			require.True(t, holdAll(e.wants, state, 0), result.Outcome)
			require.Equal(t, sum, result.Cost)
			require.LessOrEqual(t, sum, best*within)
			long += min(1, len(result.Steps)/5)

			sliced := s.Fork()
			require.NoError(t, sliced.Begin(nil, e.goal))
			part := goap.Result{Outcome: goap.Searching}
			for part.Outcome == goap.Searching {
				part, _ = sliced.Continue(1)
			}
			require.Equal(t, result, part)
		}
	})
	assert.Greater(t, long, tasks/16, "enough plans have five steps or more")
}

// Distances that are not whole numbers leave many rounds nearly as short as the best, which
// shows up an estimate that is only a little too high.
func TestTheRoundOfAWorkshopIsTheShortest(t *testing.T) {
	d, goal := workload.Lifted()
	s, err := goap.NewSolver(d, goal)
	require.NoError(t, err)
	for places := 1; places <= 30; places++ {
		for items := range 7 {
			w := workload.NewWorkshop(places, items)
			result, err := s.Plan(w, goal)
			require.NoError(t, err)
			require.InDelta(t, w.Cheapest(), result.Cost, 1e-9, "%d places, %d items", places, items)
		}
	}
}
