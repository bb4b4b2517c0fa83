package load

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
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
	return r.compile(func(compile compiler) error { return buildWhole(r.untyped(), doc, compile) })
}

// Check reports the mistakes that Compile would, except that the document need
// not have a brain.
func (r *Registry[A]) Check(doc *Document) error {
	_, err := r.compile(func(compile compiler) error { return buildChecked(r.untyped(), doc, compile) })
	return err
}

// Build returns one subtree of a document, with its default parameters, or the
// brain if the name is empty. It is for compiling alone or as part of a brain
// built in Go; pass the variables to [brain.Compile].
func (r *Registry[A]) Build(doc *Document, subtree string) (brain.Behaviour[A], []brain.Variable, error) {
	var b built
	_, err := r.compile(func(compile compiler) (err error) {
		b, err = buildPart(r.untyped(), doc, subtree, compile)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return erased.TypedBehaviour[A](b.root), b.variables, nil
}

func (r *Registry[A]) untyped() *registry {
	if r == nil {
		return nil
	}
	return &r.core
}

// compiler compiles what a pass has built, for the game's type of agent.
type compiler func(built) error

// compile returns the last definition that load had compiled, unless load fails.
func (r *Registry[A]) compile(load func(compiler) error) (def *brain.Definition[A], err error) {
	err = load(func(b built) (err error) {
		def, err = brain.Compile(erased.TypedBehaviour[A](b.root), b.variables...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return def, nil
}

// The functions that start a load are kept out of line, since the game's package
// would compile again all the generic code that the loader's type leads to.
//
//go:noinline
func buildWhole(r *registry, doc *Document, compile compiler) error {
	_, err := build(r, doc, (*loader).whole, compile)
	return err
}

//go:noinline
func buildChecked(r *registry, doc *Document, compile compiler) error {
	_, err := build(r, doc, func(l *loader) erased.Behaviour {
		if doc.HasBrain() {
			return l.whole()
		}
		l.checkUnused()
		return placeholder()
	}, compile)
	return err
}

//go:noinline
func buildPart(r *registry, doc *Document, subtree string, compile compiler) (built, error) {
	return build(r, doc, func(l *loader) erased.Behaviour { return l.part(subtree) }, compile)
}

// part builds a subtree with its default parameters, or the brain if the name is empty.
func (l *loader) part(subtree string) erased.Behaviour {
	name := syntax.Compose(subtree)
	if def := l.doc.sections[subtrees].index[name]; def != nil {
		return l.behaviour(syntax.NewMap(def.name.Pos).Put("run", syntax.NewScalar(def.name.Pos, name)))
	}
	if name == "" {
		return l.whole()
	}
	l.errorf(l.doc.root.Pos, "no subtree %q; %s", name, l.suggest(name, l.doc.Subtrees(), "define it under \"subtrees\""))
	return placeholder()
}

// built is what a load gives.
type built struct {
	root      erased.Behaviour
	variables []brain.Variable
}

// maxPasses bounds the search for the types of variables.
const maxPasses = 8

func build(r *registry, doc *Document, root func(*loader) erased.Behaviour, compile compiler) (built, error) {
	switch {
	case r == nil || r.entries == nil:
		return built{}, errors.New("load: the registry is nil or zero; make one with NewRegistry")
	case doc == nil:
		return built{}, errNoDocument
	case doc.broken || doc.root == nil:
		return built{}, doc.readable()
	}
	// A variable takes its type from its uses, and a use may come after another
	// that needed the type. So the brain is built again until none has changed.
	var l *loader
	var b built
	known := &knowledge{stubVariables: map[string]*variable{}, stubTypes: map[string]*varType{}}
	for pass := 1; pass == 1 || l.unsettled() && !l.gaveUp; pass++ {
		if pass > maxPasses {
			l.errorf(doc.root.Pos, "the types of the variables depend on each other too deeply to work out; give each a \"type\"")
			return built{}, l.found.join()
		}
		l = newLoader(r, doc, known)
		b = l.pass(root)
	}
	if !l.gaveUp {
		for _, e := range flatten(compile(b)) {
			if e.Source == "" {
				e.Source = doc.root.Source()
			}
			// What stands in for a mistake may itself be wrong.
			if !l.spoilt[e.Source] {
				l.found.add(e)
			}
		}
	}
	if err := l.found.join(); err != nil {
		return built{}, err
	}
	return b, nil
}

// whole builds the document's brain, and checks what that leaves out.
func (l *loader) whole() erased.Behaviour {
	root := placeholder()
	switch brains := l.doc.brains; {
	case len(brains) == 1:
		root = l.behaviour(brains[0].value)
	case len(brains) > 1:
		l.errorf(l.doc.root.Pos, "the file has no brain, and includes several, at %v and %v; give it its own", brains[0].value.Pos, brains[1].value.Pos)
	case l.doc.mistakes.list == nil:
		l.errorf(l.doc.root.Pos, "the file has no brain; %s", cmp.Or(l.doc.root.NoBrain, `put a behaviour under "brain:"`))
	}
	if p, ok := root.(*placed); ok {
		p.doubts = append(p.doubts, l.missedOverrides()...)
	}
	l.checkUnused()
	return root
}
