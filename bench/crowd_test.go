package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

// muster returns a crowd with a member for each soldier.
func muster(tb testing.TB, def *brain.Definition[*soldier], all []soldier, workers int) *crowd.Crowd[*soldier] {
	c, err := crowd.New(def, func(h crowd.Handle) *soldier { return &all[h.Index()] }, crowd.Options[*soldier]{
		Workers: workers,
		Before:  func(s *soldier, _ time.Duration) { s.sense() },
		After:   (*soldier).act,
	})
	require.NoError(tb, err)
	for i := range all {
		if _, err := c.Spawn(uint64(i)); err != nil {
			tb.Fatal(err)
		}
	}
	return c
}

func framesByCrowd(workers int) func(testing.TB, []soldier) func() {
	return func(tb testing.TB, all []soldier) func() {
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
