package goap

import (
	"math"
	"time"
)

// avoid leaves an action that has just failed out of plans.
func (f *frame) avoid(action int) {
	now, d := f.core.Now, f.actions[action].avoid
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
	return until > f.more.graceSince && until-f.more.graceSince >= f.actions[action].avoid
}

// passGrace counts an update of the plan that has taken the place of a failure.
func (f *frame) passGrace() {
	due := false
	for action := range f.actions {
		due = due || f.avoidedFor(action) <= 0 && f.failedInGrace(action)
	}
	f.more.grace.Pass(due)
}

// avoidedFor returns how much longer an action is avoided, if that is positive.
func (f *frame) avoidedFor(action int) time.Duration {
	return max(0, *f.actionNodes[action].avoided.In(f.core)) - f.core.Now
}
