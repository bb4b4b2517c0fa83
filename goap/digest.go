package goap

import (
	"time"

	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// These are the [run.Slot.Digest] of a planner's slots. The times since which it has been
// failing, and in a grace, count only by which failures they keep out of plans.

func (p *planner) digest(s *run.State, d *run.Digest) {
	st := p.state.In(s)
	d.Uint(uint64(len(st.rest())))
	for _, step := range st.rest() {
		d.Uint(uint64(step))
	}
	if p.Lists != nil { // the slot of its targets has those of the steps that are done
		d.Uint(uint64(st.done))
	}
	if d.Bool(st.failing); st.search.goal != 0 {
		value.RefTo(&st.search).AddTo(&d.Hash)
	}
}

// digestMore leaves out the sizes of searches, which matter only in a crowd.
func (p *planner) digestMore(s *run.State, d *run.Digest) {
	more := p.more.In(s)
	d.Bool(more.open)
	d.Uint(uint64(more.grace.Left)<<8 | uint64(more.grace.Updates))
	for i := range more.interrupted {
		x := more.interrupted[i]
		x.since, x.memory = min(s.Frame-x.since, budget.Patience+1), footprint{}
		value.RefTo(&x).AddTo(&d.Hash)
	}
}

// digestAction sets the digests of an action's failures.
func (p *planner) digestAction(action int) {
	n, a := &p.actionNodes[action], &p.Actions[action]
	add := func(s *run.State, d *run.Digest, x failure) {
		if x == (failure{}) {
			return
		}
		st, more := p.state.In(s), p.more.In(s)
		failing := s.Started(p.state.Host) && st.failing && x.Until > st.since
		graced := more.grace.Holds() && x.Until > more.graceSince
		if x.Until > s.Now || x.InARow > 0 && a.BackOff.Given || x.Target != 0 || failing || graced {
			x.digest(s, d, a.Wait)
			if d.Bool(failing); graced {
				d.Time(x.Until-more.graceSince, a.Wait(x.InARow))
			}
		}
	}
	n.avoided.Digest = func(s *run.State, d *run.Digest) {
		x := failure{Until: *n.avoided.In(s)}
		if n.inARow.Slot != nil {
			x.InARow = *n.inARow.In(s)
		}
		add(s, d, x)
	}
	if n.inARow.Slot != nil {
		n.inARow.Digest = run.Nothing
	}
	if n.failed.Slot != nil {
		n.failed.Digest = func(s *run.State, d *run.Digest) {
			for _, x := range n.failed.In(s).List {
				add(s, d, x)
			}
		}
	}
}

// digest counts the failures in a row by the waits that they lead to.
func (x *failure) digest(s *run.State, d *run.Digest, wait func(failures int64) time.Duration) {
	d.Uint(uint64(x.Target))
	d.Time(x.Until-s.Now, run.Forever)
	d.Time(wait(x.InARow), run.Forever)
	d.Time(wait(x.InARow+1), run.Forever)
}
