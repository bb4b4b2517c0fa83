package goap

import (
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/search"
)

// review gives up a plan that is no longer of use, and a goal that is reached
// or no longer wanted. It reports false if a window keeps it from doing so.
func (f *frame) review(reached bool) bool {
	busy := f.busy()
	action := indexOf(f.actionIDs, busy)
	wanted := f.isCandidate(f.goal)
	if wanted && len(f.st.rest()) > 0 {
		if action < 0 {
			f.skipNeedless()
		}
		if f.valid(f.rest(), f.goal, action) {
			return true
		}
	}
	if (action >= 0 || reached && f.finishes) && !f.c.TryAbort(busy) {
		return false
	}
	f.st.forgetPlan()
	if reached {
		f.endGoal(brain.Success)
	} else if !wanted {
		f.endGoal(brain.Aborted)
	}
	return true
}

func (f *frame) skipNeedless() {
	for len(f.st.rest()) > 1 {
		r := f.rest()
		if _, flawed := f.simulate(r.from(1), f.goal, -1); flawed {
			return
		}
		if v := f.s.view; v != nil && v.Moves(indexOf(f.actionIDs, r.steps[0]), r.id(0), f.s.values) {
			return // it may be there to make the rest cheaper
		}
		f.decline(f.st.rest()[0], "needless", "the rest of the plan no longer needs it")
		f.st.done++
	}
}

// valid reports whether steps, of which the first may be the running action,
// can all be used and lead from the present facts to the goal.
func (f *frame) valid(r route, goal, running int) bool {
	if flaw, flawed := f.simulate(r, goal, running); flawed {
		if f.observed() {
			f.reportFlaw(flaw)
		}
		return false
	}
	for _, step := range r.steps {
		action := indexOf(f.actionIDs, step)
		if math.IsInf(f.cost(action, goal, running < 0), 1) {
			if f.observed() {
				f.reportGivenUp(fmt.Sprintf("%q is unusable for now", f.Actions[action].Name))
			}
			return false
		}
	}
	return f.s.view == nil || f.targetsUsable(r, goal, running < 0)
}

// A flaw is a condition of a step or a goal that would not hold in its turn, or
// else a fact that a step would overflow.
type flaw struct {
	of       brain.Child
	cond     search.Cond
	overflow bool
	// In a domain that has targets, these are the step's, the condition in words, and whether the target is gone.
	id   int64
	need string
	gone bool
}

// simulate tries steps out on a copy of the facts.
//
// A running action may have had some of its effects already. So its own needs
// of the facts that it changes are let pass, and so are later needs of those
// that it adds to, whose final values cannot be known until it ends.
func (f *frame) simulate(r route, goal, running int) (flaw, bool) {
	if f.s.view != nil {
		return f.simulateTargets(r, goal, running)
	}
	trial := f.s.trial
	copy(trial, f.s.values)
	var underway []search.Effect
	if running >= 0 {
		underway = f.Rules[running].Effects
	}
	unmet := func(conds []search.Cond, own bool) int {
		return slices.IndexFunc(conds, func(c search.Cond) bool {
			return !c.Admits(trial[c.Var]) &&
				!slices.ContainsFunc(underway, func(e search.Effect) bool { return e.Var == c.Var && (own || e.Add) })
		})
	}
	for i, step := range r.steps {
		rule := &f.Rules[indexOf(f.actionIDs, step)]
		if at := unmet(rule.Pre, i == 0); at >= 0 {
			return flaw{of: step, cond: rule.Pre[at]}, true
		}
		if fact := rule.Apply(trial); fact >= 0 {
			return flaw{of: step, cond: search.Cond{Var: fact}, overflow: true}, true
		}
	}
	conds := f.Goals[goal].Conds
	if at := unmet(conds, false); at >= 0 {
		return flaw{of: f.goalIDs[goal], cond: conds[at]}, true
	}
	return flaw{}, false
}

// cost returns what an action costs now towards a goal, which is infinite if it
// cannot be used. Unless priced, it takes a computed cost to be finite without asking.
func (f *frame) cost(action, goal int, priced bool) float64 {
	if f.avoids(action, goal) {
		return math.Inf(1)
	}
	a := &f.Actions[action]
	cost := a.Cost
	self := f.actAs(f.actionIDs[action])
	failing := f.failing(f.actionNodes[action].usable)
	if failing != "" {
		cost = math.Inf(1)
	} else if priced {
		var err error
		if cost, err = a.Price(f.core); err != nil {
			f.c.Fault(err)
		}
	}
	f.actAs(self)
	if f.observed() {
		f.notes().actions[action] = usability{failing, math.IsInf(cost, 1)}
	}
	return cost
}
