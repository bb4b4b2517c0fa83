package debugger

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Guard keeps other sites from reading or driving a handler through a browser.
// It answers 403 unless
//
//   - the Host is one of hosts, or is localhost or a loopback address on a
//     connection that came in over loopback, which defeats DNS rebinding; and
//   - the request comes from the handler's own pages, or is a person opening one.
//
// Only the handler's own pages may frame what it serves. A port in hosts is
// ignored. Guard does not say who anyone is: whoever can reach one of hosts has
// full control.
func Guard(next http.Handler, hosts ...string) http.Handler {
	allowed := map[string]bool{}
	for _, host := range hosts {
		if name := hostname(host); name != "" {
			allowed[name] = true
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-Frame-Options", "SAMEORIGIN")
		h.Add("Content-Security-Policy", "frame-ancestors 'self'")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		switch host := hostname(r.Host); {
		case !allowed[host] && (!loopback(host) || !arrivedOnLoopback(r)):
			http.Error(w, fmt.Sprintf("the host %.100q is not allowed over this connection; "+
				"open the page at localhost on the game's machine, or list the host in debugger.Options.Hosts", host), http.StatusForbidden)
		case !sameOrigin(r):
			http.Error(w, "requests from other sites are refused; open the page itself", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}

func loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.Unmap().IsLoopback()
}

// arrivedOnLoopback keeps a debugger on a public server from trusting a Host,
// which anything but a browser can make up.
func arrivedOnLoopback(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return !ok || local.IP.IsLoopback()
}

func sameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		if u, err := url.Parse(origin); err != nil || !strings.EqualFold(u.Host, r.Host) {
			return false
		}
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return true
	}
	return r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
}
