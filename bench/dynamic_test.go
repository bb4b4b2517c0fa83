package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/test/workload"
)

// framesByGuest is framesByWits, except that each soldier's tree comes from a library.
func framesByGuest(tb testing.TB, all []workload.Soldier) (frame func()) {
	library, role := new(guest.Library[*workload.Soldier]), brain.NewKey[string]("role")
	def, err := brain.Compile(guest.Run(library, role), role)
	require.NoError(tb, err)
	require.NoError(tb, library.Add("soldier", workload.Tree()))
	minds := make([]*brain.Brain[*workload.Soldier], len(all))
	for i := range minds {
		minds[i] = def.New(uint64(i))
		role.Set(minds[i], "soldier")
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

// BenchmarkDynamic runs the soldier's tree as the root of a brain, and as a guest.
func BenchmarkDynamic(b *testing.B) {
	b.Run("by=static", func(b *testing.B) { timeFrames(b, 1000, framesByWits) })
	b.Run("by=dynamic", func(b *testing.B) { timeFrames(b, 1000, framesByGuest) })
}
