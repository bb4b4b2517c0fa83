package load

import (
	"io/fs"

	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
)

// Format is a foreign format of file. The subpackages of this one supply them.
type Format syntax.Format

// Reader reads documents.
type Reader struct {
	// FS holds the files. No include can name anything outside it.
	FS fs.FS
	// Formats are tried in order. A file that none claims is YAML or JSON.
	Formats []Format
	// Label, if set, gives what messages and sources call a file of FS.
	Label func(name string) string
	// Locate, if set, gives the file of FS that a file means by an include, as
	// where there are links to follow. The default is to join the paths.
	Locate func(from, include string) string
	// Siblings are files of FS to search, as well as a file's own folder, for a
	// tree that XML uses and does not include.
	Siblings []string
}

// Read reads a file and all that it includes, and checks what can be checked
// with no registry. Even with an error it returns a document, whose
// [Document.Files] says what to watch for a mend; compiling that reports the
// same mistakes, and any others that can be found.
func (r Reader) Read(name string) (*Document, error) {
	doc := &Document{r.source().Read(name)}
	return doc, doc.source.Mistakes.Err()
}

func (r Reader) source() source.Reader {
	s := source.Reader{FS: r.FS, Label: r.Label, Locate: r.Locate, Siblings: r.Siblings}
	for _, format := range r.Formats {
		s.Formats = append(s.Formats, syntax.Format(format))
	}
	return s
}
