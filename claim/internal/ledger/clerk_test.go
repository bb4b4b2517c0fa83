package ledger

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The model keeps those that wait in the order in which they came, and searches them.
func TestTokensAreServedAsAPlainQueueWouldServeThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := Clerk{Ledger: new(Ledger)}
		var waiting, holding []Claim
		for round := uint64(1); round < 30; round++ {
			for place := range rapid.Uint64Range(0, 6).Draw(t, "claims") {
				c := Claim{Ticket: Ticket{rapid.IntRange(-1, 1).Draw(t, "priority"), round, place}, Waits: rapid.Bool().Draw(t, "waits")}
				k.Ask(c)
				waiting = append(waiting, c)
			}
			for _, list := range []*[]Claim{&waiting, &holding} {
				*list = slices.DeleteFunc(*list, func(c Claim) bool {
					ends := rapid.IntRange(0, 5).Draw(t, "ends") == 5
					if ends {
						k.Release(c.Ticket)
					}
					return ends
				})
			}
			k.Size = rapid.IntRange(0, 4).Draw(t, "size")
			k.Serve()

			for len(holding) < k.Size && len(waiting) > 0 {
				best := 0
				for i, c := range waiting {
					if c.Ticket.Priority > waiting[best].Ticket.Priority {
						best = i
					}
				}
				holding = append(holding, waiting[best])
				waiting = slices.Delete(waiting, best, best+1)
			}
			waiting = slices.DeleteFunc(waiting, func(c Claim) bool { return !c.Waits })
			require.NoError(t, k.Check(false))
			require.Equal(t, [2]int{len(holding), len(waiting)}, [2]int{k.Held, k.Waiting})
			for _, c := range holding {
				require.Equal(t, Holding, k.Find(c.Ticket).Phase)
			}
		}
	})
}

func TestALongQueueIsEmptiedOneAtATime(t *testing.T) {
	const n = 50_000
	k := Clerk{Ledger: &Ledger{Size: 1}}
	for place := range uint64(n) {
		k.Ask(Claim{Ticket: Ticket{Round: 1, Place: place}, Waits: true})
	}
	for place := range uint64(n) {
		if k.Serve(); k.Find(Ticket{Round: 1, Place: place}).Phase != Holding || k.Ended > 250 {
			t.Fatalf("at %d, %d ended claims are kept, or the next is not served", place, k.Ended)
		}
		k.Release(Ticket{Round: 1, Place: place})
	}
}
