package bench

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
)

type nobody = struct{}

// checkPlan requires a plan that works and is cheapest.
func checkPlan(b *testing.B, t workload.Task, steps []string) {
	p := newProblem(t)
	state, cost := p.start, 0.0
	for _, step := range steps {
		a := p.actions[slices.IndexFunc(p.actions, func(a action) bool { return a.name == step })]
		require.True(b, a.needs.holds(state), "%s cannot be done in its turn", step)
		state, cost = a.gives.apply(state), cost+a.cost
	}
	require.True(b, p.goal.holds(state), "the plan does not reach the goal")
	require.Equal(b, t.Cost, cost)
}

// timePlans makes an op one search from the start.
func timePlans(b *testing.B, t workload.Task, plan func() (steps []string)) {
	checkPlan(b, t, plan())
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
	w := workload.NewWorkshop(60, 6)
	b.Run("task=workshop/by=grounded", func(b *testing.B) { timeWorkshop(b, w, w.Grounded) })
	b.Run("task=workshop/by=wits", func(b *testing.B) { timeWorkshop(b, w, workload.Lifted) })
}

// timeWorkshop makes an op one search, which with targets includes listing them and reading
// every distance. Compiling is not timed, though the grounded domain needs it for each new place.
func timeWorkshop(b *testing.B, w *workload.Workshop, describe func() (*goap.Domain[*workload.Workshop], *goap.Goal[*workload.Workshop])) {
	domain, goal := describe()
	solver, err := goap.NewSolver(domain, goal)
	require.NoError(b, err)
	result, err := solver.Plan(w, goal)
	require.NoError(b, err)
	require.InDelta(b, w.Cheapest(), result.Cost, 1e-9)
	begin(b)
	for range b.N {
		if _, err := solver.Plan(w, goal); err != nil {
			b.Fatal(err)
		}
	}
}
