package bench

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
)

const (
	idlers = 1_000_000
	// settleFrames take the members past their first waits, which began together.
	settleFrames = 60
)

// An idleWorld is a crowd whose members take a step every one to three seconds, and
// of which a hundred are startled in each frame.
type idleWorld struct {
	crowd *crowd.Crowd[*uint32]
	steps []uint32
	rand  *brain.Rand
	bytes float64 // of the crowd, for each member
	sum   uint64  // once it had settled
}

func newIdleWorld(tb testing.TB, sleep bool) *idleWorld {
	step := brain.Do("step", func(c *brain.Context[*uint32]) { *c.Agent++ })
	pace := fsm.NewState("pace", bt.Forever(bt.Sequence(bt.RandomWait[*uint32](time.Second, 3*time.Second), step)))
	pace.On("startled").GoTo(pace)
	def := compile(tb, fsm.New(pace))

	w := &idleWorld{steps: make([]uint32, idlers), rand: brain.NewRand(1)}
	before := bytesInUse()
	var err error
	w.crowd, err = crowd.New(def, func(h crowd.Handle) *uint32 { return &w.steps[h.Index()] }, crowd.Options[*uint32]{Sleep: sleep})
	require.NoError(tb, err)
	for seed := range uint64(idlers) {
		if _, err := w.crowd.Spawn(seed); err != nil {
			tb.Fatal(err)
		}
	}
	for range settleFrames {
		w.frame(tb, 4*tick)
	}
	w.bytes = float64(bytesInUse()-before) / idlers
	w.sum, err = w.crowd.Checksum()
	require.NoError(tb, err)
	for _, n := range w.steps {
		w.sum = w.sum*31 + uint64(n)
	}
	return w
}

func (w *idleWorld) frame(tb testing.TB, dt time.Duration) {
	const firstGeneration = 1 << 32
	for range 100 {
		if err := w.crowd.Send(firstGeneration+crowd.Handle(w.rand.IntN(idlers)), "startled"); err != nil {
			tb.Fatal(err)
		}
	}
	if err := w.crowd.Update(dt); err != nil {
		tb.Fatal(err)
	}
}

func bytesInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func BenchmarkIdle(b *testing.B) {
	for _, by := range []string{"awake", "sleeping"} {
		var w *idleWorld
		b.Run("by="+by, func(b *testing.B) {
			if w == nil {
				w = newIdleWorld(b, by == "sleeping")
			}
			require.Equal(b, uint64(11734500806854110929), w.sum, "checksum")
			begin(b)
			awake := 0
			for range b.N {
				w.frame(b, tick)
				awake += w.crowd.Awake()
			}
			b.ReportMetric(float64(awake)/float64(b.N), "awake")
			b.ReportMetric(w.bytes, "B/member")
		})
	}
}
