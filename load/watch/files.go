package watch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sighting is what a load found in a file.
type sighting struct {
	name    string
	content []byte
	opened  bool
}

// recorder keeps what is read through it, so that a later look compares with
// just what was compiled.
type recorder struct {
	fs.FS
	read map[string]*bytes.Buffer
}

type recordedFile struct {
	fs.File
	reader io.Reader
}

func (f recordedFile) Read(p []byte) (int, error) { return f.reader.Read(p) }

func (r *recorder) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(r.FS, name) }
func (r *recorder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(r.FS, name) }

func (r *recorder) Open(name string) (fs.File, error) {
	f, err := r.FS.Open(name)
	if err != nil {
		return nil, err
	}
	if r.read == nil {
		r.read = map[string]*bytes.Buffer{}
	}
	r.read[name] = new(bytes.Buffer)
	return recordedFile{f, io.TeeReader(f, r.read[name])}, nil
}

func (r *recorder) sightings(names []string) []sighting {
	seen := make([]sighting, len(names))
	for i, name := range names {
		if seen[i].name = name; r.read[name] != nil {
			seen[i].content, seen[i].opened = r.read[name].Bytes(), true
		}
	}
	return seen
}

// unchanged reports whether the files are as they were, as after a touch. It
// also renews the watches, since a folder may have been made or replaced.
func (w *Watcher[A]) unchanged() bool {
	names := make([]string, len(w.seen))
	for i, s := range w.seen {
		names[i] = s.name
	}
	if _, err := w.follow(names); err != nil {
		return false
	}
	return !slices.ContainsFunc(w.seen, func(s sighting) bool {
		path := filepath.Join(w.folder, filepath.FromSlash(s.name))
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return s.opened
		}
		if !s.opened || info.Size() != int64(len(s.content)) {
			return true
		}
		content, err := os.ReadFile(path)
		return err != nil || !bytes.Equal(content, s.content)
	})
}

// follow watches the folders of the files and no others, and reports whether
// any is new. A watch on a file itself would be lost when an editor renamed
// another over it. The folders above are watched too, up to the one that holds
// them all, since any may be missing or be replaced.
func (w *Watcher[A]) follow(names []string) (added bool, err error) {
	w.paths = w.paths[:0]
	wanted := map[string]bool{}
	for _, name := range names {
		path := filepath.Join(w.folder, filepath.FromSlash(name))
		w.paths = append(w.paths, path)
		for dir := path; len(dir) > len(w.folder); {
			dir = filepath.Dir(dir)
			wanted[dir] = true
		}
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := filepath.EvalSymlinks(path); err == nil {
			w.paths, wanted[filepath.Dir(target)] = append(w.paths, target), true
		}
	}
	if _, err := os.Stat(w.folder); err != nil {
		wanted[filepath.Dir(w.folder)] = true
	}
	watched := w.events.WatchList()
	for _, dir := range watched {
		if !wanted[dir] {
			_ = w.events.Remove(dir) // it may have gone already
		}
	}
	for dir := range wanted {
		switch failure := w.events.Add(dir); {
		case failure == nil:
			added = added || !slices.Contains(watched, dir)
		case !errors.Is(failure, fs.ErrNotExist):
			err = fmt.Errorf("watch: saves in %s will go unnoticed: %w", dir, failure)
		}
	}
	return added, err
}

// concerns reports whether a path is one of the files, or a folder above one.
// It goes by the last name alone, since a linked folder has two paths and a
// disk may ignore case; a needless look does no harm.
func (w *Watcher[A]) concerns(changed string) bool {
	const separator = string(filepath.Separator)
	name := strings.ToLower(separator + filepath.Base(changed) + separator)
	return slices.ContainsFunc(w.paths, func(path string) bool { return strings.Contains(strings.ToLower(path)+separator, name) })
}
