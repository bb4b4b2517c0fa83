package goap

import (
	"slices"

	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// account tells a crowd what searches the frame has left unfinished.
func (f *frame) account() {
	for _, w := range slices.Backward(f.s.works) { // a restore, or a record that is forgotten, may leave one with no search
		goal := w.Course.Goal
		if i := f.interruptedAt(goal); goal != f.searching() && (i < 0 || f.more.interrupted[i].search.goal == 0) {
			f.release(f.s, goal)
		}
	}
	next, lost := budget.Demand{Updated: f.core.Frame}, int64(0)
	for i := range f.more.interrupted {
		if x := &f.more.interrupted[i]; x.search.goal != 0 {
			next.Searches, next.Bytes, lost = next.Searches+1, next.Bytes+x.memory.bytes, max(lost, x.memory.peak-x.memory.bytes)
		}
	}
	if m := f.more.memory; f.more.open { // it must not wait for room that only the others need
		next.Searches, next.Bytes, lost = next.Searches+1, next.Bytes+m.bytes, m.peak-m.bytes
	}
	next.Need = next.Bytes + lost
	switch d := f.demand.In(f.core); {
	case next.Searches == 0:
		if next = (budget.Demand{}); d.Searches > 0 {
			f.c.Expanded(0, false) // it waits for no more
		}
	case !f.ended:
		next.Since = d.Since
	}
	*f.demand.In(f.core) = next
}

// releaseMemory frees the memory of a brain's unfinished searches, for a crowd that is
// short of it. They begin again, from the same facts.
func (p *planner) releaseMemory(s *run.State) {
	more := p.more.In(s)
	if more.open {
		p.state.In(s).search.expanded = 0
	}
	for i := range more.interrupted {
		x := &more.interrupted[i]
		x.search.expanded, x.memory.bytes = 0, 0
	}
	more.memory.bytes, p.demand.In(s).Bytes = 0, 0
	for scratch := *p.scratch.Get(erased.ContextOf(s)); scratch != nil && len(scratch.works) > 0; {
		p.release(scratch, scratch.works[0].Course.Goal)
	}
}
