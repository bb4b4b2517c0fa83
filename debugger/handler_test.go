package debugger

import (
	"io/fs"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItMountsAnywhere(t *testing.T) {
	d := New(Options{})
	for _, h := range []http.Handler{d, http.StripPrefix("/debug/ai", d), http.StripPrefix("/debug/ai/", d)} {
		for path, contentType := range map[string]string{
			"": "text/html", "_wits/main.js": "text/javascript", "_wits/page.css": "text/css", "_wits/state": "application/json",
		} {
			w := request(h, http.MethodGet, "/debug/ai/"+path, "")
			assert.Equal(t, http.StatusOK, w.Code, path)
			assert.Contains(t, w.Header().Get("Content-Type"), contentType)
			assert.Contains(t, w.Header().Values("Content-Security-Policy"), policy)
		}
	}
	assert.Equal(t, "./ai/", request(http.StripPrefix("/debug/ai", d), http.MethodGet, "/debug/ai", "").Header().Get("Location"))
	for _, path := range []string{"/favicon.ico", "/_wits/", "/_wits/dagre", "/_wits/../handler.go", "/_wits/gone.js"} {
		assert.Equal(t, http.StatusNotFound, request(d, http.MethodGet, path, "").Code, path)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, request(d, http.MethodGet, "/_wits/command", "").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, request(d, http.MethodPost, "/", "").Code)
}

func TestThePageNamesNoOtherSite(t *testing.T) {
	names, err := fs.Glob(page, "page/*.*")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		data, err := page.ReadFile(name)
		require.NoError(t, err)
		assert.NotContains(t, strings.ReplaceAll(string(data), "http://www.w3.org/2000/svg", ""), "://", name)
	}
}

func TestNumbersThatJSONLacks(t *testing.T) {
	for x, want := range map[float64]string{0.25: "0.25", math.Inf(1): "null", math.NaN(): "null"} {
		got, err := number(x).MarshalJSON()
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}
