package goap

import (
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A frame is one Update of a planner for one agent.
type frame struct {
	*planner
	c    *erased.Context
	core *run.State // of c
	st   *state
	more *moreState
	s    *scratch

	goal      int  // the one being pursued, or -1
	left      int  // of the slice
	forOthers int  // of a crowd's allowance, or -1 until that is known
	ended     bool // a search has
	unsure    bool // one has found no plan, but from the facts of an earlier run
	unlisted  bool // a list of targets is at fault
	resting   bool // one that is not met is backing off
	someMet   bool // a wanted goal holds already

	givenUp string // why a plan was, if the frame is observed
}

// init makes a zero frame that of an agent. It fills it in place, since a copy is slow.
func (f *frame) init(p *planner, c *erased.Context) {
	core := run.Of(c)
	f.planner, f.c, f.core, f.st, f.more, f.s = p, c, core, p.state.In(core), p.more.In(core), p.scratchOf(c)
	f.goal, f.left, f.forOthers = p.pursued(core), p.slice, -1
}

func (p *planner) update(c *erased.Context) brain.Status {
	var f frame
	f.init(p, c)
	core := f.core
	f.left -= int(min(int64(f.left), f.more.spent.In(core.Frame)))
	slice := f.left
	if f.more.grace.Holds() && len(f.st.rest()) > 0 {
		_, due := f.graceFailures()
		f.more.grace.Pass(due)
	}
	status, mayStart := f.decide()
	if f.more.open || len(f.more.interrupted)+len(f.s.works) > 0 || p.demand.In(core).Searches > 0 {
		f.account()
	}
	if f.observed() {
		f.reportPlan()
	}
	if status == brain.Running {
		f.act(mayStart)
	} else if p.slice != math.MaxInt && f.left < slice {
		f.more.spent.Add(core.Frame, slice-f.left)
	}
	return status
}

func (f *frame) observed() bool { return f.c.Observed() }

// pursued relies on the goals' nodes being consecutive.
func (p *planner) pursued(core *run.State) int {
	first := int32(p.goalIDs[0])
	return int(max(-1, core.Next(first, first+int32(len(p.goalIDs)))-first))
}

// busy returns the action or the fallback that is running, or zero.
func (f *frame) busy() brain.Child {
	if child := f.c.Current(); child < f.goalIDs[0] {
		return child
	}
	return 0
}

// decide leaves the plan that is to be followed, and says whether anything may
// start in this frame.
func (f *frame) decide() (status brain.Status, mayStart bool) {
	if !f.readFacts() {
		return brain.Running, false
	}
	f.rank()
	reached := f.goal >= 0 && f.met(f.goal)
	if !f.review(reached) {
		return brain.Running, false
	}
	if reached && f.finishes {
		return brain.Success, false
	}
	if f.core.Barred(f.core.Node) >= 0 {
		return brain.Running, false
	}
	chosen := f.choose()
	if len(f.more.interrupted) > 0 {
		if f.ageInterrupted(); !f.more.open {
			f.advanceAside(math.MaxInt)
		}
	}
	if chosen || f.unsure || !f.finishes {
		return brain.Running, true
	}
	switch {
	case !f.c.TryAbort(f.busy()):
		return brain.Running, false
	case f.someMet && len(f.s.ranked) == 0 && !f.resting:
		return brain.Success, false
	}
	return brain.Failure, false
}

// readFacts reads the facts, and reports false if a sensor is at fault.
func (f *frame) readFacts() bool {
	for _, k := range f.kept {
		f.s.values[k.Index], _ = k.Load(f.core) // check has refused what would fail
	}
	err := f.Sense(f.core, f.s.values)
	if f.s.view != nil {
		err = f.readTargets(err)
	}
	if err != nil {
		f.c.Fault(err)
		return false
	}
	if f.observed() {
		f.reportFacts()
	}
	return true
}

func (f *frame) met(goal int) bool {
	if f.s.view != nil {
		return f.s.view.Met(&f.Goals[goal], f.s.values)
	}
	return search.Unmet(f.Goals[goal].Conds, f.s.values) < 0
}

// endGoal ends the run of the goal being pursued.
func (f *frame) endGoal(how brain.Status) {
	if f.goal < 0 {
		return
	}
	switch f.st.forgetFailures(); how {
	case brain.Success:
		f.goalSucceeded(f.goal)
	case brain.Failure:
		f.goalFailed()
	}
	if f.s.goalResult = how; how == brain.Aborted {
		f.c.Abort(f.goalIDs[f.goal])
	} else {
		f.c.Run(f.goalIDs[f.goal])
	}
	f.goal = -1
}

// act gives the frame to what is running, or else to what should start.
func (f *frame) act(mayStart bool) {
	child := f.busy()
	if child == 0 && mayStart {
		child = f.fallback
		if rest := f.st.rest(); len(rest) > 0 {
			child = rest[0]
			if f.reportStep(child); f.s.view != nil {
				f.publish(indexOf(f.actionIDs, child))
			}
		}
	}
	if child == 0 {
		return
	}
	status := f.c.Run(child)
	if status == brain.Running || child == f.fallback {
		return
	}
	action, id := indexOf(f.actionIDs, child), f.rest().id(0)
	if status == brain.Failure {
		f.avoid(action, id)
		f.st.forgetPlan()
		return
	}
	f.forgive(action, id)
	f.takeEffects(action, id)
	if f.st.done++; f.st.done >= len(f.st.steps) {
		f.st.forgetPlan()
		f.st.forgetFailures() // this way has had its turn, even if the goal is not met
		f.goalSucceeded(f.goal)
		f.more.endGrace()
	}
}

// takeEffects changes the kept facts as an action that has succeeded promised.
func (f *frame) takeEffects(action int, id int64) {
	var fact int
	if v := f.s.view; v == nil || f.unlisted {
		fact = f.Rules[action].Apply(f.s.values)
	} else {
		fact = v.Apply(action, id, f.s.values)
		v.Store(f.core, f.s.values)
	}
	if fact >= 0 {
		f.c.Fault(f.Overflow(f.Actions[action].Name, fact))
		return
	}
	for _, k := range f.kept {
		k.Store(f.core, f.s.values[k.Index])
	}
}

// actAs makes node the one to which faults and tested conditions are attributed,
// and returns the one that was.
func (f *frame) actAs(node brain.Child) (before brain.Child) {
	before, f.core.Node = brain.Child(f.core.Node), int32(node)
	return before
}

// failing returns the name of the first test that does not hold, or "".
func (f *frame) failing(tests []erased.Test) string {
	for _, t := range tests {
		if !t.Holds(f.core) {
			return t.Name
		}
	}
	return ""
}
