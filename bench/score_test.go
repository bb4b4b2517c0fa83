package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/test/workload"
)

// timeDecisions makes an op one decision.
func timeDecisions(b *testing.B, decide func(*workload.Situation)) {
	all := workload.NewSituations()
	require.Equal(b, workload.ScoreChecksum, workload.Decide(all, decide), "checksum")
	begin(b)
	for i := range b.N {
		decide(&all[i%workload.Situations])
	}
}

func BenchmarkScore(b *testing.B) {
	b.Run("by=hand", func(b *testing.B) { timeDecisions(b, (*workload.Situation).ByHand) })
	b.Run("by=wits", func(b *testing.B) {
		mind := compile(b, workload.Reasoner(16)).New(1)
		timeDecisions(b, func(s *workload.Situation) {
			if _, err := mind.Update(s, tick); err != nil {
				b.Fatal(err)
			}
		})
	})
}
