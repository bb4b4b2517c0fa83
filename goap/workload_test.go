package goap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/workload"
)

func solver(t require.TestingT, d *goap.Domain[agent], goals ...*goap.Goal[agent]) *goap.Solver[agent] {
	s, err := goap.NewSolver(d, goals...)
	require.NoError(t, err)
	return s
}

func solve(t require.TestingT, d *goap.Domain[agent], goal *goap.Goal[agent]) goap.Result {
	r, err := solver(t, d, goal).Plan(nil, goal)
	require.NoError(t, err)
	return r
}

func TestWarmPlansAreCheapestAndAllocateNothing(t *testing.T) {
	for _, w := range workload.Tasks() {
		t.Run(w.Name, func(t *testing.T) {
			d, goal := workload.Describe[agent](w)
			s := solver(t, d, goal)
			var r goap.Result
			assert.Zero(t, testing.AllocsPerRun(5, func() { r, _ = s.Plan(nil, goal) }))
			assert.Equal(t, w.Cost, r.Cost)
			t.Logf("%d steps, %d states expanded", len(r.Steps), r.Expanded)
		})
	}
}

func rule(name, needs, gives string, cost float64) workload.Rule {
	return workload.Rule{Name: name, Needs: needs, Gives: gives, Cost: cost}
}
