package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load/internal/syntax"
)

// Reader has the fields of a load.Reader.
type Reader struct {
	FS       fs.FS
	Formats  []syntax.Format
	Label    func(name string) string
	Locate   func(from, include string) string
	Siblings []string
}

// Read reads a file and all that it includes.
func (r Reader) Read(name string) Document {
	s, file, err := r.start(name)
	if err != nil {
		s.fail(err)
	} else {
		s.include(file)
	}
	return *s.doc
}

// Value reads one file of YAML or JSON that is not a brain.
func (r Reader) Value(name string) (*syntax.Node, error) {
	_, file, err := r.start(name)
	if err != nil {
		return nil, err
	}
	return syntax.Parse(file)
}

func (r Reader) start(name string) (*reading, syntax.File, error) {
	s := &reading{Reader: r, doc: &Document{}, files: map[string]syntax.File{}, included: map[string]bool{}, opened: map[[2]string]bool{}}
	file, err := s.open(path.Clean(strings.ReplaceAll(name, `\`, "/")))
	if err != nil {
		err = syntax.Pos{File: file.Label}.Errorf("%w", err)
	}
	return s, file, err
}

const (
	// maxFiles is how many files one document can be made of.
	maxFiles = 1000
	// maxReopened bounds the bytes of files that are opened again, since a foreign
	// format reads all that a file includes for each file that it translates.
	maxReopened = 16 * syntax.MaxBytes
)

// reading is one call of Read.
type reading struct {
	Reader
	doc           *Document
	files         map[string]syntax.File
	included      map[string]bool
	chain         []string // the files on the way down to the one being read
	bytes, values int

	translating string             // the foreign file being read, if any
	opened      map[[2]string]bool // by the file being translated and one that it includes
	reopened    int                // bytes
	searched    int                // bytes of siblings
}

// fail notes a mistake after which the document is not whole.
func (s *reading) fail(err error) {
	s.doc.Mistakes.Add(err)
	s.doc.Broken = true
}

func (s *reading) label(name string) string {
	if s.Label != nil {
		return s.Label(name)
	}
	return name
}

func (s *reading) locate(from, relative string) string {
	if s.Locate != nil {
		return s.Locate(from, relative)
	}
	return path.Join(path.Dir(from), relative)
}

// file returns a file with no content yet.
func (s *reading) file(name string) syntax.File {
	file := syntax.File{Name: name, Label: s.label(name)}
	file.Siblings = func(extension string) []syntax.File { return s.siblings(name, extension) }
	file.Open = func(relative string) (syntax.File, error) {
		relative = strings.ReplaceAll(relative, `\`, "/")
		if path.IsAbs(relative) || len(relative) > 1 && relative[1] == ':' {
			return syntax.File{}, errors.New("the path is absolute; give it from the folder of the file that includes it")
		}
		other := s.locate(name, relative)
		if use := [2]string{s.translating, other}; s.translating != "" && !s.opened[use] {
			if s.opened[use], s.reopened = true, s.reopened+len(s.files[other].Data); s.reopened > maxReopened {
				return syntax.File{}, fmt.Errorf("so many files include it that reading it for each takes more than %d MiB; include them all from one file of their own format", maxReopened>>20)
			}
		}
		return s.open(other)
	}
	return file
}

// siblings leaves out any that cannot be read, and those past the limits.
func (s *reading) siblings(of, extension string) (files []syntax.File) {
	names := slices.Clone(s.Siblings)
	entries, _ := fs.ReadDir(s.FS, path.Dir(of)) // a file need not be in a folder that can be listed
	for _, e := range entries {
		if strings.EqualFold(path.Ext(e.Name()), extension) {
			names = append(names, s.locate(of, e.Name()))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		info, err := fs.Stat(s.FS, name)
		if err != nil || name == of || !strings.EqualFold(path.Ext(name), extension) || !info.Mode().IsRegular() ||
			info.Size() > syntax.MaxBytes || s.searched > maxReopened || len(files) == maxFiles {
			continue
		}
		file := s.file(name)
		if file.Data, err = fs.ReadFile(s.FS, name); err == nil {
			files, s.searched = append(files, file), s.searched+len(file.Data)
		}
	}
	return files
}

func (s *reading) open(name string) (syntax.File, error) {
	if file, ok := s.files[name]; ok {
		return file, nil
	}
	file := s.file(name)
	switch {
	case s.FS == nil:
		return file, errors.New("there is no file system to read from; give one, such as os.DirFS(folder)")
	case !fs.ValidPath(name):
		return file, errors.New("the path leaves the folder that brains are loaded from; move the file in, or load from a folder that holds it")
	case len(s.doc.Files) == maxFiles:
		return file, fmt.Errorf("there are more than %d files, counting includes; merge some", maxFiles)
	}
	if !slices.Contains(s.doc.Files, name) {
		s.doc.Files = append(s.doc.Files, name)
	}
	var err error
	if file.Data, err = s.content(name); err == nil {
		s.files[name] = file
	}
	return file, err
}

func (s *reading) content(name string) ([]byte, error) {
	// Opening a pipe could wait for ever.
	switch info, err := fs.Stat(s.FS, name); {
	case errors.Is(err, fs.ErrNotExist):
		var neighbours []string
		entries, _ := fs.ReadDir(s.FS, path.Dir(name)) // with none, there is no suggestion
		for _, e := range entries {
			neighbours = append(neighbours, e.Name())
		}
		return nil, fmt.Errorf("%w; %s", fs.ErrNotExist, near.Remedy(path.Base(name), neighbours, "check the path"))
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("it is a folder or a device; name a file")
	}
	f, err := s.FS.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(max(syntax.MaxBytes-s.bytes, 0)+1)))
	if s.bytes += len(data); s.bytes > syntax.MaxBytes {
		return nil, fmt.Errorf("it takes the brain's files past %d MiB in all; split the brain", syntax.MaxBytes>>20)
	}
	return data, err
}

func (s *reading) parse(file syntax.File) (*syntax.Node, error) {
	for _, format := range s.Formats {
		if format.Claims != nil && format.Claims(file) {
			s.translating = file.Name
			defer func() { s.translating = "" }()
			return format.Translate(file)
		}
	}
	root, err := syntax.Parse(file)
	if root != nil && root.Get("wits") != nil {
		return root, err
	}
	if err := syntax.OtherFormat(file); err != nil {
		return nil, err
	}
	if text, _ := syntax.Decode(file.Label, file.Data); strings.HasPrefix(strings.TrimSpace(text), "<") {
		return nil, syntax.Pos{File: file.Label, Line: 1, Column: 1}.Errorf("the file is XML; pass its format to the loader, or convert it to YAML")
	}
	return root, err
}

// include adds a file to the document, after those that it includes.
func (s *reading) include(file syntax.File) {
	s.included[file.Name] = true
	root, err := s.parse(file)
	if root == nil {
		s.fail(err)
		return
	}
	s.doc.Mistakes.Add(err)
	if s.doc.Root == nil {
		s.doc.Root = root
	}
	if s.values += count(root); s.values > syntax.MaxNodes {
		s.fail(root.Errorf("the files have more than %d values in all, counting each use of an alias; split the brain", syntax.MaxNodes))
		return
	}
	f, ok := s.doc.header(root)
	if !ok {
		s.doc.Broken = true
		return
	}
	s.chain = append(s.chain, file.Name)
	first := s.doc.count
	for _, n := range syntax.OneOrMany(f["include"]) {
		if s.values > syntax.MaxNodes || s.bytes > syntax.MaxBytes || s.doc.Mistakes.Full() {
			break
		}
		s.follow(file, n)
	}
	s.chain = s.chain[:len(s.chain)-1]
	s.doc.merge(f, first, len(s.chain) == 0)
}

func (s *reading) follow(from syntax.File, include *syntax.Node) {
	if include.Kind != syntax.Scalar {
		s.fail(include.Errorf("the include is %s; give the path of a file", include.Describe()))
		return
	}
	switch file, err := from.Open(include.Text); {
	case err != nil:
		s.fail(include.Errorf("cannot include %s: %w", include.Describe(), err))
	case slices.Contains(s.chain, file.Name):
		var labels []string
		for _, name := range s.chain[slices.Index(s.chain, file.Name):] {
			labels = append(labels, s.label(name))
		}
		s.fail(include.Errorf("the includes go round in a cycle, %s; remove one", syntax.Cycle(labels)))
	case !s.included[file.Name]:
		s.include(file)
	}
}

func count(n *syntax.Node) int {
	total := 1
	for _, item := range n.Items {
		total += count(item)
	}
	for _, p := range n.Pairs {
		total += 1 + count(p.Value)
	}
	return total
}
