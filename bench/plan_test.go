package bench

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
)

type nobody = struct{}

// timePlans makes an op one search from the start, which must give a plan that
// works and is cheapest.
func timePlans(b *testing.B, t workload.Task, plan func() (steps []string)) {
	p := newProblem(t)
	state, cost := p.start, 0.0
	for _, step := range plan() {
		a := p.actions[slices.IndexFunc(p.actions, func(a action) bool { return a.name == step })]
		require.True(b, a.needs.holds(state), "%s cannot be done in its turn", step)
		state, cost = a.gives.apply(state), cost+a.cost
	}
	require.True(b, p.goal.holds(state), "the plan does not reach the goal")
	require.Equal(b, t.Cost, cost)
	begin(b)
	for range b.N {
		plan()
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, t := range workload.Tasks() {
		b.Run("task="+t.Name+"/by=dijkstra", func(b *testing.B) { timePlans(b, t, newProblem(t).dijkstra) })
		b.Run("task="+t.Name+"/by=wits", func(b *testing.B) {
			domain, goal := workload.Describe[nobody](t)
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
