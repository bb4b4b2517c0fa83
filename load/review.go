package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/build"
	"github.com/wits/wits/load/internal/canon"
	"github.com/wits/wits/load/internal/diff"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/resolve"
	"github.com/wits/wits/load/internal/tree"
)

// Outline returns the outline of a subtree, or of the brain if the name is empty, for drawing.
// It has the nodes of [brain.Definition.Outline], and adds to their parameters and their edges all
// else that affects behaviour: hooks, effects, sensors, first values, and what the constants
// and named conditions in an expression stand for.
func (r *Registry[A]) Outline(doc *Document, subtree string) (*brain.Outline, error) {
	return outline(r.untyped(), doc, subtree)
}

// Difference is what has changed between two versions of a brain.
type Difference struct {
	// Changes is empty if they differ only in comments and spelling.
	Changes []Change
	// Lost is as [brain.Definition.Forecast] gives it, with any facts that planners would forget.
	Lost []brain.Fate
	// Loads says that [brain.Brain.Load] takes old saves. If not, they need Migrate.
	Loads bool
}

// Change is one way in which a brain has changed. Its texts are for people.
type Change struct {
	// Kind is "added", "removed", "replaced", "changed" or "reordered".
	Kind string `json:"kind"`
	// Path has the names on the way down to Subject, which is such as `option "hex"`.
	Path    string `json:"path"`
	Subject string `json:"subject"`
	// Key is the setting that is changed, the list that is reordered, or where Subject is added.
	Key string `json:"key,omitempty"`
	// Old and New are the values, or summaries of Subject. One that is not there is empty.
	Old       string `json:"old,omitempty"`
	New       string `json:"new,omitempty"`
	OldSource string `json:"oldSource,omitempty"`
	NewSource string `json:"newSource,omitempty"`
}

// Diff compares two versions of a subtree, or of the brain if the name is empty. It compares what
// they mean, with includes, patches, constants and subtrees written out, so their formats can differ.
// Documents that have no brain are compared by their definitions.
func (r *Registry[A]) Diff(old, now *Document, subtree string) (Difference, error) {
	return compare(r.untyped(), old, now, subtree)
}

// review is a document that has been through every stage.
type review struct {
	*tree.Tree
	built           build.Result
	def             *brain.Definition[erased.Agent]
	nodes           map[*tree.Node]int
	root, constants *canon.Item
}

func newReview(r *registry.Registry, doc *Document, o resolve.Options) (*review, error) {
	v := &review{nodes: map[*tree.Node]int{}}
	err := runStages(r, doc, o, func(t *tree.Tree) build.Result {
		v.Tree, v.built = t, build.Tree(t, func(n *tree.Node, node int) { v.nodes[n] = node })
		return v.built
	}, func(root erased.Behaviour, variables []brain.Variable) (err error) {
		v.def, err = brain.Compile(root, variables...)
		return err
	})
	if err == nil && !eval.Run(func() bool { v.root, v.constants = canon.Of(v.Tree), canon.Constants(v.Tree); return true }) {
		err = v.Log.Mistakes.List[v.Log.Count()-1]
	}
	return v, err
}

//go:noinline
func outline(r *registry.Registry, doc *Document, subtree string) (*brain.Outline, error) {
	v, err := newReview(r, doc, resolve.Options{Subtree: subtree})
	if err != nil {
		return nil, err
	}
	return canon.Annotate(v.def.Outline(), v.root, v.nodes), nil
}

//go:noinline
func compare(r *registry.Registry, before, after *Document, subtree string) (d Difference, err error) {
	o := resolve.Options{Subtree: subtree, PartsOnly: true, Definitions: true}
	old, oldErr := newReview(r, before, o)
	now, err := newReview(r, after, o)
	if err := errors.Join(oldErr, err); err != nil {
		return d, err
	}
	changes, forgotten := diff.Compare(old.root, now.root)
	if changes != nil && now.Root.Env != nil {
		// A constant is no change in itself, but it may be the cause of the others.
		causes, _ := diff.Compare(old.constants, now.constants)
		changes = append(slices.DeleteFunc(causes, func(c diff.Change) bool { return c.Kind != "changed" || c.Key != "value" }), changes...)
	}
	for _, c := range changes {
		d.Changes = append(d.Changes, Change(c))
	}
	// What stands in for the game is no part of an agent, so each version is given the other's too.
	oldDef, oldErr := old.withStubsOf(now)
	nowDef, err := now.withStubsOf(old)
	if err := errors.Join(oldErr, err); err != nil {
		return d, err
	}
	lost, alike := nowDef.Forecast(oldDef)
	stubs := slices.Concat(old.Types.StubKeys(), now.Types.StubKeys())
	lost = slices.DeleteFunc(lost, func(f brain.Fate) bool { // whose types are only guessed
		return slices.ContainsFunc(stubs, func(stub brain.Variable) bool { return f.Path == "$"+fmt.Sprint(stub) })
	})
	d.Lost, d.Loads = slices.Concat(lost, forgotten), alike && len(lost) == 0
	return d, nil
}

func (v *review) withStubsOf(other *review) (*brain.Definition[erased.Agent], error) {
	names := map[string]bool{}
	for _, variable := range v.def.Outline().Variables {
		names[variable.Name] = names[variable.Name] || variable.Scope < 0
	}
	extra := slices.DeleteFunc(other.Types.StubKeys(), func(stub brain.Variable) bool { return names[fmt.Sprint(stub)] })
	return brain.Compile(v.built.Root, slices.Concat(v.built.Variables, extra)...)
}
