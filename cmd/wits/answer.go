package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// outcome is what became of a goal.
type outcome string

const (
	found       outcome = "found"
	outOfBudget outcome = "out of budget"
	noPlan      outcome = "no plan"
	satisfied   outcome = "satisfied"
	notWanted   outcome = "not wanted"
	outranked   outcome = "outranked"
)

// answer is what a planner would do.
type answer struct {
	Planner string   `json:"planner"`
	Outcome outcome  `json:"outcome"`
	Goal    string   `json:"goal,omitempty"`
	Steps   []string `json:"steps"`
	Cost    float64  `json:"cost"`
	// Facts are booleans, numbers and strings.
	Facts map[string]json.RawMessage `json:"facts"`
	Goals []verdict                  `json:"goals"`

	spelt []string // the facts in order, as "near = true"
}

type verdict struct {
	Name    string  `json:"name"`
	Outcome outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
}

// listener is an observer that takes down a planner's answer.
type listener struct {
	answer
	planner int
	plan    brain.Plan
}

// Observe ignores any planner that is inside the one that was asked.
func (l *listener) Observe(r brain.Record) {
	n := &r.Outline.Nodes[r.Node]
	switch goal := n.Role == brain.RoleGoal && n.Parent == l.planner; {
	case r.Kind == brain.Measured && r.Node == l.planner:
		l.spelt = append(l.spelt, r.Label+" = "+r.Text)
		if l.Facts[r.Label] = []byte(r.Text); !json.Valid([]byte(r.Text)) {
			l.Facts[r.Label] = encode(r.Text, "")
		}
	case r.Plan != brain.Plan{} && r.Node == l.planner:
		l.plan = r.Plan
	case r.Kind == brain.Chosen && goal:
		l.Goal, l.Cost = n.Name, r.Value
		l.Goals = append(l.Goals, verdict{Name: n.Name, Outcome: found})
	case r.Kind == brain.Declined && goal:
		v := verdict{n.Name, notWanted, r.Text}
		switch {
		case strings.HasPrefix(r.Text, "it is not wanted"):
		case r.Label == "met":
			v.Outcome = satisfied
		case r.Label == "outranked":
			v.Outcome = outranked
		case strings.HasPrefix(r.Text, "no plan was found within the budget"):
			v.Outcome = outOfBudget
		default:
			v.Outcome = noPlan
		}
		l.Goals = append(l.Goals, v)
	}
}

func (l *listener) conclude() *answer {
	for _, l.Outcome = range []outcome{found, outOfBudget, noPlan, satisfied, notWanted} {
		if slices.ContainsFunc(l.Goals, func(v verdict) bool { return v.Outcome == l.Outcome }) {
			break
		}
	}
	for step := range l.plan.Steps() {
		l.Steps = append(l.Steps, step.Name)
	}
	return &l.answer
}

func (a *answer) print(c *console) {
	c.printf("facts: %s", strings.Join(a.spelt, ", "))
	for _, v := range a.Goals {
		switch v.Outcome {
		case found:
			c.printf("goal %q: %s, costing %.10g", v.Name, plural(len(a.Steps), "step"), a.Cost)
			for i, step := range a.Steps {
				c.printf("%3d. %s", i+1, step)
			}
		case outOfBudget:
			c.printf("goal %q: out of budget: %s; raise --budget", v.Name, v.Reason)
		default:
			c.printf("goal %q: %s", v.Name, v.Reason)
		}
	}
}
