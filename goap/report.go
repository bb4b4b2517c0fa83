package goap

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
)

// notes are what is kept only to tell observers, so that telling them never
// calls the game, and a goal is explained once and not every frame.
type notes struct {
	actions []usability
	goals   []noPlanReason
	plan    brain.Record // the last report of the plan
	steps   []brain.Step // its steps
	ids     []int64      // their targets
}

// usability is what was last learnt of whether an action can be used.
type usability struct {
	failing  string // the name of its condition that did not hold
	unusable bool
}

// A noPlanReason is the explanation of a failed search.
type noPlanReason struct {
	failedSearch
	text     string
	obstacle model.Obstacle
	// full is text, with what was last known of an unusable step.
	full    string
	avoided bool
	failing string
}

func (f *frame) notes() *notes {
	if f.s.notes == nil {
		f.s.notes = &notes{actions: make([]usability, len(f.Actions)), goals: make([]noPlanReason, len(f.Goals))}
	}
	return f.s.notes
}

func (f *frame) decline(child brain.Child, label, text string) {
	if f.observed() {
		f.c.Report(child, brain.Record{Kind: brain.Declined, Label: label, Text: text})
	}
}

func (f *frame) reportGivenUp(why string) {
	f.givenUp = why
	f.c.Report(0, brain.Record{Kind: brain.Noted, Label: "plan given up", Text: why})
}

func (f *frame) nameOf(child brain.Child) string {
	if i := indexOf(f.goalIDs, child); i >= 0 {
		return f.Goals[i].Name
	}
	if i := indexOf(f.actionIDs, child); i >= 0 {
		return f.Actions[i].Name
	}
	return "(removed)"
}

// stepName is nameOf with any target.
func (f *frame) stepName(child brain.Child, id int64) string {
	if action := indexOf(f.actionIDs, child); action >= 0 && f.s.view != nil && !f.unlisted {
		return f.s.view.StepName(action, id)
	}
	return f.nameOf(child)
}

func (f *frame) reportFacts() {
	for i, fact := range f.Schema {
		if fact.Lifted() {
			continue
		}
		x := f.s.values[i]
		f.c.Report(0, brain.Record{Kind: brain.Measured, Label: fact.Name, Text: fact.Format(x), Input: float64(x), Value: float64(x)})
	}
	if f.s.view != nil {
		for _, r := range f.s.view.Measures(f.s.values) {
			f.c.Report(0, r)
		}
	}
}

func (f *frame) reportFlaw(flaw flaw) {
	var text string
	switch name := f.stepName(flaw.of, flaw.id); {
	case flaw.gone:
		text = fmt.Sprintf("the target of %q is gone", f.nameOf(flaw.of))
	case flaw.overflow:
		text = fmt.Sprintf("%q would overflow %q", name, f.Schema[flaw.cond.Var].Name)
	case flaw.need != "":
		text = fmt.Sprintf("%q needs [%s]", name, flaw.need)
	default:
		text = fmt.Sprintf("%q needs [%s]", name, f.CondText(flaw.cond))
	}
	f.reportGivenUp(text)
}

func (f *frame) reportOutranked(best candidate, others []candidate) {
	for _, other := range others {
		if other.goal == f.goal {
			continue
		}
		r := brain.Record{Kind: brain.Declined, Label: "outranked", Other: int(f.goalIDs[best.goal])}
		switch name := f.Goals[best.goal].Name; {
		case best.priority > other.priority:
			r.Text = fmt.Sprintf("%q has priority %d against its %d", name, best.priority, other.priority)
		case best.score > other.score:
			r.Text = fmt.Sprintf("%q scores %.4g, with any margin, against its %.4g", name, best.score, other.score)
		default:
			r.Text = fmt.Sprintf("%q scores the same and comes first", name)
		}
		f.c.Report(f.goalIDs[other.goal], r)
	}
}

func (f *frame) reportSearch(goal int) {
	if f.observed() {
		f.decline(f.goalIDs[goal], "searching",
			fmt.Sprintf("its search has expanded %d of at most %s", f.st.search.expanded, model.Counted(f.Goals[goal].Limits.Budget, "state")))
	}
}

// reportNoPlan says why a goal has no plan from these values and costs.
func (f *frame) reportNoPlan(goal int, values []int64, costs []float64) {
	if !f.observed() {
		return
	}
	g, noPlan, known := &f.Goals[goal], *f.goalNodes[goal].noPlan.In(f.core), &f.notes().goals[goal]
	if known.failedSearch != noPlan {
		*known = noPlanReason{failedSearch: noPlan, text: "no plan: a counter would overflow"}
		switch noPlan.outcome {
		case OutOfBudget:
			known.text = "no plan was found within the budget of " + model.Counted(g.Limits.Budget, "state")
		case NoPlan:
			w := f.pool.Get()
			known.text = "no plan exists"
			if w.Begin(f.Model, g, values, costs); w.Run(math.MaxInt) == search.NoPlan {
				known.obstacle = w.Explain(f.Model, f.s.view)
				known.text = explain(g, known.obstacle).String()
			}
			if list := known.obstacle.Unlisted; list != "" {
				known.text += fmt.Sprintf(": its sensor gives nothing that is in %q", list)
			}
			f.pool.Put(w)
		}
	}
	f.decline(f.goalIDs[goal], "no plan", f.withCause(known, goal))
}

// withCause returns the text of a reason, with why any step that it ends at is unusable.
func (f *frame) withCause(r *noPlanReason, goal int) string {
	if r.obstacle.Cause != search.Unusable {
		return r.text
	}
	action := r.obstacle.Step.Action
	x, failing := f.failureAt(action, r.obstacle.Step.Target), f.notes().actions[action].failing
	avoided := f.avoids(action, goal) || x != nil && f.sitsOut(action, goal, *x)
	switch {
	case r.full != "" && avoided == r.avoided && failing == r.failing:
	case avoided:
		r.full = r.text + ": it has failed"
	case failing != "":
		r.full = fmt.Sprintf("%s: %q does not hold", r.text, failing)
	case f.Actions[action].Computed.Form.Given || f.Actions[action].Pricing != nil:
		r.full = r.text + ": it has no finite cost"
	default: // it has come back since a search over several frames began
		r.full = r.text
	}
	r.avoided, r.failing = avoided, failing
	return r.full
}

func (f *frame) reportChoice(goal int, cost float64) {
	if f.observed() {
		var names []string
		for i, step := range f.st.steps {
			names = append(names, f.stepName(step, f.plan().id(i)))
		}
		steps := strings.Join(names, ", ")
		text := fmt.Sprintf("the best goal with a plan: %s, costing %.4g", steps, cost)
		if f.givenUp != "" {
			text += "; an earlier plan was given up, since " + f.givenUp
		}
		f.c.Report(f.goalIDs[goal], brain.Record{Kind: brain.Chosen, Label: steps, Value: cost, Text: text})
	}
}

func (f *frame) reportStep(step brain.Child) {
	if f.observed() {
		text := fmt.Sprintf("step %d of %d towards %q", f.st.done+1, len(f.st.steps), f.Goals[f.goal].Name)
		if name := f.stepName(step, f.rest().id(0)); name != f.nameOf(step) {
			text += ": " + name
		}
		f.c.Report(step, brain.Record{Kind: brain.Chosen, Other: int(f.goalIDs[f.goal]), Text: text})
	}
}

// reportPlan gives the plan, and why each action but its present step waits.
func (f *frame) reportPlan() {
	present := f.busy()
	if rest := f.st.rest(); len(rest) > 0 {
		present = rest[0]
	}
	f.c.Report(0, f.planRecord())
	for action, id := range f.actionIDs {
		if id != present {
			f.c.Report(id, f.whyNot(action))
		}
	}
}

// planRecord returns the report of the plan, which is made again only if that has changed.
func (f *frame) planRecord() brain.Record {
	n, goal := f.notes(), brain.Child(0)
	if f.goal >= 0 {
		goal = f.goalIDs[f.goal]
	}
	if last := n.plan.Plan; last == (brain.Plan{}) || last.Goal() != goal || last.Done() != f.st.done || !slices.Equal(n.ids, f.plan().ids) ||
		!slices.EqualFunc(n.steps, f.st.steps, func(step brain.Step, id brain.Child) bool { return step.Node == id }) {
		n.steps, n.ids = n.steps[:0], append(n.ids[:0], f.plan().ids...)
		for i, step := range f.st.steps {
			n.steps = append(n.steps, brain.Step{Node: step, Name: f.stepName(step, f.plan().id(i))})
		}
		n.plan = brain.NewPlan(goal, f.st.done, n.steps...).Record()
	}
	return n.plan
}

func (f *frame) whyNot(action int) brain.Record {
	r := brain.Record{Kind: brain.Declined}
	pre, seen := f.Rules[action].Pre, f.notes().actions[action]
	later, unmet := slices.Index(f.st.rest(), f.actionIDs[action]), search.Unmet(pre, f.s.values)
	past := slices.Index(f.st.steps[:f.st.done], f.actionIDs[action])
	var lacks, why string
	if f.Lifted(action) && !f.unlisted {
		lacks, why = f.s.view.WhyNot(action, f.s.values)
	}
	switch left := f.avoidedFor(action); {
	case f.core.Forced(int32(f.actionIDs[action])) && f.avoids(action, f.goal):
		r.Label, r.Text = "overridden", "it is switched off"
	case left > 0:
		r.Label, r.Text, r.Value = "avoided", fmt.Sprintf("it failed, and is avoided for %v more", left), left.Seconds()
	case f.avoids(action, f.goal) && f.st.failing:
		r.Label, r.Text = "avoided", "it failed, and is avoided while the goal has another way"
	case f.avoids(action, f.goal):
		r.Label, r.Text = "avoided", "it failed, and is avoided while the other goals have their turn"
	case later >= 0:
		r.Label, r.Text = "planned", fmt.Sprintf("it comes later, as step %d of %d", f.st.done+later+1, len(f.st.steps))
	case past >= 0:
		r.Label, r.Text = "passed", fmt.Sprintf("it was step %d of %d, and the plan has gone past it", past+1, len(f.st.steps))
	case f.avoidedTargets(action) != nil:
		r.Label, r.Text = "avoided", "it failed, and is avoided as "+strings.Join(f.avoidedTargets(action), ", ")
	case seen.failing != "":
		r.Label, r.Text = seen.failing, fmt.Sprintf("it was unusable when last considered: %q did not hold", seen.failing)
	case seen.unusable:
		r.Label, r.Text = "cost", "it was unusable when last considered: it had no finite cost"
	case unmet >= 0:
		fact := f.Schema[pre[unmet].Var]
		r.Label = f.CondText(pre[unmet])
		r.Text = fmt.Sprintf("it needs [%s], and %s is %s", r.Label, fact.Name, fact.Format(f.s.values[fact.Index]))
	case why != "":
		r.Label, r.Text = lacks, why
	case len(f.st.rest()) == 0 || f.goal < 0:
		r.Label, r.Text = "no plan", "there is no plan to follow"
	default:
		r.Label, r.Text = "not planned", fmt.Sprintf("the plan for %q does without it", f.Goals[f.goal].Name)
	}
	return r
}

// avoidedTargets names the first few steps of an action whose targets sit out.
func (f *frame) avoidedTargets(action int) (names []string) {
	const most = 5
	for _, x := range f.targetFailures(action) {
		if f.unlisted || f.s.view.Place(action, x.Target) < 0 || !f.sitsOut(action, f.goal, x) {
			continue
		}
		if len(names) == most {
			return append(names, "and more")
		}
		name := f.stepName(f.actionIDs[action], x.Target)
		if x.Until > f.core.Now {
			name += fmt.Sprintf(" for %v more", x.Until-f.core.Now)
		}
		names = append(names, name)
	}
	return names
}
