package editor

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/wits/wits/internal/grammar"
)

//go:embed page
var page embed.FS

const (
	// pathMarker comes before all but the page itself. It is the debugger's too, so that
	// the page can load the diagram and the panels, and they can ask for what they show.
	pathMarker = "/_wits/"
	// CodeMirror writes its own style sheet.
	policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'"
	// maxRequest allows for the largest brain with each character escaped.
	maxRequest = 16 << 20
)

// The system's own table is wrong about scripts on some Windows machines.
var contentTypes = map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".txt": "text/plain"}

// ServeHTTP serves the page and what it asks for.
func (e *Editor) ServeHTTP(w http.ResponseWriter, r *http.Request) { e.handler.ServeHTTP(w, r) }

func (e *Editor) route(w http.ResponseWriter, r *http.Request) {
	_, name, marked := strings.Cut("/"+r.URL.Path, pathMarker)
	name, ours := strings.CutPrefix(name, "editor/")
	if asked, _, _ := strings.Cut(r.RequestURI, "?"); !marked && strings.HasSuffix(asked, "/") {
		name, ours = "index.html", true
	}
	if !ours {
		e.debugger.ServeHTTP(w, r) // which also adds the slash that the page's own address must end in
		return
	}
	w.Header().Add("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-store")
	if serve := map[string]http.HandlerFunc{
		"session": call(e.session), "files": call(e.files), "check": call(e.check), "save": call(e.save), "convert": call(e.convert),
		"restart": call(e.restart), "plan": call(e.plan), "tests": call(e.tests), "test": call(e.test), "explore": call(e.explore), "replay": call(e.show),
	}[name]; serve != nil {
		serve(w, r)
		return
	}
	data, err := page.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)]+"; charset=utf-8")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

// call returns a handler that takes and gives JSON.
func call[Request, Answer any](answer func(context.Context, Request) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// No form of another site can send this type.
		if r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" {
			w.Header().Set("Allow", http.MethodPost)
			http.Error(w, "use POST, with application/json", http.StatusMethodNotAllowed)
			return
		}
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil {
			http.Error(w, fmt.Sprintf("the request cannot be read: %v", err), http.StatusBadRequest)
			return
		}
		switch result, err := answer(r.Context(), request); {
		case errors.Is(err, errChanged):
			http.Error(w, err.Error(), http.StatusConflict)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(result) // only the page can be at fault, and it has gone
		}
	}
}

// session is what a page needs to begin.
type session struct {
	File string `json:"file"`
	// Path tells this brain's unsaved work from that of another which was served at the same address.
	Path      string          `json:"path"`
	Grammar   grammar.Grammar `json:"grammar"`
	Catalogue json.RawMessage `json:"catalogue"`
	Stubs     bool            `json:"stubs"`
	// Previews says that each edit runs, and not only each save.
	Previews bool `json:"previews"`
}

func (e *Editor) session(context.Context, struct{}) (session, error) {
	name := e.main()
	return session{name, filepath.Join(e.folder.root, name), grammar.Describe(), e.game.described, e.game.takesAnyName(), e.preview != nil}, nil
}
