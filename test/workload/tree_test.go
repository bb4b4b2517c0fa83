package workload_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/test/workload"
)

// march runs frames of the tree workload, with a new brain for each soldier.
func march(t *testing.T, all []workload.Soldier, frames int) {
	def, err := brain.Compile(workload.Tree())
	require.NoError(t, err)
	minds := make([]*brain.Brain[*workload.Soldier], len(all))
	for i := range minds {
		minds[i] = def.New(uint64(i))
	}
	for range frames {
		for i, mind := range minds {
			all[i].Sense()
			status, err := mind.Update(&all[i], time.Second/60)
			if err != nil {
				t.Fatal(err)
			}
			all[i].Act(status)
		}
	}
}

func TestWorkloadChecksums(t *testing.T) {
	for _, agents := range []int{1000, 100_000} {
		frames, want := workload.Reference(agents)
		byHand, byTree := workload.NewSoldiers(agents), workload.NewSoldiers(agents)
		for i := range byHand {
			for range frames {
				byHand[i].Sense()
				byHand[i].Act(byHand[i].ByHand())
			}
		}
		march(t, byTree, frames)
		assert.Equal(t, want, workload.Checksum(byHand))
		assert.Equal(t, want, workload.Checksum(byTree))
	}
}

// Everything is counted: the brains, the pointers to them, the definition and
// whatever the frames allocate.
func TestWorkloadFitsIn192BytesAnAgent(t *testing.T) {
	const agents = 20_000
	all := workload.NewSoldiers(agents)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	march(t, all, 8)
	runtime.ReadMemStats(&after)
	each := (after.TotalAlloc - before.TotalAlloc) / agents
	t.Logf("%d bytes an agent", each)
	assert.LessOrEqual(t, each, uint64(192))
}
