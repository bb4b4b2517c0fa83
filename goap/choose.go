package goap

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
)

// searching returns the goal of the search in progress, or -1.
func (f *frame) searching() int { return indexOf(f.goalIDs, f.st.search.goal) }

func (f *frame) dropSearch() {
	f.release(f.s, f.searching())
	f.st.search.forget()
	f.more.open, f.more.memory = false, footprint{}
}

// choose goes down the candidates to the first that has a plan, or may yet have
// one, and reports whether there is any.
func (f *frame) choose() bool {
	if f.st.search.goal != 0 && !f.isCandidate(f.searching()) {
		f.setAside()
	}
	if f.more.grace.Holds() && len(f.st.rest()) == 0 && !f.more.open {
		f.endNeedlessGrace()
	}
	for i, best := range f.s.ranked {
		if best.goal == f.goal && len(f.st.rest()) > 0 {
			f.setAside()
		} else if !f.planFor(best.goal) {
			continue
		}
		if f.observed() {
			f.reportOutranked(best, f.s.ranked[i+1:])
		}
		return true
	}
	f.more.endGrace()
	return false
}

// planFor searches for a goal and changes to its plan. It reports false if there
// is none, and true also if the search or the change has to wait.
func (f *frame) planFor(goal int) bool {
	if i := f.interruptedAt(goal); i >= 0 {
		x := &f.more.interrupted[i]
		spare := f.spare(goal, x)
		if _, flawed := f.simulate(spare, goal, -1); !flawed && f.valid(spare, goal, -1) {
			f.adopt(goal, spare, x.cost)
			return true
		}
		if x.search.goal != 0 {
			f.setAside()
			f.swapSearch(&f.more.interrupted[i])
			f.more.open = true
		}
		if goal == f.searching() && f.c.Expansions() < f.left {
			f.advanceAside(f.st.search.expanded) // goals that come and go share alike
		}
	}
	fresh := goal != f.searching()
	if fresh && !f.begin(goal) {
		return false
	}
	waited := !fresh && !f.more.open // it has ended, and a window has held its plan back
	status, c := f.advance(goal, &f.st.search, &f.more.memory, fresh)
	f.more.open = status == search.Open
	switch status {
	case search.Open:
		f.reportSearch(goal)
		return true
	case search.Found, search.Satisfied:
		if f.s.found = f.routeOf(f.s.found, c); !fresh && !f.valid(f.s.found, goal, -1) {
			if !waited {
				f.keepSpare(c)
			}
			f.dropSearch()
			return f.planFor(goal)
		}
		if !f.adopt(goal, f.s.found, c.Cost) {
			if w := f.s.work(goal); w != nil && &w.Course == c {
				f.pool.Trim(w) // the search is kept, to yield the plan again next frame
			}
		}
		return true
	}
	f.giveUp(c, status)
	f.dropSearch()
	if i := f.interruptedAt(goal); i >= 0 && f.more.interrupted[i].inherited {
		f.unsure = true
	}
	return false
}

// giveUp records that a search has ended with no plan.
func (f *frame) giveUp(c *model.Course, status search.Status) {
	if status == search.Overflow {
		f.c.Fault(f.Overflow(f.Actions[c.FaultAction].Name, c.FaultFact))
	}
	*f.goalNodes[c.Goal].noPlan.In(f.core) = failedSearch{f.fingerprint(c.Goal, c.Start, c.Costs), Outcome(status)}
	f.reportNoPlan(c.Goal, c.Start, c.Costs)
	if c.Goal == f.goal {
		f.endGoal(brain.Failure)
	}
}

func (f *frame) fingerprint(goal int, values []int64, costs []float64) uint64 {
	if g := &f.Goals[goal]; g.Task == nil {
		return f.s.view.Fingerprint(g, f.goalNodes[goal].signature, values, costs)
	}
	return f.Goals[goal].Task.Fingerprint(f.goalNodes[goal].signature, values, costs)
}

// begin starts a new search in place of any other, unless the goal is known to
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
	if !f.readCosts(goal, true) {
		f.decline(f.goalIDs[goal], "no plan", "it has too many targets to search")
		return false
	}
	// An overflow is not settled: it may come from a counter that nothing tests.
	settled := noPlan.outcome == NoPlan || noPlan.outcome == OutOfBudget
	if settled && noPlan.inputs == f.fingerprint(goal, s.values, s.costs) {
		f.reportNoPlan(goal, s.values, s.costs)
		return false
	}
	*noPlan = failedSearch{}
	f.setAside()
	if i := f.interruptedAt(goal); i >= 0 {
		f.more.interrupted[i].inherited = false
	}
	old := &f.st.search
	*old = searchState{
		goal: f.goalIDs[goal], signature: node.signature,
		start: append(old.start, s.values...), costs: append(old.costs, s.costs...),
	}
	return true
}

// adopt changes to a plan for a goal, and reports false if an open window keeps it from that.
func (f *frame) adopt(goal int, r route, cost float64) bool {
	if !f.c.TryAbort(f.busy()) {
		f.decline(f.goalIDs[goal], "held", "its plan waits for a window to close")
		return false
	}
	f.st.steps, f.st.done = append(f.st.steps[:0], r.steps...), 0
	if f.s.view != nil {
		t := f.targets.In(f.core)
		t.IDs = append(t.IDs[:0], r.ids...)
	}
	if goal != f.goal {
		f.endGoal(brain.Aborted)
	}
	f.reportChoice(goal, cost)
	f.setAside()
	if i := f.interruptedAt(goal); i >= 0 {
		f.more.forget(i)
		*f.goalNodes[goal].noPlan.In(f.core) = failedSearch{} // a spare plan comes with no new search
	}
	f.goal, f.s.goalResult = goal, brain.Running
	f.c.Run(f.goalIDs[goal])
	return true
}
