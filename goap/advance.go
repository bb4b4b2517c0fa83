package goap

import (
	"math"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/budget"
)

// advance spends what it may of this frame's expansions on a search. It returns how
// the search stands, and its workspace.
//
// A search holds a workspace only once it has expanded a state, since in a crowd
// most of them may be waiting for their first.
func (f *frame) advance(goal int, st *searchState, memory *footprint, fresh bool) (status search.Status, w *workspace) {
	allowed := min(f.left, f.allowance())
	if !fresh && allowed == 0 && st.expanded == 0 {
		f.c.Expanded(0, f.left > 0)
		return search.Open, nil
	}
	if w = f.s.work(goal); w == nil {
		w = f.pool.get()
		f.s.works = append(f.s.works, w)
		f.replay(w, goal, st)
	} else if w.Expanded() > st.expanded || !slices.Equal(w.start, st.start) || !slices.Equal(w.costs, st.costs) {
		f.replay(w, goal, st) // a restore has left it with another search, or a later moment
	}
	w.Run(st.expanded - w.Expanded())

	most := math.MaxInt
	if room := f.core.Room(); room > 0 && allowed < f.Goals[goal].Limits.Budget {
		most = w.Size() + room
	}
	before := w.Expanded()
	status = w.RunWithin(allowed, most)
	st.expanded = w.Expanded()
	f.left -= st.expanded - before
	f.c.Expanded(st.expanded-before, status == search.Open && f.left > 0)
	switch {
	case status != search.Open:
		f.ended, *memory = true, footprint{}
		return status, w
	case st.expanded == 0:
		f.release(f.s, goal)
		return status, nil
	case w.inherited > 2*w.Size()+minSlack && w.inherited > 2*w.Size()+f.pool.slack():
		*w = workspace{}
		f.replay(w, goal, st)
	}
	*memory = footprint{int64(w.Size()), max(memory.peak, int64(w.Size()))}
	return status, w
}

// replay brings a workspace to where a search has got to. It counts against no
// limit, or a restored search would end on a later frame.
func (f *frame) replay(w *workspace, goal int, st *searchState) {
	w.goal, w.start, w.costs = goal, append(w.start[:0], st.start...), append(w.costs[:0], st.costs...)
	w.Begin(f.Model, &f.Goals[goal], w.start, w.costs)
	w.Run(st.expanded)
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
