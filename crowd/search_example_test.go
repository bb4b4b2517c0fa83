package crowd_test

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

// Sniff is a game's own search, which succeeds once it has visited so many cells.
type Sniff struct{ Cells int }

func (s Sniff) Build(b *brain.Builder[*Zombie]) brain.Node[*Zombie] {
	visited := brain.Reserve[int](b, "visited")
	return brain.Node[*Zombie]{
		Kind: "sniff",
		Update: func(c *brain.Context[*Zombie]) brain.Status {
			done := visited.Get(c)
			n := min(s.Cells-*done, c.Expansions())
			*done += n // a real search would expand n states here
			c.Expanded(n, *done < s.Cells)
			if *done < s.Cells {
				return brain.Running
			}
			return brain.Success
		},
		End: func(c *brain.Context[*Zombie], _ brain.Status) { c.Expanded(0, false) },
	}
}

func Example_search() {
	def, err := brain.Compile[*Zombie](Sniff{Cells: 5})
	orExit(err)
	found := 0
	horde, err := crowd.New(def, func(crowd.Handle) *Zombie { return nil }, crowd.Options[*Zombie]{
		Expansions: 20,
		After: func(_ *Zombie, status brain.Status) {
			if status == brain.Success {
				found++
			}
		},
	})
	orExit(err)
	for seed := range uint64(100) {
		_, err := horde.Spawn(seed)
		orExit(err)
	}
	for range 26 {
		orExit(horde.Update(time.Second))
	}
	fmt.Println(found, "searches have ended")
	// Output: 100 searches have ended
}
