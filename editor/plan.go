package editor

import (
	"context"
	"errors"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

type planRequest struct {
	Drafts drafts
	// Sources are the places of the planner, and of what wraps it, from the inside out.
	Sources []string
	Subtree string
	Facts   map[string]string
}

// answer is what a planner would do. It is an observer of that planner's first frame.
type answer struct {
	Facts map[string]string `json:"facts"`
	Goal  string            `json:"goal"`
	Steps []string          `json:"steps,omitempty"`
	Cost  float64           `json:"cost"`
	// Declined has each other goal, and why it was passed over.
	Declined [][2]string `json:"declined,omitempty"`

	planner int
}

// plan asks one of a draft's planners for its plan, given some facts.
func (e *Editor) plan(_ context.Context, r planRequest) (*answer, error) {
	doc, registry := e.folder.document(e.main(), r.Drafts), e.game.standIns()
	whole, err := compile(registry, doc, r.Subtree)
	if err != nil {
		return nil, err
	}
	isPlanner := func(n brain.NodeInfo) bool { return n.Kind == "planner" }
	planners := slices.DeleteFunc(slices.Clone(whole.Outline().Nodes), func(n brain.NodeInfo) bool { return !isPlanner(n) })
	i := slices.IndexFunc(planners, func(n brain.NodeInfo) bool { return slices.Contains(r.Sources, n.Source) })
	if i < 0 {
		return nil, errors.New("the brain does not use this planner")
	}
	def, err := registry.Try(doc, load.Trial{Subtree: r.Subtree, Planner: i, Facts: r.Facts})
	if err != nil {
		return nil, err
	}
	a, mind := &answer{Facts: map[string]string{}, planner: slices.IndexFunc(def.Outline().Nodes, isPlanner)}, def.New(1)
	mind.Observe(a)
	_, err = mind.Update(standIn{}, 0)
	return a, err
}

// Observe ignores any planner that is inside the one that was asked.
func (a *answer) Observe(r brain.Record) {
	n := &r.Outline.Nodes[r.Node]
	switch goal := n.Role == brain.RoleGoal && n.Parent == a.planner; {
	case r.Kind == brain.Measured && r.Node == a.planner:
		a.Facts[r.Label] = r.Text
	case r.Plan != brain.Plan{} && r.Node == a.planner:
		a.Steps = nil
		for step := range r.Plan.Steps() {
			a.Steps = append(a.Steps, step.Name)
		}
	case r.Kind == brain.Chosen && goal:
		a.Goal, a.Cost = n.Name, r.Value
	case r.Kind == brain.Declined && goal:
		a.Declined = append(a.Declined, [2]string{n.Name, r.Text})
	}
}
