package editor

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

const guard = "wits: 1\nbrain: patrol\n"

// desk is an editor of a folder that a test has filled.
type desk struct {
	*Editor
	t   *testing.T
	dir string
}

func stubs() *load.Registry[struct{}] { return load.NewRegistry[struct{}]().Stub() }

// open edits boss.yaml with stubs. It has a debugger, so nothing runs.
func open(t *testing.T, files map[string]string) desk {
	return openWith(t, stubs(), "boss.yaml", Options{Debugger: debugger.New(debugger.Options{})}, files)
}

func openWith[A any](t *testing.T, registry *load.Registry[A], main string, o Options, files map[string]string) desk {
	d := desk{t: t, dir: filepath.Join(t.TempDir(), "brains")}
	require.NoError(t, os.Mkdir(d.dir, 0o755))
	for name, text := range files {
		d.put(name, text)
	}
	o.Formats = []load.Format{btcpp.Format()}
	var err error
	d.Editor, err = New(registry, d.dir, main, o)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	return d
}

func (d desk) put(name, text string) {
	path := filepath.Join(d.dir, name)
	require.NoError(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(d.t, os.WriteFile(path, []byte(text), 0o644))
}

func (d desk) get(name string) string {
	data, err := os.ReadFile(filepath.Join(d.dir, name))
	require.NoError(d.t, err)
	return string(data)
}

func serve(h http.Handler, method, path string, body []byte, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, bytes.NewReader(body)), httptest.NewRecorder()
	r.Host = "localhost"
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	h.ServeHTTP(w, r)
	return w
}

func post[Request any](d desk, name string, request Request) *httptest.ResponseRecorder {
	body, err := json.Marshal(request)
	require.NoError(d.t, err)
	return serve(d, http.MethodPost, "/_wits/editor/"+name, body)
}

func ask[Answer, Request any](d desk, name string, request Request) (answer Answer) {
	d.t.Helper()
	w := post(d, name, request)
	require.Equal(d.t, http.StatusOK, w.Code, w.Body.String())
	require.NoError(d.t, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func TestNewRefusesWhatItCannotEdit(t *testing.T) {
	dir, twice := t.TempDir(), stubs()
	twice.Do("roar", func(*brain.Context[struct{}]) {})
	twice.Do("roar", func(*brain.Context[struct{}]) {})
	for want, args := range map[string]struct {
		registry     *load.Registry[struct{}]
		folder, name string
	}{
		"the registry for boss.yaml is nil": {nil, dir, "boss.yaml"},
		"roar":                              {twice, dir, "boss.yaml"},
		"give a folder that exists":         {stubs(), filepath.Join(dir, "missing"), "boss.yaml"},
		"is not inside":                     {stubs(), dir, "../boss.yaml"},
		"is a folder or a device":           {stubs(), dir, "."},
	} {
		_, err := New(args.registry, args.folder, args.name, Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestThePageIsServedWhereverItIsMounted(t *testing.T) {
	d, mux := open(t, nil), http.NewServeMux()
	mux.Handle("/a/", d)
	mux.Handle("/b/", http.StripPrefix("/b", d))
	for _, at := range []string{"/a/", "/b/"} {
		index := serve(mux, http.MethodGet, at+"?x=1", nil)
		assert.Contains(t, index.Body.String(), "<title>wits editor</title>")
		assert.Contains(t, index.Header().Values("Content-Security-Policy"), policy)
		// The bundle imports the debugger's modules.
		linked := regexp.MustCompile(`(?:href|src)="(_wits/[^"]+)"`).FindAllStringSubmatch(index.Body.String(), -1)
		bundle := serve(mux, http.MethodGet, at+"_wits/editor/editor.js", nil).Body.String()
		for _, module := range regexp.MustCompile(`"\.\./(\w+\.js)"`).FindAllStringSubmatch(bundle, -1) {
			linked = append(linked, []string{"", "_wits/" + module[1]})
		}
		assert.Greater(t, len(linked), 10)
		for _, link := range linked {
			assert.Equal(t, http.StatusOK, serve(mux, http.MethodGet, at+link[1], nil).Code, link[1])
		}
		assert.Equal(t, http.StatusNotFound, serve(mux, http.MethodGet, at+"_wits/editor/missing.js", nil).Code)
	}
	assert.Equal(t, "./editor/", serve(d, http.MethodGet, "/editor", nil).Header().Get("Location"))
}

func TestThePageHasTheDebuggersSymbols(t *testing.T) {
	d, symbols := open(t, nil), regexp.MustCompile(`<(symbol|marker) .*`)
	assert.Equal(t, symbols.FindAllString(serve(d.debugger, http.MethodGet, "/", nil).Body.String(), -1), symbols.FindAllString(serve(d, http.MethodGet, "/", nil).Body.String(), -1))
}

func TestOnlyItsOwnPageCanSave(t *testing.T) {
	d, body := open(t, nil), []byte(`{"boss.yaml": {"text": "wits: 1"}}`)
	const path = "/_wits/editor/save"
	assert.Equal(t, http.StatusForbidden, serve(d, http.MethodPost, path, body, "Host", "example.com").Code)
	assert.Equal(t, http.StatusForbidden, serve(d, http.MethodPost, path, body, "Origin", "http://example.com").Code)
	assert.Equal(t, http.StatusForbidden, serve(d, http.MethodPost, path, body, "Sec-Fetch-Site", "cross-site").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, serve(d, http.MethodPost, path, body, "Content-Type", "text/plain").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, serve(d, http.MethodGet, path, body).Code)
	assert.Equal(t, http.StatusBadRequest, serve(d, http.MethodPost, path, body[1:]).Code)
	assert.NoFileExists(t, filepath.Join(d.dir, "boss.yaml"))
	assert.Equal(t, http.StatusOK, serve(d, http.MethodPost, path, body).Code)
}

func TestTheSessionDescribesTheFormatAndTheGame(t *testing.T) {
	registry := load.NewRegistry[struct{}]()
	registry.Do("roar", func(*brain.Context[struct{}]) {})
	registry.Describe("roar", "Make a noise.")
	s := ask[session](openWith(t, registry, "boss.yaml", Options{}, nil), "session", struct{}{})
	assert.Contains(t, string(s.Catalogue), "Make a noise.")
	assert.Equal(t, [2]bool{false, true}, [2]bool{s.Stubs, s.Previews})

	s = ask[session](open(t, nil), "session", struct{}{})
	assert.Equal(t, [2]bool{true, false}, [2]bool{s.Stubs, s.Previews})
	assert.Equal(t, "state", s.Grammar.Entries["states"])
	assert.Equal(t, "transition", s.Grammar.Items["transitions"])
	assert.Contains(t, s.Grammar.Functions, "clamp")
	for _, shape := range []string{"behaviour", "condition", "effect", "curve"} {
		assert.NotEmpty(t, s.Grammar.Words[shape][0].Help, shape)
	}
}
