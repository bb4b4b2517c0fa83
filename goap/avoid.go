package goap

import (
	"math"
	"slices"
	"time"
)

// avoid leaves an action that has just failed out of plans.
func (f *frame) avoid(action int) {
	now, d := f.core.Now, f.Actions[action].Avoid
	if d == 0 {
		return
	}
	*f.actionNodes[action].avoided.In(f.core) = now + min(d, math.MaxInt64-now)
	if !f.st.failing && f.goal >= 0 {
		f.st.failing, f.st.since = true, now
	}
	if !f.more.grace.Holds() {
		f.more.graceSince = now
	}
	f.more.grace.Begin()
}

// avoids reports whether an action is left out of the plans for a goal.
func (f *frame) avoids(action, goal int) bool {
	until := *f.actionNodes[action].avoided.In(f.core)
	return until > f.core.Now || f.st.failing && goal == f.goal && until > f.st.since || f.more.grace.Holds() && f.failedInGrace(action)
}

// failedInGrace reports whether an action's failure is one of those that have
// followed each other with no end to the grace between them. Such an action stays
// avoided, or in long frames the best goals would take turns to fail, and hide the rest.
func (f *frame) failedInGrace(action int) bool {
	until := *f.actionNodes[action].avoided.In(f.core)
	return until > f.more.graceSince && until-f.more.graceSince >= f.Actions[action].Avoid
}

// graceFailures returns how many actions have failed in the grace, and whether the time
// of any is up.
func (f *frame) graceFailures() (n int, due bool) {
	for action := range f.Actions {
		if f.failedInGrace(action) {
			n, due = n+1, due || f.avoidedFor(action) <= 0
		}
	}
	return n, due
}

// endNeedlessGrace lets the failed actions back on time if no goal could have a plan
// without them. Several could take turns to fail, though, and so hide the fallback, or
// keep the planner from finishing.
func (f *frame) endNeedlessGrace() {
	n, due := f.graceFailures()
	if due && (n == 1 || !f.finishes && f.fallback == 0) && !slices.ContainsFunc(f.s.ranked, f.mayHavePlan) {
		f.more.endGrace()
	}
}

// mayHavePlan reports false if a goal is out of reach without the avoided actions.
// It does not call the game.
func (f *frame) mayHavePlan(c candidate) bool {
	g, costs := &f.Goals[c.goal], f.s.costs[:0]
	for _, action := range g.Task.Actions() {
		cost := 1.0
		if f.avoids(action, c.goal) {
			cost = math.Inf(1)
		}
		costs = append(costs, cost)
	}
	f.s.costs = costs
	w := f.pool.get()
	defer f.pool.put(w)
	w.Begin(g.Task, f.s.values, costs, g.Limits)
	return w.MayReach()
}

// endGrace notes that there is no plan to protect.
func (m *moreState) endGrace() {
	m.grace.End()
	m.graceSince = 0
}

// avoidedFor returns how much longer an action is avoided, if that is positive.
func (f *frame) avoidedFor(action int) time.Duration {
	return max(0, *f.actionNodes[action].avoided.In(f.core)) - f.core.Now
}
