package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// agent is what brains are run for. Its fields are stood in for by variables.
type agent struct{}

// gameFlags say what is known of the game.
type gameFlags struct {
	Stub      bool   `help:"Stand in for any action, condition or field that the game would register."`
	Catalogue string `placeholder:"FILE" aliases:"catalog" help:"Check names against the catalogue that the game exported."`
}

// game is a registry that has none of the game's code.
type game struct {
	*load.Registry[agent]
	// unknown says that there are neither stubs nor a catalogue.
	unknown bool
}

func (f gameFlags) game(d *disk) (game, error) {
	g := game{load.NewRegistry[agent]().StubByParameters(), !f.Stub && f.Catalogue == ""}
	if f.Stub {
		g.Stub()
	}
	if f.Catalogue == "" {
		return g, nil
	}
	file, err := d.reader().Value(d.name(f.Catalogue))
	if err != nil {
		return g, err
	}
	var catalogue load.Catalogue
	if err := file.Decode(&catalogue); err != nil {
		return g, err
	}
	_, err = g.Import(&catalogue).Catalogue()
	var placed []error
	for _, e := range split(err) {
		placed = append(placed, file.Errorf("%s", strings.TrimPrefix(e.Err.Error(), "Import: ")))
	}
	return g, errors.Join(placed...)
}

var errUnknownGame = errors.New("the game's own names are not known here; add --stub to stand in for them, or --catalogue FILE to check them")

// check returns a document's mistakes, and errUnknownGame too if stubs would mend any.
func (g game) check(doc *load.Document) error {
	err := g.Check(doc)
	if err == nil || !g.unknown {
		return err
	}
	remaining := map[string]bool{}
	for _, e := range split(load.NewRegistry[agent]().Stub().Check(doc)) {
		remaining[e.Error()] = true
	}
	for _, e := range split(err) {
		if !remaining[e.Error()] {
			return errors.Join(err, errUnknownGame)
		}
	}
	return err
}

// brainFile is a file that has been read and has no mistakes.
type brainFile struct {
	game
	doc  *load.Document
	path string
}

func (g game) open(d *disk, path string) (*brainFile, error) {
	if path == "" {
		return nil, errors.New("the name of the file is empty; give one")
	}
	if isRecording(path) {
		return nil, mistakeIn(path, `this is a recording, and not a brain; open it with "wits debug"`)
	}
	doc, _ := d.reader().Read(d.name(path)) // checking repeats the mistakes
	if err := g.check(doc); err != nil {
		if name := brainNamedBy(d, path); name != "" {
			return nil, mistakeIn(path, `this is a test, and a brain is wanted; give %s, or run the test with "wits test"`, name)
		}
		return nil, err
	}
	return &brainFile{g, doc, path}, nil
}

// open reads a brain file to be run.
func (f gameFlags) open(d *disk, path string) (*brainFile, error) {
	g, err := f.game(d)
	if err != nil {
		return nil, err
	}
	file, err := g.open(d, path)
	if g.unknown {
		g.Stub() // for the board of any shared variables
	}
	return file, err
}

// compile compiles a subtree, or the brain if the name is empty.
func (f *brainFile) compile(subtree string) (*brain.Definition[agent], error) {
	if subtree == "" && !f.doc.HasBrain() {
		if names := f.doc.Subtrees(); len(names) > 0 {
			return nil, mistakeIn(f.path, "the file has subtrees and no brain; choose one, as in --subtree %q", names[0])
		}
	}
	root, variables, err := f.Build(f.doc, subtree)
	if err != nil {
		return nil, err
	}
	return brain.Compile(root, variables...)
}

// outline is that of a subtree, or of the brain if the name is empty.
func (f *brainFile) outline(subtree string) (*brain.Outline, error) {
	def, err := f.compile(subtree)
	if err != nil {
		return nil, err
	}
	return def.Outline(), nil
}

// annotated is outline with all else that affects behaviour.
func (f *brainFile) annotated(subtree string) (*brain.Outline, error) {
	return f.Outline(f.doc, subtree)
}

// outlines describes the brain, or else each subtree. One that makes sense only
// with what a caller gives it is a single node.
func (f *brainFile) outlines(outline func(subtree string) (*brain.Outline, error)) ([]*brain.Outline, error) {
	names := f.doc.Subtrees()
	if f.doc.HasBrain() {
		names = []string{""}
	}
	var all []*brain.Outline
	for _, name := range names {
		switch o, err := outline(name); {
		case err == nil:
			all = append(all, o)
		case name == "":
			return nil, err
		default:
			all = append(all, &brain.Outline{Nodes: []brain.NodeInfo{{
				Kind: "subtree", Name: name, Parent: -1, Params: []brain.Param{{Name: "not drawn", Value: "it needs what a caller gives it"}},
			}}})
		}
	}
	return all, nil
}

// unusedSubtrees returns the subtrees that no node of an outline is named for.
func (f *brainFile) unusedSubtrees(o *brain.Outline) []string {
	named := map[string]bool{}
	for _, n := range o.Nodes {
		named[n.Name] = true
	}
	return slices.DeleteFunc(f.doc.Subtrees(), func(name string) bool { return named[name] })
}

// constantFlags retune a brain file.
type constantFlags struct {
	Constant []string `placeholder:"NAME=VALUE" sep:"none" help:"Give one of the file's constants another value. Can be repeated."`
}

// tuned returns a file with the constants that the flags give.
func (f constantFlags) tuned(file *brainFile) (*brainFile, error) {
	doc, err := f.tune(file.doc)
	if err != nil {
		return nil, err
	}
	return &brainFile{file.game, doc, file.path}, nil
}

func (f constantFlags) tune(doc *load.Document) (_ *load.Document, err error) {
	file := &brainFile{doc: doc}
	for _, pair := range f.Constant {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || strings.TrimSpace(value) == "" {
			return nil, mistakeIn("--constant", "%q has no value; write it as NAME=VALUE", pair)
		}
		if file, err = file.withConstant("--constant", strings.TrimSpace(name), strings.TrimSpace(value)); err != nil {
			return nil, err
		}
	}
	return file.doc, nil
}

// withConstant returns the file with one constant changed. Messages call the value's place source.
func (f *brainFile) withConstant(source, name, value string) (*brainFile, error) {
	doc, err := f.doc.WithConstant(load.NewValue(source, name), load.NewValue(source+" "+name, value))
	return &brainFile{f.game, doc, f.path}, err
}
