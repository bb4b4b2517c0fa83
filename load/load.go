package load

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/build"
	"github.com/wits/wits/load/internal/check"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/resolve"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// Load reads a file and compiles its brain. Formats adds foreign formats to
// YAML and JSON.
//
// It reports every mistake at once, up to 200, each as a [*brain.Error], joined
// as by [errors.Join] if there are several.
func (r *Registry[A]) Load(fsys fs.FS, name string, formats ...Format) (*brain.Definition[A], error) {
	doc, _ := Reader{FS: fsys, Formats: formats}.Read(name) // Compile repeats the mistakes
	return r.Compile(doc)
}

// Compile compiles a document's brain. It also checks the subtrees and
// conditions of the first file that the brain does not use.
func (r *Registry[A]) Compile(doc *Document) (*brain.Definition[A], error) {
	return r.compile(func(compile compiler) error { return load(r.untyped(), doc, "", false, compile) })
}

// Check reports the mistakes that Compile would, except that the document need
// not have a brain.
func (r *Registry[A]) Check(doc *Document) error {
	_, err := r.compile(func(compile compiler) error { return load(r.untyped(), doc, "", true, compile) })
	return err
}

// Build returns one subtree of a document, with its default parameters, or the
// brain if the name is empty. It is for compiling alone or as part of a brain
// built in Go; pass the variables to [brain.Compile].
func (r *Registry[A]) Build(doc *Document, subtree string) (brain.Behaviour[A], []brain.Variable, error) {
	var root erased.Behaviour
	var variables []brain.Variable
	_, err := r.compile(func(compile compiler) error {
		return load(r.untyped(), doc, subtree, false, func(built erased.Behaviour, declared []brain.Variable) error {
			root, variables = built, declared
			return compile(root, variables)
		})
	})
	if err != nil {
		return nil, nil, err
	}
	return erased.TypedBehaviour[A](root), variables, nil
}

func (r *Registry[A]) untyped() *registry.Registry {
	if r == nil {
		return nil
	}
	return &r.core
}

// compiler compiles what has been built, for the game's type of agent.
type compiler func(root erased.Behaviour, variables []brain.Variable) error

// compile returns the last definition that the stages had compiled, unless they fail.
func (r *Registry[A]) compile(stages func(compiler) error) (def *brain.Definition[A], err error) {
	err = stages(func(root erased.Behaviour, variables []brain.Variable) (err error) {
		def, err = brain.Compile(erased.TypedBehaviour[A](root), variables...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return def, nil
}

// load is kept out of line, and its type names none of the stages', since the game's
// package would compile again all the generic code that those lead to.
//
//go:noinline
func load(r *registry.Registry, doc *Document, subtree string, partsOnly bool, compile compiler) error {
	whole := func(t *tree.Tree) build.Result { return build.Tree(t, nil) }
	return runStages(r, doc, resolve.Options{Subtree: subtree, PartsOnly: partsOnly}, whole, compile)
}

// runStages resolves, checks, builds and compiles a document, and returns every mistake on the way.
func runStages(r *registry.Registry, doc *Document, o resolve.Options, builder func(*tree.Tree) build.Result, compile compiler) error {
	switch {
	case r == nil || r.Entries == nil:
		return errors.New("load: the registry is nil or zero; make one with NewRegistry")
	case doc == nil:
		return errNoDocument
	case doc.source.Broken || doc.source.Root == nil:
		return doc.readable()
	}
	var t *tree.Tree
	env := eval.Start(r, &doc.source)
	if !eval.Run(func() bool { t = resolve.Tree(env, o); return check.Tree(t) }) {
		return env.Log.Mistakes.Err()
	}
	built := builder(t)
	for _, e := range syntax.Flatten(compile(built.Root, built.Variables)) {
		// What stands in for a mistake may itself be wrong.
		if e.Source = cmp.Or(e.Source, env.Doc.Root.Source()); !env.Log.Mistaken[e.Source] {
			env.Log.Mistakes.Add(e)
		}
	}
	return env.Log.Mistakes.Err()
}
