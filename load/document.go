package load

import (
	"errors"
	"slices"

	"github.com/wits/wits/load/internal/source"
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
