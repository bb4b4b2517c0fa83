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

// unchanged reports whether the files are as they were, as after a touch.
func (w *Watcher[A]) unchanged() bool {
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
// any file or folder is new. A watch on a file itself would be lost when an editor renamed
// another over it. The folders above are watched too, up to the one that holds
// them all, since any may be missing or be replaced.
func (w *Watcher[A]) follow() (added bool, err error) {
	var paths []string
	wanted := map[string]bool{}
	for _, s := range w.seen {
		path := filepath.Join(w.folder, filepath.FromSlash(s.name))
		for dir := path; len(dir) > len(w.folder); {
			dir = filepath.Dir(dir)
			wanted[dir] = true
		}
		for _, step := range throughLinks(path) {
			paths, wanted[folderAbove(step)] = append(paths, step), true
		}
	}
	moved := !slices.Equal(*w.paths.Swap(&paths), paths)
	watched := w.events.WatchList()
	for _, dir := range watched {
		if !wanted[dir] {
			_ = w.events.Remove(dir) // it may have gone already
		}
	}
	for dir := range wanted {
		if failure := w.events.Add(dir); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			err = fmt.Errorf("watch: saves in %s will go unnoticed: %w", dir, failure)
		}
	}
	// A folder that has two paths is listed under one, so the list says what is new.
	return moved || slices.ContainsFunc(w.events.WatchList(), func(dir string) bool { return !slices.Contains(watched, dir) }), err
}

// throughLinks returns a path, and each that its links lead to, even one that is missing.
func throughLinks(path string) []string {
	const most = 40 // which ends a cycle
	steps := []string{path}
	for range most {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			// A ".." in a link counts from where the link really is.
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				break
			}
			target = filepath.Join(dir, target)
		}
		path, steps = target, append(steps, target)
	}
	return steps
}

// folderAbove returns the nearest folder above a path that exists.
func folderAbove(path string) string {
	for {
		dir := filepath.Dir(path)
		if info, err := os.Stat(dir); dir == path || err == nil && info.IsDir() {
			return dir
		}
		path = dir
	}
}

// concerns reports whether a path is one of the files, or a folder above one.
// It goes by the last name alone, since a linked folder has two paths and a
// disk may ignore case; a needless look does no harm.
func (w *Watcher[A]) concerns(changed string) bool {
	const separator = string(filepath.Separator)
	name := strings.ToLower(separator + filepath.Base(changed) + separator)
	return slices.ContainsFunc(*w.paths.Load(), func(path string) bool { return strings.Contains(strings.ToLower(path)+separator, name) })
}
