package bench

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
)

type nobody = struct{}

// literals turns a list of names into what yes and no make of them.
func literals[F, T any](list string, fact func(string) F, yes, no func(F) T) (out []T) {
	for _, name := range strings.Fields(list) {
		if name, negated := strings.CutPrefix(name, "!"); negated {
			out = append(out, no(fact(name)))
		} else {
			out = append(out, yes(fact(name)))
		}
	}
	return out
}

func (t task) describe() (*goap.Domain[nobody], *goap.Goal[nobody]) {
	type boolean = goap.Bool[nobody]
	d := goap.NewDomain[nobody]()
	facts := map[string]*boolean{}
	fact := func(name string) *boolean {
		if facts[name] == nil {
			facts[name] = d.Bool(name)
		}
		return facts[name]
	}
	for _, r := range t.rules {
		d.Action(r.name).Cost(r.cost).
			Needs(literals(r.needs, fact, (*boolean).True, (*boolean).False)...).
			Gives(literals(r.gives, fact, (*boolean).Set, (*boolean).Clear)...)
	}
	d.Assume(literals(t.start, fact, (*boolean).Set, (*boolean).Clear)...)
	return d, d.Goal(t.name, literals(t.goal, fact, (*boolean).True, (*boolean).False)...)
}

// timePlans makes an op one search from the start, which must give a plan that
// works and is cheapest.
func timePlans(b *testing.B, t task, plan func() (steps []string)) {
	p := newProblem(t)
	state, cost := p.start, 0.0
	for _, step := range plan() {
		a := p.actions[slices.IndexFunc(p.actions, func(a action) bool { return a.name == step })]
		require.True(b, a.needs.holds(state), "%s cannot be done in its turn", step)
		state, cost = a.gives.apply(state), cost+a.cost
	}
	require.True(b, p.goal.holds(state), "the plan does not reach the goal")
	require.Equal(b, t.cost, cost)
	begin(b)
	for range b.N {
		plan()
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, t := range []task{soldierTask(), craftTask(), gripperTask(), clutterTask()} {
		b.Run("task="+t.name+"/by=dijkstra", func(b *testing.B) { timePlans(b, t, newProblem(t).dijkstra) })
		b.Run("task="+t.name+"/by=wits", func(b *testing.B) {
			domain, goal := t.describe()
			solver, err := goap.NewSolver(domain, goal)
			require.NoError(b, err)
			timePlans(b, t, func() []string {
				result, err := solver.Plan(nobody{}, goal)
				if err != nil {
					b.Fatal(err)
				}
				return result.Steps
			})
		})
	}
}
