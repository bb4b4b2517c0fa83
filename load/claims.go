package load

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/build"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/resolve"
	"github.com/wits/wits/load/internal/tree"
)

// CompileWith compiles a subtree of a document, or its brain if the name is empty, together with
// some conditions from elsewhere, such as the claims of a test. They are read as if they were at
// the top of the document. Holds tests the one at an index between frames, and tells no observer.
func (r *Registry[A]) CompileWith(doc *Document, subtree string, conditions []Value) (def *brain.Definition[A], holds func(mind *brain.Brain[A], agent A, i int) bool, err error) {
	tests := make([]func(*erased.Context) bool, len(conditions))
	def, err = r.compile(func(compile compiler) error { return loadWith(r.untyped(), doc, subtree, conditions, tests, compile) })
	return def, func(mind *brain.Brain[A], agent A, i int) bool {
		s := run.OfBrain(mind)
		c, observed := erased.TypedContext[A](erased.ContextOf(s)), s.Flags&run.Observed
		before, node := c.Agent, s.Node
		c.Agent, s.Node, s.Flags = agent, 0, s.Flags&^run.Observed // time_in is asked from the root
		defer func() { c.Agent, s.Node, s.Flags = before, node, s.Flags|observed }()
		return tests[i](erased.ContextOf(s))
	}, err
}

//go:noinline
func loadWith(r *registry.Registry, doc *Document, subtree string, conditions []Value, tests []func(*erased.Context) bool, compile compiler) error {
	o := resolve.Options{Subtree: subtree}
	for _, c := range conditions {
		o.Conditions = append(o.Conditions, c.read())
	}
	return runStages(r, doc, o, func(t *tree.Tree) build.Result { return build.WithConditions(t, tests) }, compile)
}
