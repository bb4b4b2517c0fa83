package crowd_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/test/workload"
)

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTheTreeWorkloadGivesItsChecksumWithin192BytesAnAgent(t *testing.T) {
	type soldier = workload.Soldier
	army := workload.NewSoldiers(100_000)
	before := heap()
	def, err := brain.Compile(workload.Tree())
	require.NoError(t, err)
	c, err := crowd.New(def, func(h crowd.Handle) *soldier { return &army[h.Index()] }, crowd.Options[*soldier]{
		Workers: 2, Before: func(s *soldier, _ time.Duration) { s.Sense() }, After: (*soldier).Act,
	})
	require.NoError(t, err)
	for range army {
		if _, err := c.Spawn(1); err != nil {
			t.Fatal(err)
		}
	}
	frames, want := workload.Reference(len(army))
	for range frames {
		require.NoError(t, c.Update(tick))
	}
	each := (heap() - before) / int64(c.Len())
	t.Log(each, "bytes an agent")
	assert.LessOrEqual(t, each, int64(192))
	assert.Equal(t, want, workload.Checksum(army))
	runtime.KeepAlive(c)
}
