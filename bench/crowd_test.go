package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/test/workload"
)

// muster returns a crowd with a member for each soldier.
func muster(tb testing.TB, def *brain.Definition[*workload.Soldier], all []workload.Soldier, workers int) *crowd.Crowd[*workload.Soldier] {
	c, err := crowd.New(def, func(h crowd.Handle) *workload.Soldier { return &all[h.Index()] }, crowd.Options[*workload.Soldier]{
		Workers: workers,
		Before:  func(s *workload.Soldier, _ time.Duration) { s.Sense() },
		After:   (*workload.Soldier).Act,
	})
	require.NoError(tb, err)
	for i := range all {
		if _, err := c.Spawn(uint64(i)); err != nil {
			tb.Fatal(err)
		}
	}
	return c
}

func framesByCrowd(workers int) func(testing.TB, []workload.Soldier) func() {
	return func(tb testing.TB, all []workload.Soldier) func() {
		c := muster(tb, soldierTree(tb), all, workers)
		return func() {
			if err := c.Update(tick); err != nil {
				tb.Fatal(err)
			}
		}
	}
}

func BenchmarkCrowd(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) { timeFrames(b, 100_000, framesByCrowd(workers)) })
	}
}
