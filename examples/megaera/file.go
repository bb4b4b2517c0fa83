package main

import (
	"os"
	"path/filepath"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/editor"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/watch"
)

// registry returns what a brain file can use, besides the fields of Boss.
func registry() *load.Registry[*Boss] {
	r := load.NewRegistry[*Boss]()
	load.Task(r, "strike", &Strike{Move: "strike"})
	load.Task(r, "approach", &Approach{Range: 2})
	load.Task(r, "dash", &Dash{Speed: 11})
	load.Task(r, "pose", &Pose{Doing: "poses"})
	r.Do("enrage", enrage)
	r.Do("collapse", collapse)
	r.Events("hit.light", "hit.heavy", "killed")
	r.Describe("strike", "One attack: a wind-up, a hit and a recovery.")
	r.Describe("approach", "Walk toward the player until they are in range and in sight.")
	r.Describe("dash", "Run behind a pillar.")
	r.Describe("pose", "Stand still for a time, and maybe recover stamina.")
	return r
}

// mountEditor serves an editor of the show's brain file, if it has one. Its saves reach
// the fight as any others do, through follow.
func (s *show) mountEditor() (err error) {
	if s.File != "" {
		s.editor, err = editor.New(registry(), filepath.Dir(s.File), filepath.Base(s.File), editor.Options{Debugger: s.debugger})
	}
	return err
}

// loadFile compiles a brain file. It can include others from its own folder down.
func loadFile(path string) (*brain.Definition[*Boss], error) {
	dir := filepath.Dir(path)
	reader := load.Reader{FS: os.DirFS(dir), Label: func(name string) string { return filepath.Join(dir, name) }}
	doc, _ := reader.Read(filepath.Base(path)) // Compile reports these mistakes with its own
	return registry().Compile(doc)
}

// follow has the show take up each save of its brain file, if it has one. The
// game loop calls poll between frames, and stop at the end.
func (s *show) follow() (poll func(), stop func() error, err error) {
	if s.File == "" {
		return func() {}, func() error { return nil }, nil
	}
	w, err := watch.New(registry(), filepath.Dir(s.File), filepath.Base(s.File), watch.Options{})
	if err != nil {
		return nil, nil, err
	}
	s.def = w.Definition()
	s.begin()
	return func() {
		changed, err := w.Poll()
		if changed || err != nil {
			s.debugger.ReportLoad(s.File, err)
		}
		if changed {
			s.fileError, s.fault = "", ""
			s.news, s.newsTicks = "Reloaded "+s.File+".", noticeTicks
			s.noteFault(s.adopt(w.Definition()))
		}
		if err != nil {
			s.fileError = "Not reloaded: she goes on with her last brain.\n" + err.Error()
		}
	}, w.Close, nil
}
