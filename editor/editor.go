package editor

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing/fstest"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/load"
)

// Options are an editor's settings. The zero Options work.
type Options struct {
	// Debugger has the game's agents, which the page shows as they run. If it is nil,
	// the editor runs each edit itself, with stand-ins for the game's code.
	Debugger *debugger.Debugger
	// Formats are the foreign formats that it offers to convert, and that a brain can include.
	Formats []load.Format
	// Hosts are the names and addresses besides loopback at which the page may be opened,
	// as for [debugger.Guard]. Whoever can reach one can rewrite the brain.
	Hosts []string
}

// Editor is an [http.Handler] for one brain. Mount it at any path that ends in a slash,
// with or without [http.StripPrefix]. It is behind [debugger.Guard] already.
type Editor struct {
	folder   folder
	game     game
	debugger *debugger.Debugger
	preview  *preview // nil if the game runs the brain
	handler  http.Handler

	// mu is held while the files are compared and replaced.
	mu     sync.Mutex
	file   string
	replay *debugger.Agent
}

// game is a registry, without the type of its agent.
type game struct {
	check   func(*load.Document) error
	outline func(doc *load.Document, subtree string) (*brain.Outline, error)
	// catalogue is nil if the registry has nothing of its own.
	catalogue *load.Catalogue
	described json.RawMessage
}

// standIn is the agent of whatever the editor runs itself.
type standIn struct{}

// New returns an editor of one file of a folder, which need not exist yet, and of the files
// that it includes. It checks them against the registry, and never runs the game's tasks.
// It writes no other file, and none that a link puts outside the folder.
func New[A any](registry *load.Registry[A], folder, name string, options Options) (*Editor, error) {
	if registry == nil {
		return nil, fmt.Errorf("editor: the registry for %s is nil; make one with load.NewRegistry", name)
	}
	catalogue, err := registry.Catalogue()
	if err != nil {
		return nil, err
	}
	return start(game{catalogue: catalogue, check: registry.Check, outline: func(doc *load.Document, subtree string) (*brain.Outline, error) {
		def, err := compile(registry, doc, subtree)
		if err != nil {
			return nil, err
		}
		return def.Outline(), nil
	}}, folder, name, options)
}

func start(g game, dir, name string, options Options) (*Editor, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, fmt.Errorf("editor: %w; give a folder that exists", err)
	}
	if name = filepath.ToSlash(filepath.Clean(name)); !fs.ValidPath(name) {
		return nil, fmt.Errorf("editor: %q is not inside %s; give its path from that folder, or a folder that holds it", name, dir)
	}
	if info, err := os.Stat(filepath.Join(root, name)); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("editor: %s is a folder or a device; name a file", filepath.Join(dir, name))
	}
	// Neither can fail: each is plain data.
	bare, _ := load.NewRegistry[standIn]().Catalogue()
	empty, _ := bare.MarshalJSON()
	if g.described, _ = g.catalogue.MarshalJSON(); bytes.Equal(g.described, empty) {
		g.catalogue = nil
	}
	e := &Editor{folder: folder{root, options.Formats}, game: g, debugger: options.Debugger, file: name}
	if e.debugger == nil {
		e.debugger = debugger.New(debugger.Options{Hosts: options.Hosts})
		e.preview = startPreview(e.debugger)
	}
	e.handler = debugger.Guard(http.HandlerFunc(e.route), options.Hosts...)
	return e, nil
}

// Close stops the brain that the editor runs, if it does, and takes its recording off the debugger's list.
func (e *Editor) Close() error {
	e.preview.stop()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.replay.Detach()
	return nil
}

// main returns the name of the file that is being edited.
func (e *Editor) main() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.file
}

// standIns returns a new registry that has the game's names and none of its code.
func (g game) standIns() *load.Registry[standIn] {
	registry := load.NewRegistry[standIn]().StubByParameters().Stub()
	if g.catalogue != nil {
		registry.Import(g.catalogue)
	}
	return registry
}

// takesAnyName reports whether the registry has stubs.
func (g game) takesAnyName() bool {
	doc, _ := load.Reader{FS: fstest.MapFS{"probe": {Data: []byte("{wits: 1, brain: a name that no game has}")}}}.Read("probe")
	return g.check(doc) == nil
}

// compile compiles a subtree, or the brain if the name is empty.
func compile[A any](registry *load.Registry[A], doc *load.Document, subtree string) (*brain.Definition[A], error) {
	if subtree == "" {
		return registry.Compile(doc)
	}
	root, variables, err := registry.Build(doc, subtree)
	if err != nil {
		return nil, err
	}
	return brain.Compile(root, variables...)
}
