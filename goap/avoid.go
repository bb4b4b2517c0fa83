package goap

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// A failure is the latest of an action, of an action for one target, or of a goal.
type failure struct {
	Target int64 // its id, or zero
	InARow int64
	Until  time.Duration
}

// failures are those of an action's targets.
type failures struct {
	List []failure `wits:"reuse"`
}

// failureOf returns that of an action as a whole.
func (f *frame) failureOf(action int) failure {
	n := &f.actionNodes[action]
	x := failure{Until: *n.avoided.In(f.core)}
	if n.inARow.Slot != nil {
		x.InARow = *n.inARow.In(f.core)
	}
	return x
}

func (f *frame) targetFailures(action int) []failure {
	if n := &f.actionNodes[action]; n.failed.Slot != nil {
		return n.failed.In(f.core).List
	}
	return nil
}

// failureAt returns that of an action for a target, or nil.
func (f *frame) failureAt(action int, id int64) *failure {
	list := f.targetFailures(action)
	if i := slices.IndexFunc(list, func(x failure) bool { return x.Target == id }); i >= 0 {
		return &list[i]
	}
	return nil
}

// avoid leaves an action that has just failed out of plans, for its target if it has one.
func (f *frame) avoid(action int, id int64) {
	a, n, now := &f.Actions[action], &f.actionNodes[action], f.core.Now
	if a.Wait(1) == 0 {
		if f.goal >= 0 && f.Goals[f.goal].BackOff.Given { // it would never run out of plans
			f.endGoal(brain.Failure)
		}
		return
	}
	x := f.failureOf(action)
	if earlier := f.failureAt(action, id); earlier != nil {
		x = *earlier
	}
	x.Target, x.InARow = id, count(x.InARow)
	if x.Until = f.after(a.Wait(x.InARow)); a.Over != nil {
		f.forgive(action, id)
		n.failed.In(f.core).List = append(f.targetFailures(action), x)
	} else if *n.avoided.In(f.core) = x.Until; n.inARow.Slot != nil {
		*n.inARow.In(f.core) = x.InARow
	}
	if !f.st.failing && f.goal >= 0 {
		f.st.failing, f.st.since = true, now
	}
	if !f.more.grace.Holds() {
		f.more.graceSince = now
	}
	f.more.grace.Begin()
}

// forgive forgets an action's failures in a row for a target, and for those that are gone.
func (f *frame) forgive(action int, id int64) {
	if n := &f.actionNodes[action]; n.inARow.Slot != nil {
		*n.inARow.In(f.core) = 0
	} else if n.failed.Slot != nil {
		n.failed.In(f.core).List = slices.DeleteFunc(f.targetFailures(action), func(x failure) bool {
			return x.Target == id || !f.unlisted && f.s.view.Place(action, x.Target) < 0
		})
	}
}

// revive forgets that an action has failed, and with that the plan that was made without it.
func (p *planner) revive(s *run.State, action int) {
	n := &p.actionNodes[action]
	if *n.avoided.In(s) == 0 && (n.failed.Slot == nil || len(n.failed.In(s).List) == 0) {
		return
	}
	if *n.avoided.In(s) = 0; n.inARow.Slot != nil {
		*n.inARow.In(s) = 0
	} else if n.failed.Slot != nil {
		n.failed.In(s).List = n.failed.In(s).List[:0]
	}
	p.state.In(s).forgetPlan()
}

// avoids reports whether an action is left out of the plans for a goal, whatever its target.
func (f *frame) avoids(action, goal int) bool { return f.sitsOut(action, goal, f.failureOf(action)) }

// sitsOut reports whether a failure of an action still counts for a goal.
func (f *frame) sitsOut(action, goal int, x failure) bool {
	return x.Until > f.core.Now || f.st.failing && goal == f.goal && x.Until > f.st.since || f.more.grace.Holds() && f.inGrace(action, x)
}

// inGrace reports whether an action's failure is one of those that have
// followed each other with no end to the grace between them. Such an action stays
// avoided, or in long frames the best goals would take turns to fail, and hide the rest.
func (f *frame) inGrace(action int, x failure) bool {
	return x.Until > f.more.graceSince && x.Until-f.more.graceSince >= f.Actions[action].Wait(x.InARow)
}

// graceFailures returns how many failures there have been in the grace, and whether the time
// of any is up.
func (f *frame) graceFailures() (n int, due bool) {
	note := func(action int, x failure) {
		if f.inGrace(action, x) {
			n, due = n+1, due || x.Until <= f.core.Now
		}
	}
	for action := range f.Actions {
		note(action, f.failureOf(action))
		for _, x := range f.targetFailures(action) {
			note(action, x)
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
	if !f.readCosts(c.goal, false) {
		return false
	}
	w := f.pool.Get()
	defer f.pool.Put(w)
	w.Begin(f.Model, &f.Goals[c.goal], f.s.values, f.s.costs)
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
