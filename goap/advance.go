package goap

import (
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/budget"
)

// advance spends what it may of this frame's expansions on a search. It returns how
// the search stands, and its course if it has ended.
//
// A search holds a workspace only once it has expanded a state, since in a crowd
// most of them may be waiting for their first.
func (f *frame) advance(goal int, st *searchState, memory *footprint, fresh bool) (search.Status, *model.Course) {
	allowed, room := min(f.left, f.allowance()), 0
	if !fresh && allowed == 0 && st.expanded == 0 {
		f.c.Expanded(0, f.left > 0)
		f.release(f.s, goal)
		return search.Open, nil
	}
	if allowed < f.Goals[goal].Limits.Budget {
		room = max(0, f.core.Room())
	}
	course, at := f.recall(goal, st, allowed, room)
	if course == nil {
		course, at = f.expand(goal, st, allowed, room)
	}
	spent := max(0, at.Expanded-st.expanded)
	st.expanded, f.left = at.Expanded, f.left-spent
	f.c.Expanded(spent, at.Status == search.Open && f.left > 0)
	if at.Status != search.Open {
		f.ended, *memory = true, footprint{}
		return at.Status, course
	}
	if st.expanded == 0 {
		f.release(f.s, goal)
		return search.Open, nil
	}
	if w := f.s.work(goal); w != nil {
		if f.pool.Oversized(w, at.Size) { // a crowd counts only at.Size
			*w = model.Workspace{}
			f.replay(w, goal, st)
		}
		w.Paused = true
	}
	*memory = footprint{int64(at.Size), max(memory.peak, int64(at.Size))}
	return search.Open, nil
}

// recall returns the course of an earlier search that tells where this one gets to, or nil.
func (f *frame) recall(goal int, st *searchState, allowed, room int) (*model.Course, model.Point) {
	for i := 0; f.s.past != nil && i < len(f.s.past); i++ {
		c := &f.s.past[i]
		if at, ok := c.After(st.expanded, allowed, room); ok && c.IsOf(goal, st.start, st.costs) {
			return c, at
		}
	}
	return nil, model.Point{}
}

// expand runs a search as far as it gets to in this turn, unless it is there already.
func (f *frame) expand(goal int, st *searchState, allowed, room int) (*model.Course, model.Point) {
	w := f.s.work(goal)
	if w != nil && !w.Course.IsOf(goal, st.start, st.costs) { // a restore has left it with another search
		f.release(f.s, goal)
		w = nil
	}
	if f.s.past == nil && (w == nil && st.expanded > 0 || w != nil && w.Expanded() != st.expanded) {
		f.s.past = new(model.PastCourses)
	}
	if w == nil {
		w = f.pool.Get()
		f.s.works = append(f.s.works, w)
		f.replay(w, goal, st)
	} else if w.Expanded() < st.expanded {
		w.Run(st.expanded - w.Expanded())
		w.Course.Follow(&w.Search)
	}
	from := min(st.expanded, w.Expanded()) // a damaged save may claim more than there are
	at, known := w.Course.After(from, allowed, room)
	if !known {
		most := math.MaxInt
		if room > 0 {
			most = w.Course.SizeAt(from) + room
		}
		w.RunWithin(allowed-(w.Expanded()-from), most)
		w.Course.Follow(&w.Search)
		at, _ = w.Course.After(from, allowed, room)
	}
	return &w.Course, at
}

// replay brings a workspace to where a search has got to. It counts against no
// limit, or a restored search would end on a later frame.
func (f *frame) replay(w *model.Workspace, goal int, st *searchState) {
	c := &w.Course
	c.Goal, c.Start, c.Costs, w.Paused = goal, append(c.Start[:0], st.start...), append(c.Costs[:0], st.costs...), st.expanded > 0
	w.Begin(f.Model, &f.Goals[goal], c.Start, c.Costs)
	w.Run(st.expanded)
	c.Follow(&w.Search)
}

// allowance returns how many more states a crowd lets this planner expand. It leaves
// equal parts of the member's share to its later planners that are searching, such
// as those inside this one's actions.
func (f *frame) allowance() int {
	all := f.c.Expansions()
	if f.forOthers < 0 && f.core.Lane != nil {
		parts := 1 + budget.SearchingLater(f.core)
		// The remainder goes by chance, since turns could keep step with the crowd's own.
		chance := brain.Rand(uint64(f.core.Frame)<<20 + uint64(f.core.Node))
		if f.forOthers = all - all/parts; chance.Uint64()%uint64(parts) < uint64(all%parts) {
			f.forOthers--
		}
	}
	return all - max(0, f.forOthers)
}
