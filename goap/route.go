package goap

import (
	"cmp"
	"fmt"
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
)

// A route is some steps, and the id of the target of each. In a domain with no targets it has no ids.
type route struct {
	steps []brain.Child
	ids   []int64
}

// stepTargets are the ids of a route whose steps are in another slot.
type stepTargets struct {
	IDs []int64 `wits:"reuse"`
}

// id is zero for a step with no target, and for one that a patch has left without its own.
func (r route) id(step int) int64 {
	if step < len(r.ids) {
		return r.ids[step]
	}
	return 0
}

func (r route) from(step int) route { return route{r.steps[step:], r.ids[min(step, len(r.ids)):]} }

// plan returns all the steps of the plan, even those that are done.
func (f *frame) plan() route {
	if f.s.view == nil {
		return route{steps: f.st.steps}
	}
	return route{f.st.steps, f.targets.In(f.core).IDs}
}

func (f *frame) rest() route { return f.plan().from(f.st.done) }

func (f *frame) spare(goal int, x *interrupted) route {
	if f.s.view == nil {
		return route{steps: x.spare}
	}
	return route{x.spare, f.goalNodes[goal].spare.In(f.core).IDs}
}

// routeOf returns the plan that a search has found, in the memory of buf.
func (f *frame) routeOf(buf route, c *model.Course) route {
	buf.steps, buf.ids = buf.steps[:0], buf.ids[:0]
	for _, step := range c.Plan {
		if buf.steps = append(buf.steps, f.actionIDs[step.Action]); f.s.view != nil {
			buf.ids = append(buf.ids, step.Target)
		}
	}
	return buf
}

// simulateTargets is simulate for a domain that has targets.
func (f *frame) simulateTargets(r route, goal, running int) (flaw, bool) {
	v := f.s.view
	f.s.trial = append(f.s.trial[:0], f.s.values...)
	for i, step := range r.steps {
		action, id := indexOf(f.actionIDs, step), r.id(i)
		if v.Place(action, id) < 0 {
			return flaw{of: step, gone: true}, true
		}
		if need := v.Needs(action, id, f.s.trial, running, i == 0); need != "" {
			return flaw{of: step, id: id, need: need}, true
		}
		if fact := v.Apply(action, id, f.s.trial); fact >= 0 {
			found := flaw{of: step, id: id, overflow: true}
			found.cond.Var = fact
			return found, true
		}
	}
	need := v.Lacks(&f.Goals[goal], f.s.trial, running)
	return flaw{of: f.goalIDs[goal], need: need}, need != ""
}

// targetsUsable reports whether no step of a route that has no flaw is avoided for its
// target or, if priced, has an infinite cost there.
func (f *frame) targetsUsable(r route, goal int, priced bool) bool {
	v := f.s.view
	f.s.trial = append(f.s.trial[:0], f.s.values...)
	for i, step := range r.steps {
		action, id, cost := indexOf(f.actionIDs, step), r.id(i), 0.0
		if priced {
			var err error
			self := f.actAs(step)
			if cost, err = v.StepCost(f.core, action, id, f.s.values, f.s.trial); err != nil {
				f.c.Fault(err)
			}
			f.actAs(self)
			v.Apply(action, id, f.s.trial)
		}
		if x := f.failureAt(action, id); math.IsInf(cost, 1) || x != nil && f.sitsOut(action, goal, *x) {
			if f.observed() {
				f.reportGivenUp(fmt.Sprintf("%q is unusable for now", f.stepName(step, id)))
			}
			return false
		}
	}
	return true
}

// readCosts puts the costs of a search for a goal in the scratch, and reports false if there
// would be too many. Unless priced, it does not call the game, and they say only what is avoided.
func (f *frame) readCosts(goal int, priced bool) bool {
	s, g, core := f.s, &f.Goals[goal], f.core
	if g.Task == nil {
		if err := s.view.CheckSize(g); err != nil {
			f.c.Fault(err)
			return false
		}
	}
	if !priced {
		core = nil
	}
	s.costs = s.costs[:0]
	for _, action := range g.Actions {
		cost := 1.0
		if priced {
			cost = f.cost(action, goal, true)
		} else if f.avoids(action, goal) {
			cost = math.Inf(1)
		}
		if g.Task != nil {
			s.costs = append(s.costs, cost)
			continue
		}
		var err error
		first, self := len(s.costs), f.actAs(f.actionIDs[action])
		if s.costs, err = s.view.AppendCosts(s.costs, core, action, cost, s.values); err != nil {
			f.c.Fault(err)
		}
		f.actAs(self)
		for _, x := range f.targetFailures(action) {
			if at := s.view.Place(action, x.Target); at >= 0 && f.sitsOut(action, goal, x) {
				s.costs[first+at] = math.Inf(1)
			}
		}
	}
	return true
}

// publish puts the target of the step that is about to start, if it has one, in its key.
func (f *frame) publish(action int) {
	if a := &f.Actions[action]; a.Over != nil {
		a.Target.Key.Write(f.core, f.s.view.Target(a.Over, f.rest().id(0)))
	}
}

// readTargets lists the targets and reads their facts. It returns the earlier fault, or else its own.
func (f *frame) readTargets(earlier error) (err error) {
	f.s.values, err = f.s.view.Read(f.core, f.s.values)
	f.unlisted = err != nil
	return cmp.Or(earlier, err)
}
