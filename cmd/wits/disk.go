package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/behavior3"
	"github.com/wits/wits/load/btcpp"
	"github.com/wits/wits/load/jsontree"
)

// disk is every file on every drive, as an [fs.FS]. Paths on disk need not be
// valid in one, so each file that is met gets a name of the form "3/guard.yaml",
// and keeps it by whatever links it is met again.
type disk struct {
	files  []diskFile
	byName map[string]diskFile // a file's folder is there too, as "3"
	names  map[string]string   // by real path
	drafts fstest.MapFS
	// siblings are the paths of the files that were given together.
	siblings []string
}

type diskFile struct {
	label string // as the user would type it
	real  string // absolute, with no links
}

func newDisk() *disk { return &disk{byName: map[string]diskFile{}, names: map[string]string{}} }

func (d *disk) reader() load.Reader {
	var siblings []string
	for _, path := range d.siblings {
		siblings = append(siblings, d.name(path))
	}
	return load.Reader{
		FS: d, Formats: []load.Format{btcpp.Format(), jsontree.Format(), behavior3.Format()},
		Label: func(name string) string { return d.byName[name].label }, Locate: d.locate, Siblings: siblings,
	}
}

// name returns what the file at a path is called in the file system.
func (d *disk) name(path string) string {
	file := diskFile{path, realPath(path)}
	if d.names[file.real] == "" {
		folder := strconv.Itoa(len(d.files))
		name := folder + "/" + strings.ReplaceAll(strings.ToValidUTF8(filepath.Base(path), "?"), `\`, "?")
		if !fs.ValidPath(name) {
			name = folder + "/?"
		}
		d.files, d.names[file.real] = append(d.files, file), name
		d.byName[name], d.byName[folder] = file, diskFile{real: filepath.Dir(file.real)}
	}
	return d.names[file.real]
}

// draft makes the file at a path seem to have some content, and returns its name.
func (d *disk) draft(path string, content []byte) string {
	// With no extension, the content says what format it is.
	name := "drafts/draft"
	d.byName[name], d.drafts = diskFile{path, realPath(path)}, fstest.MapFS{name: {Data: content}}
	d.names[realPath(path)] = name
	return name
}

// locate looks for an include from where its includer seems to be, as a game
// would, and then from where it really is.
func (d *disk) locate(from, include string) string {
	includer := d.byName[from]
	seeming := filepath.Join(filepath.Dir(includer.label), include)
	if exists(seeming) {
		return d.name(seeming)
	}
	if beyond := filepath.Join(filepath.Dir(includer.real), include); exists(beyond) {
		if near, err := filepath.Rel(realPath("."), beyond); err == nil && !filepath.IsAbs(includer.label) {
			beyond = near
		}
		return d.name(beyond)
	}
	return d.name(seeming)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// realPath follows the links in a path, as far as it exists.
func realPath(path string) string {
	// Cleaning the path first would take a ".." back over a link.
	resolved, err := filepath.EvalSymlinks(path)
	if folder, base := filepath.Split(path); err != nil {
		if resolved, err = filepath.EvalSymlinks(folder + "."); err != nil {
			resolved = folder
		}
		resolved = filepath.Join(resolved, base)
	}
	if here, err := os.Getwd(); err == nil && filepath.VolumeName(resolved) == "" && !os.IsPathSeparator((resolved + ".")[0]) {
		if here, err = filepath.EvalSymlinks(here); err == nil {
			return filepath.Join(here, resolved)
		}
	}
	if whole, err := filepath.Abs(resolved); err == nil {
		return whole
	}
	return resolved
}

// holds reports whether a file that has been met is the one described.
func (d *disk) holds(info fs.FileInfo) bool {
	for _, file := range d.files {
		if other, err := os.Stat(file.real); err == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}

func (d *disk) Open(name string) (fs.File, error) {
	if d.drafts[name] != nil {
		return d.drafts.Open(name)
	}
	f, err := os.Open(d.byName[name].real)
	if err != nil {
		return nil, cause(err)
	}
	return f, nil
}

func (d *disk) Stat(name string) (fs.FileInfo, error) {
	if d.drafts[name] != nil {
		return d.drafts.Stat(name)
	}
	// By its label, since a pipe has no real path.
	return os.Stat(d.byName[name].label)
}

// cause strips a path from an error, since messages give the user's own.
func cause(err error) error {
	if wrapped := new(fs.PathError); errors.As(err, &wrapped) {
		return wrapped.Err
	}
	if wrapped := new(os.LinkError); errors.As(err, &wrapped) {
		return wrapped.Err
	}
	return err
}
