package inspect

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// Version 1 of the file has no roles and no typed plans. This file works them out
// from the kinds, labels and text that the built-in nodes had then.

var version1Roles = map[string]brain.Role{
	"state": brain.RoleState, "group": brain.RoleState, "final": brain.RoleState, "history": brain.RoleHistory,
	"condition": brain.RoleCondition, "option": brain.RoleOption, "step": brain.RoleStep, "fallback": brain.RoleStep, "goal": brain.RoleGoal,
}

// upgrade makes a line of version 1 into one of the present version, but for its plans.
func (l *line) upgrade() {
	for i, r := range l.Records {
		l.Records[i].Outscored = r.Kind == "declined" && r.Label == "score"
	}
	if l.Outline == nil {
		return
	}
	for id := range l.Outline.Nodes {
		n := &l.Outline.Nodes[id]
		if n.Role = version1Roles[n.Kind].String(); n.Kind == "parallel" && len(n.Params) == 0 { // a tree's has settings
			n.Role = brain.RoleParallel.String()
		}
		for i, e := range n.Edges {
			n.Edges[i].Initial = e.Label == "initial"
		}
	}
}

// upgradePlan gives a Plan to a record that has one only as text, as in "arm, [aim], fire".
// Those of version 1 do, and so do those of a game's planner from before [brain.Plan].
func upgradePlan(r *brain.Record) {
	if r.Kind != brain.Noted || r.Label != "plan" || r.Plan != (brain.Plan{}) {
		return
	}
	// A name may have commas and brackets of its own, so the longest that fits is taken.
	nodes := r.Outline.Nodes
	children := slices.Clone(nodes[r.Node].Children)
	slices.SortStableFunc(children, func(a, b int) int { return len(nodes[b].Name) - len(nodes[a].Name) })
	var steps []brain.Step
next:
	for text := r.Text + ", "; len(text) > len(", "); {
		for _, child := range children {
			name := nodes[child].Name
			for _, form := range [...]string{name + ", ", "[" + name + "], "} {
				if rest, ok := strings.CutPrefix(text, form); ok {
					steps, text = append(steps, brain.Step{Node: brain.Child(child), Name: name}), rest
					continue next
				}
			}
		}
		var name string
		name, text, _ = strings.Cut(text, ", ")
		steps = append(steps, brain.Step{Name: strings.Trim(name, "[]")})
	}
	r.Plan = brain.NewPlan(brain.Child(r.Other), int(r.Input), steps...)
}
