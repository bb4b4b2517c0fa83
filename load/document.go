package load

import (
	"errors"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
)

// Document is a file and those that it includes, read but not yet tied to a
// game. It never changes, so it can be compiled any number of times.
type Document struct{ source source.Document }

// Files returns the paths of the files that were read, or that were looked for
// and not found, starting with the first.
func (d *Document) Files() []string { return slices.Clone(d.source.Files) }

// Subtrees returns the names of the subtrees, those of included files first.
func (d *Document) Subtrees() []string { return d.source.Subtrees.Names() }

// HasBrain reports whether there is a brain, and not only parts for others to include.
func (d *Document) HasBrain() bool { return len(d.source.Brains) > 0 }

// WithConstant returns the document with another value for one of its constants, as a file
// that included it could give. The value may use the one that it replaces, as in "$(speed * 2)",
// and text from [NewValue] may be a YAML list or mapping. It does not show in [Document.YAML].
func (d *Document) WithConstant(name, value Value) (*Document, error) {
	if err := d.readable(); err != nil {
		return nil, err
	}
	n := value.read()
	if n.Line == 0 && strings.IndexAny(n.Text, `[{"'`) == 0 {
		var err error
		if n, err = syntax.Parse(syntax.File{Label: n.File, Data: []byte(n.Text)}); err != nil {
			return nil, err
		}
	}
	changed, err := d.source.WithConstant(name.read(), n)
	if err != nil {
		return nil, err
	}
	return &Document{changed}, nil
}

// YAML returns the first file as tidy YAML in this package's format, whatever
// format it was read from. Aliases are expanded, and comments are lost.
func (d *Document) YAML() ([]byte, error) {
	if err := d.readable(); err != nil {
		return nil, err
	}
	return d.source.WithMappings().YAML()
}

// JSON is [Document.YAML] for JSON. States, options, facts, actions and goals are
// written as lists, so that sorting the keys changes nothing.
func (d *Document) JSON() ([]byte, error) {
	if err := d.readable(); err != nil {
		return nil, err
	}
	return d.source.WithLists().JSON(), nil
}

var errNoDocument = errors.New("load: the document is nil or zero; make one with Reader.Read")

func (d *Document) readable() error {
	if err := d.source.Mistakes.Err(); err != nil || d.source.Root != nil {
		return err
	}
	return errNoDocument
}
