package debugger

import (
	"bytes"
	"embed"
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
)

//go:embed page
var page embed.FS

const (
	// pathMarker comes before all but the page itself, so that the handler need not be
	// told where it is mounted.
	pathMarker = "/_wits/"
	policy     = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"
	// transferTime is how long a page may take to send a request and read the
	// answer, and so how long a stuck one can keep a recording alive.
	transferTime = 30 * time.Second
)

// The system's own table is wrong about scripts on some Windows machines.
var contentTypes = map[string]string{
	".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".txt": "text/plain",
}

// ServeHTTP serves the page and what it asks for.
func (d *Debugger) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d == nil || d.handler == nil {
		http.Error(w, "there is no debugger; make one with debugger.New", http.StatusNotFound)
		return
	}
	d.handler.ServeHTTP(w, r)
}

func (d *Debugger) route(w http.ResponseWriter, r *http.Request) {
	w.Header().Add("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-store")
	control, deadline := http.NewResponseController(w), time.Now().Add(d.options.Patience).Add(transferTime)
	_, _ = control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline) // not every server can

	_, name, marked := strings.Cut("/"+r.URL.Path, pathMarker)
	method := http.MethodGet
	if name == "command" {
		method = http.MethodPost
	}
	if r.Method != method && (method != http.MethodGet || r.Method != http.MethodHead) {
		w.Header().Set("Allow", method)
		http.Error(w, "use "+method, http.StatusMethodNotAllowed)
		return
	}
	serve, ok := map[string]http.HandlerFunc{
		"state": d.serveState, "timeline": d.serveTimeline, "agents": d.serveAgents,
		"recording": d.serveRecording, "command": d.serveCommand, "heat": d.serveHeat,
	}[name]
	switch {
	case !marked:
		serveIndex(w, r)
	case ok:
		d.noteRequest()
		serve(w, r)
	default:
		serveFile(w, r, name)
	}
}

func serveIndex(w http.ResponseWriter, r *http.Request) {
	asked := r.URL
	if whole, err := url.ParseRequestURI(r.RequestURI); err == nil {
		asked = whole // from before any StripPrefix
	}
	switch {
	case strings.HasSuffix(asked.Path, "/") || asked.Path == "":
		serveFile(w, r, "index.html")
	case path.Ext(asked.Path) != "":
		http.NotFound(w, r)
	default:
		// The page's links are relative, so its own address must end in a slash.
		w.Header().Set("Location", "./"+path.Base(asked.EscapedPath())+"/")
		w.WriteHeader(http.StatusFound)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	data, err := page.ReadFile("page/" + name)
	contentType, ok := contentTypes[path.Ext(name)]
	if err != nil || !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

func (d *Debugger) serveRecording(w http.ResponseWriter, r *http.Request) {
	a := d.agent(int(integer(r, "agent", 0)))
	if a == nil {
		http.Error(w, errNoAgent.Error(), http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/jsonl")
	w.Header().Set("Content-Disposition", `attachment; filename="recording.rec"`)
	_ = a.view().Write(w) // only the page can be at fault, and it has gone
}

func reply[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // as above
}

// integer returns a parameter of the query, if it is one.
func integer(r *http.Request, name string, otherwise int64) int64 {
	n, err := strconv.ParseInt(r.URL.Query().Get(name), 10, 64)
	if err != nil {
		return otherwise
	}
	return n
}

// number is null in JSON if it is not finite.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}
