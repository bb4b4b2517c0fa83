package goap

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/search"
)

// A frame is one Update of a planner for one agent.
type frame[A any] struct {
	*planner[A]
	c  *brain.Context[A]
	st *state
	s  *scratch

	goal    int  // the one being pursued, or -1
	left    int  // of the slice
	someMet bool // a wanted goal holds already
}

func (p *planner[A]) update(c *brain.Context[A]) brain.Status {
	f := frame[A]{planner: p, c: c, st: p.state.Get(c), s: p.scratchOf(c), goal: p.pursued(c), left: p.slice}
	status, mayStart := f.decide()
	if c.Observed() {
		f.reportPlan()
	}
	if status == brain.Running {
		f.act(mayStart)
	}
	return status
}

// pursued relies on the goals' nodes being consecutive.
func (p *planner[A]) pursued(c *brain.Context[A]) int {
	first := int32(p.goalIDs[0])
	return int(max(-1, run.Of(c).Next(first, first+int32(len(p.goalIDs)))-first))
}

// busy returns the action or the fallback that is running, or zero.
func (f *frame[A]) busy() brain.Child {
	if child := f.c.Current(); child < f.goalIDs[0] {
		return child
	}
	return 0
}

// decide leaves the plan that is to be followed, and says whether anything may
// start in this frame.
func (f *frame[A]) decide() (status brain.Status, mayStart bool) {
	if !f.look() {
		return brain.Running, false
	}
	f.rank()
	reached := f.goal >= 0 && f.met(f.goal)
	if !f.review(reached) {
		return brain.Running, false
	}
	if reached && f.once {
		return brain.Success, false
	}
	if f.c.Held() {
		return brain.Running, false
	}
	if f.choose() || !f.once {
		return brain.Running, true
	}
	switch {
	case !f.c.TryAbort(f.busy()):
		return brain.Running, false
	case f.someMet && len(f.s.ranked) == 0:
		return brain.Success, false
	}
	return brain.Failure, false
}

// look reads the facts, and reports false if a sensor is at fault.
func (f *frame[A]) look() bool {
	for _, k := range f.kept {
		f.s.values[k.index], _ = k.load(run.Of(f.c)) // check has refused what would fail
	}
	if err := f.sense(f.c.Agent, f.c, f.s.values); err != nil {
		f.c.Fault(err)
		return false
	}
	if f.c.Observed() {
		f.reportFacts()
	}
	return true
}

func (f *frame[A]) met(goal int) bool { return search.Unmet(f.goals[goal].conds, f.s.values) < 0 }

// endGoal ends the run of the goal being pursued.
func (f *frame[A]) endGoal(how brain.Status) {
	if f.goal < 0 {
		return
	}
	if f.s.verdict = how; how == brain.Aborted {
		f.c.Abort(f.goalIDs[f.goal])
	} else {
		f.c.Run(f.goalIDs[f.goal])
	}
	f.goal = -1
}

// act gives the frame to what is running, or else to what should start.
func (f *frame[A]) act(mayStart bool) {
	child := f.busy()
	if child == 0 && mayStart {
		child = f.fallback
		if rest := f.st.rest(); len(rest) > 0 {
			child = rest[0]
			f.reportStep(child)
		}
	}
	if child == 0 {
		return
	}
	status := f.c.Run(child)
	if status == brain.Running || child == f.fallback {
		return
	}
	action := indexOf(f.actionIDs, child)
	if status == brain.Failure {
		now := f.c.Now()
		*f.actionNodes[action].avoided.Get(f.c) = now + min(f.actions[action].avoid, math.MaxInt64-now)
		f.st.forgetPlan()
		return
	}
	f.takeEffects(action)
	if f.st.done++; f.st.done >= len(f.st.steps) {
		f.st.forgetPlan()
	}
}

// takeEffects changes the kept facts as an action that has succeeded promised.
func (f *frame[A]) takeEffects(action int) {
	if fact := f.rules[action].Apply(f.s.values); fact >= 0 {
		f.c.Fault(f.overflow(f.actions[action].name, fact))
		return
	}
	for _, k := range f.kept {
		k.store(run.Of(f.c), f.s.values[k.index])
	}
}

// avoidedFor returns how much longer an action is avoided, if that is positive.
func (f *frame[A]) avoidedFor(action int) time.Duration {
	return max(0, *f.actionNodes[action].avoided.Get(f.c)) - f.c.Now()
}

// speakFor makes faults and tests count as a child's, until the node that it
// returns is spoken for again.
func (f *frame[A]) speakFor(node brain.Child) (before brain.Child) {
	s := run.Of(f.c)
	before, s.Node = brain.Child(s.Node), int32(node)
	return before
}

// failing returns the name of the first test that does not hold, or "".
func (f *frame[A]) failing(tests []test[A]) string {
	for _, t := range tests {
		if !t.holds(f.c) {
			return t.name
		}
	}
	return ""
}
