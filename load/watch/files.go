package watch

import (
	"bytes"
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

func (w *Watcher[A]) path(s sighting) string {
	return filepath.Join(w.folder, filepath.FromSlash(s.name))
}

// unchanged reports whether the files are as they were, as after a touch.
func (w *Watcher[A]) unchanged() bool {
	return !slices.ContainsFunc(w.seen, func(s sighting) bool {
		info, err := os.Stat(w.path(s))
		if err != nil || !info.Mode().IsRegular() {
			return s.opened
		}
		if !s.opened || info.Size() != int64(len(s.content)) {
			return true
		}
		content, err := os.ReadFile(w.path(s))
		return err != nil || !bytes.Equal(content, s.content)
	})
}

// restat notes which file each path leads to now, with its size and its time, and
// reports whether any differs from the last call. That finds what the system does
// not announce: a change to a link or a folder on the way, or on a network share.
func (w *Watcher[A]) restat() (differs bool) {
	before := w.stats
	w.stats = make([]fs.FileInfo, len(w.seen))
	for i, s := range w.seen {
		w.stats[i], _ = os.Stat(w.path(s)) // nil if it is missing, which a load reports
	}
	return !slices.EqualFunc(before, w.stats, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
	})
}

// follow asks the system to announce changes in the folders that hold the files
// now. A watch on a file itself would be lost when an editor renamed another over
// it. Every watch is made anew, since it stays with a folder that has been moved.
func (w *Watcher[A]) follow() {
	names, folders := map[string]bool{}, map[string]bool{}
	for _, s := range w.seen {
		path := w.path(s)
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		names[baseName(path)], folders[filepath.Dir(path)] = true, true
	}
	w.names.Store(&names)
	for _, folder := range w.events.WatchList() {
		_ = w.events.Remove(folder) // it may have gone already
	}
	for folder := range folders {
		_ = w.events.Add(folder) // restat covers one that is missing, or cannot be watched
	}
}

// baseName is what an announcement is matched by. A disk may ignore case, and a
// needless look does no harm.
func baseName(path string) string { return strings.ToLower(filepath.Base(path)) }
