package goap

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/search"
)

// searching returns the goal of the search in progress, or -1.
func (f *frame) searching() int { return indexOf(f.goalIDs, f.st.search.goal) }

func (f *frame) dropSearch() {
	f.st.search.forget()
	f.release(f.s)
}

// choose goes down the candidates to the first that has a plan, or may yet have
// one, and reports whether there is any.
func (f *frame) choose() bool {
	if !f.isCandidate(f.searching()) {
		f.dropSearch()
	}
	for i, best := range f.s.ranked {
		if best.goal == f.goal && len(f.st.rest()) > 0 {
			f.dropSearch()
		} else if !f.planFor(best.goal) {
			continue
		}
		if f.observed() {
			f.reportOutranked(best, f.s.ranked[i+1:])
		}
		return true
	}
	return false
}

// planFor searches for a goal and changes to its plan. It reports false if there
// is none, and true also if the search or the change has to wait.
func (f *frame) planFor(goal int) bool {
	fresh := goal != f.searching()
	if fresh && !f.begin(goal) {
		return false
	}
	status := f.advance(goal, fresh)
	switch status {
	case search.Open:
		f.reportSearch(goal)
		return true
	case search.Found, search.Satisfied:
		f.s.found = f.s.found[:0]
		for _, action := range f.s.work.Plan() {
			f.s.found = append(f.s.found, f.actionIDs[action])
		}
		if !fresh && !f.valid(f.s.found, goal, -1) {
			f.dropSearch()
			return f.planFor(goal)
		}
		f.adopt(goal)
		return true
	case search.Overflow:
		action, fact := f.s.work.Fault()
		f.c.Fault(f.overflow(f.actions[action].name, fact))
	}
	current := &f.st.search
	*f.goalNodes[goal].noPlan.In(f.core) = failedSearch{f.fingerprint(goal, current.start, current.costs), Outcome(status)}
	f.reportNoPlan(goal, current.start, current.costs)
	f.dropSearch()
	if goal == f.goal {
		f.endGoal(brain.Failure)
	}
	return false
}

func (f *frame) fingerprint(goal int, values []int64, costs []float64) uint64 {
	return f.goals[goal].task.Fingerprint(f.goalNodes[goal].signature, values, costs)
}

// begin freezes a new search in place of any other, unless the goal is known to
// have no plan.
func (f *frame) begin(goal int) bool {
	node, s := &f.goalNodes[goal], f.s
	noPlan := node.noPlan.In(f.core)
	// If a goal that keeps failing could cut in, then in a changing world no
	// search for a lesser one would ever end.
	if noPlan.outcome != 0 && f.searching() >= 0 {
		f.decline(f.goalIDs[goal], "no plan", "it had no plan, and another search is in progress")
		return false
	}
	s.costs = s.costs[:0]
	for _, action := range f.goals[goal].task.Actions() {
		s.costs = append(s.costs, f.cost(action, goal, true))
	}
	// An overflow is not settled: it may come from a counter that nothing tests.
	settled := noPlan.outcome == NoPlan || noPlan.outcome == OutOfBudget
	if settled && noPlan.inputs == f.fingerprint(goal, s.values, s.costs) {
		f.reportNoPlan(goal, s.values, s.costs)
		return false
	}
	*noPlan = failedSearch{}
	f.dropSearch()
	old := &f.st.search
	*old = searchState{
		goal: f.goalIDs[goal], signature: node.signature,
		start: append(old.start, s.values...), costs: append(old.costs, s.costs...),
	}
	return true
}

// advance spends what it may of this frame's expansions on the frozen search.
// A search holds a workspace only once it has expanded a state, since in a crowd
// most of them may be waiting for their first.
func (f *frame) advance(goal int, fresh bool) search.Status {
	current, g, w := &f.st.search, &f.goals[goal], f.s.work
	allowed := min(f.left, f.core.Allowance())
	if !fresh && allowed == 0 && current.expanded == 0 {
		f.core.Spend(0, f.left > 0)
		return search.Open
	}
	// After a restore, the workspace may hold another search or a later moment.
	if w == nil || w.goal != goal || w.Expanded() > current.expanded ||
		!slices.Equal(w.start, current.start) || !slices.Equal(w.costs, current.costs) {
		if w == nil {
			w = f.pool.get()
		}
		f.s.work, w.goal = w, goal
		w.start, w.costs = append(w.start[:0], current.start...), append(w.costs[:0], current.costs...)
		w.Begin(g.task, w.start, w.costs, g.limits)
	}
	// Catching up is free, or a restored search would end on a later frame.
	w.Run(current.expanded - w.Expanded())

	before := w.Expanded()
	status := w.Run(allowed)
	spent := w.Expanded() - before
	f.core.Spend(spent, status == search.Open && allowed < f.left)
	f.left -= spent
	if current.expanded = w.Expanded(); current.expanded == 0 && status == search.Open {
		f.release(f.s)
	}
	return status
}

// adopt changes to the plan that was found. If a window is open the search is
// kept instead, and yields the plan again next frame.
func (f *frame) adopt(goal int) {
	if !f.c.TryAbort(f.busy()) {
		f.decline(f.goalIDs[goal], "held", "its plan waits for a window to close")
		return
	}
	f.st.steps, f.st.done = append(f.st.steps[:0], f.s.found...), 0
	if goal != f.goal {
		f.endGoal(brain.Aborted)
	}
	f.reportChoice(goal)
	f.dropSearch()
	f.goal, f.s.goalResult = goal, brain.Running
	f.c.Run(f.goalIDs[goal])
}
