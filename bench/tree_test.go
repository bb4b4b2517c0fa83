package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/test/workload"
)

func soldierTree(tb testing.TB) *brain.Definition[*workload.Soldier] {
	return compile(tb, workload.Tree())
}

func framesByHand(_ testing.TB, all []workload.Soldier) (frame func()) {
	return func() {
		for i := range all {
			s := &all[i]
			s.Sense()
			s.Act(s.ByHand())
		}
	}
}

func framesByWits(tb testing.TB, all []workload.Soldier) (frame func()) {
	def, minds := soldierTree(tb), make([]*brain.Brain[*workload.Soldier], len(all))
	for i := range minds {
		minds[i] = def.New(uint64(i))
	}
	return func() {
		for i, mind := range minds {
			s := &all[i]
			s.Sense()
			status, err := mind.Update(s, tick)
			if err != nil {
				tb.Fatal(err)
			}
			s.Act(status)
		}
	}
}

// timeFrames makes an op one frame of all the soldiers.
func timeFrames(b *testing.B, agents int, prepare func(testing.TB, []workload.Soldier) (frame func())) {
	all := workload.NewSoldiers(agents)
	frame := prepare(b, all)
	frames, want := workload.Reference(agents)
	for range frames {
		frame()
	}
	require.Equal(b, want, workload.Checksum(all), "checksum")
	begin(b)
	for range b.N {
		frame()
	}
	reportPerAgent(b, agents)
}

func BenchmarkTree(b *testing.B) {
	for _, agents := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("agents=%d/by=hand", agents), func(b *testing.B) { timeFrames(b, agents, framesByHand) })
		b.Run(fmt.Sprintf("agents=%d/by=wits", agents), func(b *testing.B) { timeFrames(b, agents, framesByWits) })
	}
	b.Run("agents=100000/by=crowd", func(b *testing.B) { timeFrames(b, 100_000, framesByCrowd(1)) })
}
