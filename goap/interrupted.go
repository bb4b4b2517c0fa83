package goap

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/budget"
)

// An interrupted goal is one that has lost a search over several frames: to a better
// goal, to the planner's host, by not being wanted, or because its plan was out of date.
// If the cause comes and goes, that could happen for ever, so from then on its work is kept.
type interrupted struct {
	goal brain.Child
	// since is the last frame in which it was wanted and had no spare plan.
	since int64
	// inherited says that its search may have begun in an earlier run.
	inherited bool
	// search has been set aside, and goes on in the background.
	search searchState
	memory footprint
	// spare is a plan that could not be used when it was found.
	spare []brain.Child `wits:"reuse"`
	cost  float64
}

func (x *interrupted) expired(frame int64) bool { return frame-x.since > budget.Patience }

// interruptedAt returns a goal's place among the interrupted, or -1.
func (f *frame) interruptedAt(goal int) int {
	for i := range f.more.interrupted {
		if f.more.interrupted[i].goal == f.goalIDs[goal] {
			return i
		}
	}
	return -1
}

// interrupt returns a goal's record, and whether it is new.
func (f *frame) interrupt(goal int) (x *interrupted, isNew bool) {
	list := &f.more.interrupted
	if i := f.interruptedAt(goal); i >= 0 {
		return &(*list)[i], false
	}
	*list = slices.Grow(*list, 1)[:len(*list)+1]
	x = &(*list)[len(*list)-1]
	x.search.forget()
	*x = interrupted{goal: f.goalIDs[goal], since: f.core.Frame, search: x.search, spare: x.spare[:0]}
	return x, true
}

// forget removes a record. Its buffers stay beyond the list's end, for the next.
func (m *moreState) forget(i int) {
	list, last := m.interrupted, len(m.interrupted)-1
	list[i], list[last] = list[last], list[i]
	m.interrupted = list[:last]
}

// keepSpare keeps the plan that a search has found for when it will do.
func (f *frame) keepSpare(c *model.Course) {
	x, _ := f.interrupt(c.Goal)
	r := f.routeOf(f.spare(c.Goal, x), c)
	if x.spare, x.cost, x.since = r.steps, c.Cost, f.core.Frame; f.s.view != nil {
		f.goalNodes[c.Goal].spare.In(f.core).IDs = r.ids
	}
}

// setAside takes the search in progress out of the way. The first time that a goal's
// is, it is dropped, since most changes of mind last.
func (f *frame) setAside() {
	if f.st.search.goal == 0 {
		return
	}
	if f.more.open {
		if x, isNew := f.interrupt(f.searching()); !isNew {
			f.swapSearch(x)
		}
	}
	f.dropSearch()
}

// swapSearch exchanges the search in progress with one that is set aside.
func (f *frame) swapSearch(x *interrupted) {
	f.st.search, x.search = x.search, f.st.search
	f.more.memory, x.memory = x.memory, f.more.memory
}

// ageInterrupted forgets the old records.
func (f *frame) ageInterrupted() {
	for i := len(f.more.interrupted) - 1; i >= 0; i-- {
		x := &f.more.interrupted[i]
		if len(x.spare) == 0 && f.isCandidate(indexOf(f.goalIDs, x.goal)) {
			x.since = f.core.Frame
		}
		if x.expired(f.core.Frame) {
			f.more.forget(i)
		}
	}
}

// advanceAside advances the shortest of the searches that are set aside, if it has
// expanded fewer states than limit. So a goal need not be the best, or even wanted,
// on the frames that a crowd's share comes round.
func (f *frame) advanceAside(limit int) {
	var next *interrupted
	for i := range f.more.interrupted {
		if x := &f.more.interrupted[i]; x.search.goal != 0 && x.search.expanded < limit {
			next, limit = x, x.search.expanded
		}
	}
	if next == nil {
		return
	}
	status, c := f.advance(indexOf(f.goalIDs, next.goal), &next.search, &next.memory, false)
	if status == search.Open {
		return
	}
	if status == search.Found {
		f.keepSpare(c)
	} else {
		f.giveUp(c, status)
	}
	next.search.forget()
}
