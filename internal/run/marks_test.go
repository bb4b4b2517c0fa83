package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// chain returns a state whose nodes each host the next, with windows at some.
func chain(nodes int, windows ...int32) *State {
	p := &Program{Nodes: make([]Node, nodes)}
	for id := range p.Nodes {
		p.Nodes[id] = Node{Parent: int32(id - 1), End: int32(nodes)}
	}
	for _, id := range windows {
		p.Windows.Add(id)
	}
	p.Callbacks, p.ListenerCount = make([]Callbacks, nodes), 2
	p.LayOut(nil)
	return &State{Prog: p, Mem: p.Alloc(1)}
}

func TestSearchesOfMarksAgreeWithAPlainLoop(t *testing.T) {
	const nodes = 192
	ids := rapid.SliceOfN(rapid.Int32Range(0, nodes-1), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		s, running := chain(nodes), map[int32]bool{}
		var mask Mask
		for _, id := range ids.Draw(t, "running") {
			s.SetRunning(id)
			running[id] = true
		}
		for _, id := range ids.Draw(t, "mask") {
			mask.Add(id)
		}
		from := rapid.Int32Range(0, nodes).Draw(t, "from")
		to := rapid.Int32Range(from, nodes).Draw(t, "to")
		first, last, masked := int32(-1), int32(-1), int32(-1)
		for id := to - 1; id >= from; id-- {
			if running[id] {
				first, last = id, max(last, id)
				if mask.Has(id) {
					masked = id
				}
			}
		}
		require.Equal(t, []int32{first, last, masked}, []int32{s.Next(from, to), s.Last(from, to), s.NextOf(mask, from, to)})

		s.Marks(0).ClearRange(from, to)
		for id := range int32(nodes) {
			require.Equal(t, running[id] && (id < from || id >= to), s.Running(id))
		}
	})
}

func TestRecountSummarisesTheMarks(t *testing.T) {
	s := chain(3, 1)
	s.Flags = Suspending | Awaiting | Deferred | Busy
	s.Recount()
	assert.Equal(t, Busy, s.Flags)
	s.Wait(2)
	s.Marks(s.Prog.SuspendedAt).Set(1)
	s.Defer(0, 0, 1, false)
	s.Flags = 0
	s.Recount()
	assert.Equal(t, Suspending|Awaiting|Deferred, s.Flags)
}

func TestRangesOfMarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		marks, want := make(Marks, 3), make([]bool, 192)
		for range 6 {
			from := rapid.Int32Range(0, 192).Draw(t, "from")
			to, set := rapid.Int32Range(from, 192).Draw(t, "to"), rapid.Bool().Draw(t, "set")
			if set {
				marks.SetRange(from, to)
			} else {
				marks.ClearRange(from, to)
			}
			for id := range int32(192) {
				if from <= id && id < to {
					want[id] = set
				}
				require.Equal(t, want[id], marks.Has(id))
			}
		}
	})
}
