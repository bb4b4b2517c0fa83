package load

import (
	"errors"
	"slices"
	"strconv"

	"github.com/wits/wits/load/internal/syntax"
)

// version is that of the file format.
const version = 1

// Document is a file and those that it includes, read but not yet tied to a
// game. It never changes, so it can be compiled any number of times.
type Document struct {
	label    string
	files    []string
	root     *syntax.Node // of the first file
	brains   []*definition
	sections [len(sectionKeys)]section
	count    int // of definitions so far

	mistakes mistakes
	broken   bool // part of it is missing, so building it would only mislead
}

// The sections that define names, as indexes into sectionKeys.
const (
	constants = iota
	variables
	conditions
	subtrees
)

var sectionKeys = [...]string{"constants", "variables", "conditions", "subtrees"}

type section struct {
	list  []*definition
	index map[string]*definition
}

type definition struct {
	name, value *syntax.Node
	folded      []rune // the name
	serial      int
	own         bool // it is in the first file
}

// Files returns the paths of the files that were read, or that were looked for
// and not found, starting with the first.
func (d *Document) Files() []string { return slices.Clone(d.files) }

// Subtrees returns the names of the subtrees, those of included files first.
func (d *Document) Subtrees() []string {
	var names []string
	for _, def := range d.sections[subtrees].list {
		names = append(names, def.name.Text)
	}
	return names
}

// HasBrain reports whether there is a brain, and not only parts for others to include.
func (d *Document) HasBrain() bool { return len(d.brains) > 0 }

// YAML returns the first file as tidy YAML in this package's format, whatever
// format it was read from. Aliases are expanded, and comments are lost.
func (d *Document) YAML() ([]byte, error) {
	if err := d.readable(); err != nil {
		return nil, err
	}
	return reorderer{asMapping, d}.copy(d.root, "file").YAML()
}

// JSON is [Document.YAML] for JSON. States, options, facts, actions and goals are
// written as lists, so that sorting the keys changes nothing.
func (d *Document) JSON() ([]byte, error) {
	if err := d.readable(); err != nil {
		return nil, err
	}
	return reorderer{asList, d}.copy(d.root, "file").JSON(), nil
}

var errNoDocument = errors.New("load: the document is nil or zero; make one with Reader.Read")

func (d *Document) readable() error {
	if err := d.mistakes.join(); err != nil || d.root != nil {
		return err
	}
	return errNoDocument
}

func (d *Document) errorf(at syntax.Pos, format string, args ...any) {
	d.mistakes.add(at.Errorf(format, args...))
}

// header checks the top level of a file, and reports whether it can be read on.
func (d *Document) header(root *syntax.Node) (fields, bool) {
	if root.Kind != syntax.Map {
		d.errorf(root.Pos, "the file holds %s; begin it with \"wits: %d\", and put the behaviour under \"brain:\"", root.Describe(), version)
		return nil, false
	}
	if n := root.Get("wits"); n == nil {
		d.errorf(root.Pos, "the file has no format version; begin it with \"wits: %d\"", version)
	} else if v, err := strconv.ParseFloat(n.Text, 64); err != nil || v != version {
		d.errorf(n.Pos, "the format version is %s, and this release reads version %d; write that, or use a newer release", n.Describe(), version)
		return nil, false
	}
	return readFields(d, root, "a file", forms["file"]), true
}

// merge adds a file's definitions. Those from serial first on came from its includes.
func (d *Document) merge(f fields, first int, own bool) {
	included := d.count
	for i, key := range sectionKeys {
		s := &d.sections[i]
		for _, p := range readEntries(d, f[key], key) {
			def := &definition{p.Key, p.Value, []rune(syntax.Fold(p.Key.Text)), d.count, own}
			d.count++
			other := s.index[p.Key.Text]
			if other == nil && i == variables {
				other = d.sections[constants].index[p.Key.Text]
			} else if other == nil && i == constants {
				other = d.sections[variables].index[p.Key.Text]
			}
			switch {
			case other == nil:
				s.list, s.index[p.Key.Text] = append(s.list, def), def
			case other.name.Pos == p.Key.Pos && same(other.value, p.Value): // a foreign file that two others take in
			case other == s.index[p.Key.Text] && i == variables && (p.Value.Kind == syntax.Null || same(other.value, p.Value)):
			case other == s.index[p.Key.Text] && (i == variables && other.value.Kind == syntax.Null || other.serial >= first && other.serial < included):
				*other = *def
			default:
				d.errorf(p.Key.Pos, "%s is already defined, at %v; rename one, or include that file from this one to replace it", p.Key.Describe(), other.name.Pos)
			}
		}
	}
	if n := f["brain"]; n != nil {
		d.brains = slices.DeleteFunc(d.brains, func(other *definition) bool { return other.serial >= first })
		d.brains = append(d.brains, &definition{name: n, value: n, serial: d.count, own: own})
		d.count++
	}
}

func same(a, b *syntax.Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Pairs, b.Pairs, func(p, q syntax.Pair) bool { return same(p.Key, q.Key) && same(p.Value, q.Value) })
}
