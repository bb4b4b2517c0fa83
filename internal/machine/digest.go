package machine

import (
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// digest is the [run.Slot.Digest] of a delayed transition's timer. Rewind keeps up to a frame of overshoot.
func (t *transition) digest(s *run.State, d *run.Digest) {
	c := erased.ContextOf(s)
	d.Time(t.elapsed(c), min(t.delay.Peek(c), run.Forever-d.Delta)+d.Delta)
}

// digestPause is that of the timer of a state's interruptions. The digests of the
// transitions have taken off its time, and no more than a frame of it is ever refunded.
func (st *state) digestPause(s *run.State, d *run.Digest) {
	if c := erased.ContextOf(s); st.interrupted(c) {
		d.Time(c.Elapsed(*st.pause.Get(c)), d.Delta)
	}
}
