// Package watch reloads a brain file into live agents when it is saved.
//
//	w, err := watch.New(reg, "brains", "guard.yaml", watch.Options{})
//	defer w.Close()
//	mind := w.Definition().New(seed)
//
//	// Once a frame:
//	if _, err := w.Poll(); err != nil {
//		log.Print(err) // a broken edit; the old definition goes on
//	}
//	// For each agent:
//	_, err = w.Reload(mind, guard)
//	_, err = mind.Update(guard, dt)
//
// Files are read and compiled on another goroutine, so a save does not hold up
// a frame. Nothing that the game can see changes until it calls Poll.
//
// The watcher follows paths, wherever they come to lead: links and folders on the
// way may be replaced. The system announces an ordinary save at once, and the
// watcher checks four times a second for changes that it does not announce.
//
// The package builds for js/wasm, where New returns an error.
package watch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// restatEvery is how often the files are checked for changes that were not announced.
const restatEvery = 250 * time.Millisecond

// Options are the settings of a Watcher. The zero Options are the defaults.
type Options struct {
	// Formats adds foreign formats to YAML and JSON.
	Formats []load.Format
	// Subtree names one subtree to compile in place of the file's brain.
	Subtree string
	// Settle is how long the files must be left alone before they are read, since
	// an editor may save in several steps. The default is 100 ms.
	Settle time.Duration
}

// Watcher follows a file and those that it includes. Poll is for one goroutine,
// between frames; the other methods can be called from any.
type Watcher[A any] struct {
	current atomic.Pointer[brain.Definition[A]]
	pending atomic.Pointer[outcome[A]]

	registry     *load.Registry[A]
	folder, name string
	options      Options
	events       *fsnotify.Watcher
	names        atomic.Pointer[map[string]bool] // each file's baseName

	// These belong to the goroutine that watches.
	seen  []sighting
	stats []fs.FileInfo

	stirred, stop, done chan struct{}
	closing             sync.Once
}

// outcome is what has happened since the last Poll. A good save and then a
// broken one leave both a definition and an error.
type outcome[A any] struct {
	def *brain.Definition[A]
	err error
}

// New loads the file called name, a path within folder, and starts to watch it.
// Includes cannot leave the folder. Nothing more may be registered in the
// registry, whose functions that build behaviours are called on another goroutine.
func New[A any](registry *load.Registry[A], folder, name string, options Options) (*Watcher[A], error) {
	if options.Settle < 0 {
		return nil, fmt.Errorf("watch: Settle is %v; give zero or more", options.Settle)
	}
	options.Settle, options.Formats = cmp.Or(options.Settle, 100*time.Millisecond), slices.Clone(options.Formats)
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, fmt.Errorf("watch: %w", err)
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch: %w; load the file with Registry.Load instead", err)
	}
	w := &Watcher[A]{
		registry: registry, folder: folder, name: name, options: options, events: events,
		stirred: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
	}
	first := w.load()
	if first.err != nil {
		return nil, errors.Join(first.err, events.Close())
	}
	w.current.Store(first.def)
	w.names.Store(new(map[string]bool))
	go w.listen()
	go w.watch()
	return w, nil
}

// Definition returns the latest definition that Poll has taken up, or the first.
func (w *Watcher[A]) Definition() *brain.Definition[A] { return w.current.Load() }

// Poll takes up the latest save that loaded, and reports whether there was one
// since the last call. If the latest save of all did not load, Poll returns its
// mistakes, once. It never waits, and costs next to nothing when there is no news.
func (w *Watcher[A]) Poll() (changed bool, err error) {
	if w.pending.Load() == nil {
		return false, nil
	}
	news := w.pending.Swap(nil)
	if news.def != nil {
		w.current.Store(news.def)
	}
	return news.def != nil, news.err
}

// Reload moves a brain to [Watcher.Definition], as [brain.Brain.Reload] does,
// unless it is there already. Call it between frames.
func (w *Watcher[A]) Reload(mind *brain.Brain[A], agent A) (brain.Report, error) {
	if def := w.current.Load(); mind.Definition() != def {
		return mind.Reload(agent, def)
	}
	return brain.Report{}, nil
}

// Close stops watching, and waits for any load in progress. The definition stays usable.
func (w *Watcher[A]) Close() (err error) {
	w.closing.Do(func() {
		close(w.stop)
		<-w.done
		err = w.events.Close()
	})
	return err
}

// listen passes on that something has happened. It never waits for a load, since
// fsnotify can hold up a change of watches until its channels have been read.
func (w *Watcher[A]) listen() {
	for {
		select {
		case e, open := <-w.events.Events:
			if !open {
				return
			}
			if !(*w.names.Load())[baseName(e.Name)] {
				continue
			}
		case _, open := <-w.events.Errors: // events may have been lost, and looking again makes up for that
			if !open {
				return
			}
		}
		select {
		case w.stirred <- struct{}{}:
		default:
		}
	}
}

func (w *Watcher[A]) watch() {
	defer close(w.done)
	ticker := time.NewTicker(restatEvery)
	defer ticker.Stop()
	// The first look catches a save that came before the watches were in place.
	w.restat()
	w.follow()
	settled := time.NewTimer(w.options.Settle)
	defer settled.Stop()
	for {
		var again bool
		select {
		case <-w.stop:
			return
		case <-w.stirred:
			w.restat() // so that the ticker does not find the same save, and put off the look
			again = true
		case <-ticker.C:
			again = w.restat()
		case <-settled.C:
			again = w.look()
		}
		if again {
			settled.Reset(w.options.Settle)
		}
	}
}

// look loads the files if they have changed. It reports whether they are now
// another set of files, of which a save may have been missed.
func (w *Watcher[A]) look() (again bool) {
	// Whatever changes after these two is noticed, and whatever did before is read below.
	w.restat()
	w.follow()
	if w.unchanged() {
		return false
	}
	before := w.seen
	w.publish(w.load())
	return !slices.EqualFunc(before, w.seen, func(a, b sighting) bool { return a.name == b.name })
}

func (w *Watcher[A]) publish(news outcome[A]) {
	if unread := w.pending.Load(); unread == nil || news.def != nil {
		w.pending.Store(&news)
	} else if !w.pending.CompareAndSwap(unread, &outcome[A]{unread.def, news.err}) {
		w.pending.Store(&news)
	}
}

// load reads and compiles the files.
func (w *Watcher[A]) load() (news outcome[A]) {
	recorder := &recorder{FS: os.DirFS(w.folder)}
	doc, _ := load.Reader{FS: recorder, Formats: w.options.Formats}.Read(w.name) // compiling repeats the mistakes
	w.seen = recorder.sightings(doc.Files())
	news.def, news.err = w.compile(doc)
	return news
}

func (w *Watcher[A]) compile(doc *load.Document) (def *brain.Definition[A], err error) {
	// The game could not recover from a panic on this goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			def, err = nil, fmt.Errorf("watch: %s: building the brain panicked: %v", w.name, cause)
		}
	}()
	if w.options.Subtree == "" {
		return w.registry.Compile(doc)
	}
	root, variables, err := w.registry.Build(doc, w.options.Subtree)
	if err != nil {
		return nil, err
	}
	return brain.Compile(root, variables...)
}
