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
	plan    string // the names of the steps, with commas between
	length  int
}

// Observe ignores any planner that is inside the one that was asked.
func (l *listener) Observe(r brain.Record) {
	n := &r.Outline.Nodes[r.Node]
	switch goal := n.Kind == "goal" && n.Parent == l.planner; {
	case r.Kind == brain.Measured && r.Node == l.planner:
		l.spelt = append(l.spelt, r.Label+" = "+r.Text)
		if l.Facts[r.Label] = []byte(r.Text); !json.Valid([]byte(r.Text)) {
			l.Facts[r.Label] = encode(r.Text, "")
		}
	case r.Kind == brain.Noted && r.Node == l.planner && r.Label == "plan":
		l.length = int(r.Value)
	case r.Kind == brain.Chosen && goal:
		l.Goal, l.plan, l.Cost = n.Name, r.Label, r.Value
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

func (l *listener) conclude(o *brain.Outline) *answer {
	for _, l.Outcome = range []outcome{found, outOfBudget, noPlan, satisfied, notWanted} {
		if slices.ContainsFunc(l.Goals, func(v verdict) bool { return v.Outcome == l.Outcome }) {
			break
		}
	}
	actions := map[string]bool{}
	for _, child := range o.Nodes[l.planner].Children {
		actions[o.Nodes[child].Name] = actions[o.Nodes[child].Name] || o.Nodes[child].Kind == "step"
	}
	if l.Outcome == found {
		l.Steps = regroup(strings.Split(l.plan, ", "), l.length, actions, map[[2]int]bool{})
	}
	return &l.answer
}

// regroup joins pieces into so many names, since a name may have a comma of its
// own. It returns nil if it cannot, and notes that in failed.
func regroup(pieces []string, count int, names map[string]bool, failed map[[2]int]bool) []string {
	if len(pieces) == count && !slices.ContainsFunc(pieces, func(p string) bool { return !names[p] }) {
		return slices.Clip(pieces)
	}
	for end := 1; count > 0 && end <= len(pieces)-count+1 && !failed[[2]int{len(pieces), count}]; end++ {
		if name := strings.Join(pieces[:end], ", "); names[name] {
			if rest := regroup(pieces[end:], count-1, names, failed); rest != nil {
				return append([]string{name}, rest...)
			}
		}
	}
	failed[[2]int{len(pieces), count}] = true
	return nil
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
