// Package editor serves a visual editor for a brain file. "wits edit" runs it with no
// game. A game mounts it beside its debugger, with its real registry:
//
//	ed, err := editor.New(reg, "brains", "boss.yaml", editor.Options{Debugger: dbg})
//	if err != nil {
//		log.Fatal(err)
//	}
//	defer ed.Close()
//	mux.Handle("/editor/", ed)
//
// The editor only writes the files. A game that follows them with package watch
// takes up each save between two frames.
//
// The page is embedded, and loads nothing from elsewhere. docs/editor.md describes it.
package editor
