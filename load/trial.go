package load

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/build"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/resolve"
	"github.com/wits/wits/load/internal/tree"
)

// Trial picks one planner out of a document, and says what to ask it. The zero
// Trial is the brain's first planner, as it is written.
type Trial struct {
	// Subtree names a subtree to look in, in place of the brain.
	Subtree string
	// Planner counts the planners that come before it in the outline.
	Planner int
	// Facts gives facts a value, as a file would write it, in place of their
	// sensors and first values.
	Facts map[string]string
	// Goal names the only goal, which is wanted whatever its conditions and its
	// score. With Wants, it is a new goal of those clauses, such as "ammo >= 1".
	Goal  string
	Wants []string
	// Budget, if it is positive, replaces that of each goal.
	Budget int
}

// Try compiles one planner alone, for tools that ask what it would plan. It keeps
// the parameters and variables of the subtrees around it, and finishes each
// search within a frame.
func (r *Registry[A]) Try(doc *Document, t Trial) (*brain.Definition[A], error) {
	return r.compile(func(compile compiler) error { return loadTrial(r.untyped(), doc, t, compile) })
}

//go:noinline
func loadTrial(r *registry.Registry, doc *Document, trial Trial, compile compiler) error {
	// Only compiling gives the order of the outline.
	var order []int
	whole := func(t *tree.Tree) build.Result {
		return build.Tree(t, func(n *tree.Node, _ int) {
			if planner := slices.Index(t.Planners, n.Part("planner")); planner >= 0 {
				order = append(order, planner)
			}
		})
	}
	if err := runStages(r, doc, resolve.Options{Subtree: trial.Subtree}, whole, compile); err != nil {
		return err
	}
	if trial.Planner < 0 || trial.Planner >= len(order) {
		return doc.source.Root.Errorf("no planner is number %d; count from zero, among the %d that the brain has", trial.Planner, len(order))
	}
	q := &resolve.Question{Planner: order[trial.Planner], Facts: trial.Facts, Goal: trial.Goal, Wants: trial.Wants, Budget: trial.Budget}
	alone := func(t *tree.Tree) build.Result { return build.Alone(t, t.Planners[q.Planner]) }
	return runStages(r, doc, resolve.Options{Subtree: trial.Subtree, Question: q}, alone, compile)
}
