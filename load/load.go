package load

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/syntax"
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
	b, err := r.build(doc, (*loader[A]).whole)
	return b.def, err
}

// Check reports the mistakes that Compile would, except that the document need
// not have a brain.
func (r *Registry[A]) Check(doc *Document) error {
	_, err := r.build(doc, func(l *loader[A]) brain.Behaviour[A] {
		if doc.HasBrain() {
			return l.whole()
		}
		l.checkUnused()
		return placeholder[A]()
	})
	return err
}

// Build returns one subtree of a document, with its default parameters, or the
// brain if the name is empty. It is for compiling alone or as part of a brain
// built in Go; pass the variables to [brain.Compile].
func (r *Registry[A]) Build(doc *Document, subtree string) (brain.Behaviour[A], []brain.Variable, error) {
	b, err := r.build(doc, func(l *loader[A]) brain.Behaviour[A] { return l.part(subtree) })
	return b.root, b.variables, err
}

// part builds a subtree with its default parameters, or the brain if the name is empty.
func (l *loader[A]) part(subtree string) brain.Behaviour[A] {
	name := syntax.Compose(subtree)
	if def := l.doc.sections[subtrees].index[name]; def != nil {
		return l.behaviour(syntax.NewMap(def.name.Pos).Put("run", syntax.NewScalar(def.name.Pos, name)))
	}
	if name == "" {
		return l.whole()
	}
	l.errorf(l.doc.root.Pos, "no subtree %q; %s", name, l.suggest(name, l.doc.Subtrees(), "define it under \"subtrees\""))
	return placeholder[A]()
}

// built is what a load gives.
type built[A any] struct {
	root      brain.Behaviour[A]
	variables []brain.Variable
	def       *brain.Definition[A]
}

// maxPasses bounds the search for the types of variables.
const maxPasses = 8

func (r *Registry[A]) build(doc *Document, root func(*loader[A]) brain.Behaviour[A]) (built[A], error) {
	switch {
	case r == nil || r.entries == nil:
		return built[A]{}, errors.New("load: the registry is nil or zero; make one with NewRegistry")
	case doc == nil:
		return built[A]{}, errNoDocument
	case doc.broken || doc.root == nil:
		return built[A]{}, doc.readable()
	}
	// A variable takes its type from its uses, and a use may come after another
	// that needed the type. So the brain is built again until none has changed.
	var l *loader[A]
	var b built[A]
	known := &knowledge[A]{stubVariables: map[string]*variable[A]{}, stubTypes: map[string]*varType[A]{}}
	for pass := 1; pass == 1 || l.unsettled() && !l.gaveUp; pass++ {
		if pass > maxPasses {
			l.errorf(doc.root.Pos, "the types of the variables depend on each other too deeply to work out; give each a \"type\"")
			return built[A]{}, l.found.join()
		}
		l = newLoader(r, doc, known)
		b = l.pass(root)
	}
	if !l.gaveUp {
		var err error
		b.def, err = brain.Compile(b.root, b.variables...)
		for _, e := range flatten(err) {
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
		return built[A]{}, err
	}
	return b, nil
}

// whole builds the document's brain, and checks what that leaves out.
func (l *loader[A]) whole() brain.Behaviour[A] {
	root := placeholder[A]()
	switch brains := l.doc.brains; {
	case len(brains) == 1:
		root = l.behaviour(brains[0].value)
	case len(brains) > 1:
		l.errorf(l.doc.root.Pos, "the file has no brain, and includes several, at %v and %v; give it its own", brains[0].value.Pos, brains[1].value.Pos)
	case l.doc.mistakes.list == nil:
		l.errorf(l.doc.root.Pos, "the file has no brain; %s", cmp.Or(l.doc.root.NoBrain, `put a behaviour under "brain:"`))
	}
	l.checkUnused()
	return root
}
