package bench

import (
	"flag"
	"log"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

const tick = time.Second / 60

// TestMain halves the default of -benchtime, so that a dozen runs of
// everything take about ten minutes.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "500ms"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func compile[A any](tb testing.TB, root brain.Behaviour[A]) *brain.Definition[A] {
	tb.Helper()
	def, err := brain.Compile(root)
	require.NoError(tb, err)
	return def
}

// begin starts the timing.
func begin(b *testing.B) {
	b.ReportAllocs()
	b.ResetTimer()
}

// reportPerAgent ends a benchmark whose op is a frame of so many agents.
func reportPerAgent(b *testing.B, agents int) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(agents), "ns/agent")
}
