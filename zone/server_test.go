package zone_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"
)

// soon is how long a test waits for what should happen, on a machine that is very busy.
const soon = 2 * time.Minute

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // they mostly wait for leases; the command line overrides it
	m.Run()
}

// cluster is one embedded server or several, on loopback.
type cluster struct {
	t       testing.TB
	options []*server.Options

	mu      sync.Mutex
	servers []*server.Server // nil where one is down
	turn    int
}

func newCluster(t testing.TB, size int) *cluster {
	c := &cluster{t: t, servers: make([]*server.Server, size)}
	var routes []string
	var reserved []net.Listener
	for i := range size {
		o := &server.Options{ServerName: fmt.Sprint("s", i), Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true}
		if size > 1 {
			// JetStream needs the routes before any server starts.
			free, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			reserved, routes = append(reserved, free), append(routes, "nats://"+free.Addr().String())
			o.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: free.Addr().(*net.TCPAddr).Port, NoAdvertise: true}
		}
		c.options = append(c.options, o)
	}
	t.Cleanup(func() {
		for i := range size {
			c.stop(i)
		}
	})
	for i, o := range c.options {
		if size > 1 {
			o.Routes = server.RoutesFromStr(strings.Join(routes, ","))
			require.NoError(t, reserved[i].Close())
		}
		c.start(i)
	}
	return c
}

func (c *cluster) start(i int) {
	s, err := server.NewServer(c.options[i].Clone())
	require.NoError(c.t, err)
	s.Start()
	require.True(c.t, s.ReadyForConnections(soon))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.servers[i] = s
}

func (c *cluster) stop(i int) {
	c.mu.Lock()
	s := c.servers[i]
	c.servers[i] = nil
	c.mu.Unlock()
	if s != nil {
		s.Shutdown()
		s.WaitForShutdown()
	}
}

// address returns that of each running server in turn. One that restarts has a new port.
func (c *cluster) address() (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for range c.servers {
		if c.turn++; c.servers[c.turn%len(c.servers)] != nil {
			return c.servers[c.turn%len(c.servers)].Addr().String(), nil
		}
	}
	return "", errors.New("every server is down")
}

// connect returns a connection, and the wire that it uses.
func (c *cluster) connect() (*nats.Conn, *wire) {
	w := &wire{cluster: c}
	address, err := c.address()
	require.NoError(c.t, err)
	conn, err := nats.Connect("nats://"+address, nats.SetCustomDialer(w), nats.Timeout(10*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(20*time.Millisecond), nats.ReconnectJitter(0, 0))
	require.NoError(c.t, err)
	c.t.Cleanup(conn.Close)
	return conn, w
}

// wire is the network between one client and the cluster. While it is cut, what the client writes
// is held up, and what it is sent is lost.
type wire struct {
	cluster *cluster

	mu    sync.Mutex
	conn  net.Conn
	down  bool
	held  []byte
	trap  *trap
	fired bool
}

// trap cuts a wire as some text passes.
type trap struct {
	when moment
	text string
	then func()
}

type moment int

const (
	beforeWriting moment = iota
	afterWriting
	beforeReading
)

func (w *wire) set(t trap) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trap, w.fired = &t, false
}

func (w *wire) sprung() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.fired
}

func (w *wire) check(now moment, data []byte) {
	if t := w.trap; t != nil && !w.fired && t.when == now && bytes.Contains(data, []byte(t.text)) {
		if w.down, w.fired = true, true; t.then != nil {
			t.then()
		}
	}
}

func (w *wire) cut() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.down = true
}

// mend lets what was held up reach the server, late, and has the client connect again.
func (w *wire) mend() {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.conn.Write(w.held)
	_ = w.conn.(*net.TCPConn).CloseWrite() // the server hangs up once it has read it all
	w.down, w.held = false, nil
}

func (w *wire) Dial(string, string) (net.Conn, error) {
	address, err := w.cluster.address()
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down {
		return nil, errors.New("the wire is cut")
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	w.conn = conn
	return &tapped{Conn: conn, wire: w}, nil
}

type tapped struct {
	net.Conn
	wire *wire
	deaf bool // it has missed something, so the rest would make no sense
}

func (c *tapped) Write(data []byte) (int, error) {
	w := c.wire
	w.mu.Lock()
	if w.check(beforeWriting, data); w.down {
		defer w.mu.Unlock()
		w.held = append(w.held, data...)
		return len(data), nil
	}
	w.check(afterWriting, data)
	w.mu.Unlock()
	return c.Conn.Write(data)
}

func (c *tapped) Read(data []byte) (int, error) {
	for w := c.wire; ; {
		n, err := c.Conn.Read(data)
		w.mu.Lock()
		w.check(beforeReading, data[:n])
		c.deaf = c.deaf || w.down
		w.mu.Unlock()
		if !c.deaf {
			return n, err
		} else if err != nil {
			return 0, err
		}
	}
}
