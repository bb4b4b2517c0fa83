package debugger

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// Server serves a handler in the background. Make one with [Listen].
type Server struct {
	// URL is the address to open, as in "http://127.0.0.1:6061/".
	URL string

	server *http.Server
	served chan struct{} // closed once the listener is
}

// Listen serves a handler until the server is closed. An address with no host,
// such as ":6061", means 127.0.0.1, and the empty one means any free port there.
// Put a handler that is not a [Debugger] behind [Guard].
func Listen(addr string, handler http.Handler) (*Server, error) {
	if addr == "" {
		addr = ":0"
	}
	host, port, err := net.SplitHostPort(addr)
	switch {
	case err != nil:
		return nil, fmt.Errorf("debugger: Listen: %w; write it as in :6061 or 127.0.0.1:6061", err)
	case handler == nil:
		return nil, fmt.Errorf("debugger: Listen: the handler for %s is nil; pass a Debugger", addr)
	case host == "":
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("debugger: %w; choose another address, or port 0 for any that is free", err)
	}
	if ip := net.ParseIP(host); ip != nil && ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	s := &Server{
		URL:    "http://" + net.JoinHostPort(host, port) + "/",
		server: &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute},
		served: make(chan struct{}),
	}
	go func() {
		defer close(s.served)
		_ = s.server.Serve(listener) // it ends when the server is closed
	}()
	return s, nil
}

// Close stops the server and drops its connections. When it returns, the port is
// free.
func (s *Server) Close() error {
	err := s.server.Close()
	<-s.served // a server that has yet to start serving does not know its listener
	return err
}
