package guide

import (
	"slices"
	"time"

	"github.com/wits/wits/internal/run"
)

// Decided is the outcome of the next draw of some kind by any of some nodes.
type Decided struct {
	Nodes []int32
	// Source is where it was written, if it was.
	Source string
	// Outcome returns it, or false if it cannot be that of the draw.
	Outcome func(run.Draw) (int64, bool)
}

// Script is a [run.Guide] that decides some draws, and leaves the rest to the brain.
type Script struct {
	Moment
	// Waiting are in the order in which they are to be used. Each is used once.
	Waiting []Decided
}

// Touch implements [run.Guide].
func (*Script) Touch(*run.Slot) {}

// Timed implements [run.Guide].
func (*Script) Timed(*run.Slot, time.Duration) {}

// Choose implements [run.Guide].
func (p *Script) Choose(s *run.State, d run.Draw) (int64, bool) {
	for i, w := range p.Waiting {
		if !slices.Contains(w.Nodes, Node(s)) {
			continue
		}
		if outcome, ok := w.Outcome(d); ok {
			p.Waiting = slices.Delete(p.Waiting, i, i+1)
			return outcome, true
		}
	}
	return 0, false
}
