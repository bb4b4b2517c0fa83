package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/profile"
	"github.com/wits/wits/test/workload"
)

// BenchmarkProfile times a crowd of the cheapest brains that there are, on which sampling weighs most.
func BenchmarkProfile(b *testing.B) {
	const agents = 100_000
	b.Run("by=plain", func(b *testing.B) { timeFrames(b, agents, framesByCrowd(1)) })
	b.Run("by=sampled", func(b *testing.B) {
		p, err := profile.New(profile.Options{})
		require.NoError(b, err)
		timeFrames(b, agents, func(tb testing.TB, all []workload.Soldier) func() {
			c := muster(tb, soldierTree(tb), all, 1)
			return func() {
				if err := profile.Update(p, c, tick); err != nil {
					tb.Fatal(err)
				}
			}
		})
		b.StopTimer()
		got := p.Profile()
		require.NotEmpty(b, got.Nodes)
		require.InEpsilon(b, agents*got.Frames, got.Nodes[0].Calls, 0.5, "the root's calls")
		b.ReportMetric(float64(got.Samples)/float64(got.Frames), "samples/op")
	})
}
