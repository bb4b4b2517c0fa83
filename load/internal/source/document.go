// Package source reads a file and those that it includes into syntax trees, and
// merges their definitions. It needs no game.
package source

import (
	"maps"
	"slices"
	"strconv"

	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// Document is a file and those that it includes, with their definitions merged.
// It never changes once it has been read.
type Document struct {
	Files []string
	Root  *syntax.Node // of the first file
	// Brains has several only if the first file has none, and includes several.
	Brains                                     []*Definition
	Constants, Variables, Conditions, Subtrees Section
	// Patches are named by their paths, and those of included files come first.
	Patches  []*Definition
	Mistakes syntax.Report
	// Broken says that part of it is missing, so resolving it would only mislead.
	Broken bool
	count  int // of definitions so far
}

// Section holds the definitions of one sort, in order and by name.
type Section struct {
	List  []*Definition
	Index map[string]*Definition
}

// Names returns the names, in order.
func (s Section) Names() (names []string) {
	for _, def := range s.List {
		names = append(names, def.Name.Text)
	}
	return names
}

// Definition is a value under a name.
type Definition struct {
	Name, Value *syntax.Node
	Folded      string // the name
	// Own says that it is in the first file.
	Own bool
	// Replaces is the included definition that it takes the place of, if any.
	Replaces *Definition
	serial   int
}

// merge adds a file's definitions. Those from serial first on came from its includes.
func (d *Document) merge(f keyword.Fields, first int, own bool) {
	included := d.count
	// A constant and a variable cannot share a name.
	rival := map[*Section]*Section{&d.Constants: &d.Variables, &d.Variables: &d.Constants}
	for i, s := range []*Section{&d.Constants, &d.Variables, &d.Conditions, &d.Subtrees} {
		key, isVariable := [...]string{"constants", "variables", "conditions", "subtrees"}[i], s == &d.Variables
		if s.Index == nil {
			s.Index = map[string]*Definition{}
		}
		for _, p := range keyword.ReadEntries(&d.Mistakes, f[key], key) {
			def := &Definition{p.Key, p.Value, syntax.Fold(p.Key.Text), own, nil, d.count}
			d.count++
			other, alike := s.Index[p.Key.Text]
			if !alike && rival[s] != nil {
				other = rival[s].Index[p.Key.Text]
			}
			switch {
			case other == nil:
				s.List, s.Index[p.Key.Text] = append(s.List, def), def
			case other.Name.Pos == p.Key.Pos && same(other.Value, p.Value): // a foreign file that two others take in
			case alike && isVariable && (p.Value.Kind == syntax.Null || same(other.Value, p.Value)):
			case alike && (isVariable && other.Value.Kind == syntax.Null || other.serial >= first && other.serial < included):
				replaced := *other
				*other = *def
				other.Replaces = &replaced
			default:
				d.Mistakes.Errorf(p.Key.Pos, "%s is already defined, at %v; rename one, or include that file from this one to replace it", p.Key.Describe(), other.Name.Pos)
			}
		}
	}
	for _, p := range keyword.ReadEntries(&d.Mistakes, f["patch"], "patches") {
		d.Patches = append(d.Patches, &Definition{Name: p.Key, Value: p.Value, Own: own})
	}
	if n := f["brain"]; n != nil {
		d.Brains = slices.DeleteFunc(d.Brains, func(other *Definition) bool { return other.serial >= first })
		d.Brains = append(d.Brains, &Definition{Name: n, Value: n, serial: d.count, Own: own})
		d.count++
	}
}

// WithConstant returns a copy in which a constant is replaced, as a file that included this one would replace it.
func (d Document) WithConstant(name, value *syntax.Node) (Document, error) {
	if len(d.Constants.List) == 0 {
		return d, name.Errorf("no constant %s, nor any other in this brain; name the value under \"constants\" first", name.Describe())
	}
	i, err := name.Among("constant", d.Constants.Names())
	if err != nil {
		return d, err
	}
	def := *d.Constants.List[i]
	def.Value, def.Replaces = value, d.Constants.List[i]
	d.Constants = Section{slices.Clone(d.Constants.List), maps.Clone(d.Constants.Index)}
	d.Constants.List[i], d.Constants.Index[name.Text] = &def, &def
	return d, nil
}

// header checks the top level of a file, and reports whether it can be read on.
func (d *Document) header(root *syntax.Node) (keyword.Fields, bool) {
	if root.Kind != syntax.Map {
		d.Mistakes.Errorf(root.Pos, "the file holds %s; begin it with \"wits: %d\", and put the behaviour under \"brain:\"", root.Describe(), keyword.Version)
		return nil, false
	}
	if n := root.Get("wits"); n == nil {
		d.Mistakes.Errorf(root.Pos, "the file has no format version; begin it with \"wits: %d\"", keyword.Version)
	} else if v, err := strconv.ParseFloat(n.Text, 64); err != nil || v != keyword.Version {
		d.Mistakes.Errorf(n.Pos, "the format version is %s, and this release reads version %d; write that, or use a newer release", n.Describe(), keyword.Version)
		return nil, false
	}
	return keyword.ReadFields(&d.Mistakes, root, "a file", keyword.Forms["file"]), true
}

func same(a, b *syntax.Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Pairs, b.Pairs, func(p, q syntax.Pair) bool { return same(p.Key, q.Key) && same(p.Value, q.Value) })
}
