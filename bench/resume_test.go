package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// tally is an agent that counts the calls made to it.
type tally struct{ done, busy int }

func finish(c *brain.Context[*tally]) { c.Agent.done++ }

func keepBusy(c *brain.Context[*tally]) brain.Status {
	c.Agent.busy++
	return brain.Running
}

// longTree is three nested sequences of n nodes in all, beneath which the very
// last leaf keeps running.
func longTree(n int) brain.Behaviour[*tally] {
	tree := brain.Action("busy", keepBusy)
	for _, leaves := range []int{n/3 - 2, n/3 - 1, n/3 - 1} {
		children := make([]brain.Behaviour[*tally], leaves)
		for i := range children {
			children[i] = brain.Do("done", finish)
		}
		tree = bt.Sequence(append(children, tree)...)
	}
	return tree
}

// update runs n frames.
func update[A any](tb testing.TB, mind *brain.Brain[A], agent A, n int) {
	for range n {
		if _, err := mind.Update(agent, tick); err != nil {
			tb.Fatal(err)
		}
	}
}

// BenchmarkResume's op is a frame that goes on with the running leaf.
func BenchmarkResume(b *testing.B) {
	for _, nodes := range []int{30, 3000} {
		b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) {
			def, t := compile(b, longTree(nodes)), new(tally)
			require.Len(b, def.Outline().Nodes, nodes)
			mind := def.New(1)
			update(b, mind, t, 1)
			begin(b)
			update(b, mind, t, b.N)
			b.StopTimer()
			require.Equal(b, tally{done: nodes - 4, busy: 1 + b.N}, *t)
		})
	}
}
