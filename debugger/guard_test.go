package debugger

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGuard(t *testing.T) {
	guarded := Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), "Rig.example:80", "")
	for name, c := range map[string]struct {
		host, method, origin, site, dest string
		public, allowed                  bool
	}{
		"localhost":             {host: "LOCALHOST:1", allowed: true},
		"IPv4":                  {host: "127.0.0.1", allowed: true},
		"IPv6":                  {host: "[::1]:1", allowed: true},
		"listed":                {host: "rig.example:1", public: true, allowed: true},
		"own page":              {host: "localhost:1", method: "POST", origin: "http://localhost:1", site: "same-origin", allowed: true},
		"a link from elsewhere": {host: "localhost:1", site: "cross-site", dest: "document", allowed: true},

		"no host":                  {},
		"rebound name":             {host: "evil.example:1", origin: "http://evil.example:1", site: "same-origin"},
		"lookalike":                {host: "127.0.0.1.evil.example"},
		"made-up host, from afar":  {host: "localhost", public: true},
		"another origin":           {host: "localhost:1", method: "POST", origin: "http://evil.example"},
		"another port":             {host: "localhost:1", origin: "http://localhost:2"},
		"opaque origin":            {host: "localhost:1", origin: "null"},
		"another site's image":     {host: "localhost:1", site: "cross-site", dest: "image"},
		"another port's frame":     {host: "localhost:1", site: "same-site", dest: "iframe"},
		"another site's form post": {host: "localhost:1", method: "POST", site: "cross-site", dest: "document"},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(c.method, "/", nil)
		if r.Host = c.host; c.public {
			r = r.WithContext(context.WithValue(r.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)}))
		}
		r.Header = http.Header{"Origin": {c.origin}, "Sec-Fetch-Site": {c.site}, "Sec-Fetch-Dest": {c.dest}}
		guarded.ServeHTTP(w, r)
		assert.Equal(t, map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[c.allowed], w.Code, name)
		assert.Equal(t, "frame-ancestors 'self'", w.Header().Get("Content-Security-Policy"))
	}
}

func TestTheDebuggerIsGuarded(t *testing.T) {
	g := open(t)
	w := request(g, http.MethodPost, "/_wits/command", `{"do":"pause"}`, "Origin", "http://evil.example")
	assert.Equal(t, http.StatusForbidden, w.Code)
	assert.True(t, g.Proceed())
}
