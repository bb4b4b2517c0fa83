package workload_test

import (
	"testing"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWarmPlansAreCheapestAndAllocateNothing(t *testing.T) {
	for _, w := range workload.Tasks() {
		t.Run(w.Name, func(t *testing.T) {
			d, goal := workload.Describe[*workload.Soldier](w)
			s, err := goap.NewSolver(d, goal)
			require.NoError(t, err)
			var r goap.Result
			assert.Zero(t, testing.AllocsPerRun(5, func() { r, _ = s.Plan(nil, goal) }))
			assert.Equal(t, w.Cost, r.Cost)
			t.Logf("%d steps, %d states expanded", len(r.Steps), r.Expanded)
		})
	}
}
