package main

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// served is a debug command that is running, and all that it has printed.
type served struct {
	t   *testing.T
	url string
	mu  sync.Mutex
	out strings.Builder
}

func (s *served) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(p)
}

func (s *served) printed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.String()
}

func (s *served) state() string {
	response, err := http.Get(s.url + "_wits/state")
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func (s *served) await(in func() string, want string) {
	s.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(in(), want); time.Sleep(5 * time.Millisecond) {
		require.False(s.t, time.Now().After(deadline), "no %q in\n%s", want, in())
	}
}

func serve(t *testing.T, line string) *served {
	t.Helper()
	return serveCommand(t, "debug --port 0 "+line)
}

func serveCommand(t *testing.T, line string) *served {
	t.Helper()
	s, code := &served{t: t}, make(chan int, 1)
	ctx, cancel := context.WithCancel(context.Background())
	go func() { code <- runUntil(ctx, strings.Fields(line), s, s) }()
	t.Cleanup(func() {
		cancel()
		assert.Zero(t, <-code)
	})
	s.await(s.printed, "Ctrl-C")
	s.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(s.printed())
	return s
}

func TestDebugOpensARecording(t *testing.T) {
	inFolder(t, nil)
	succeeds(t, "run --stub guard.yaml -s ambush.yaml --record r")
	whole := read(t, "r")
	save(t, "cut", whole[:len(whole)-9])
	save(t, "damaged", strings.Replace(whole, `"records"`, `"records`, 1))
	save(t, "header", whole[:strings.Index(whole, "\n")+1])

	s := serve(t, "cut")
	assert.Contains(t, s.printed(), "cut short")
	s.await(s.state, "cornered")
	refuses(t, "debug damaged", "damaged: line ")
	refuses(t, "debug header", "no frames")
	refuses(t, "debug r --seed 2", "no flag but --port")
	refuses(t, "debug r --port "+strings.Trim(s.url[strings.LastIndex(s.url, ":"):], ":/"), "--port")
}

func TestDebugFollowsSaves(t *testing.T) {
	inFolder(t, files{
		"in/b.yaml": "wits: 1\ninclude: ../part.yaml\nvariables: {word: none}\nbrain: {forever: part}",
		"part.yaml": "wits: 1\nsubtrees: {part: [first move, rest]}",
		"s.yaml":    "dt: 20ms\nsteps: {at: 40ms, set: {word: apple}}",
	})
	usual := lookEvery
	lookEvery = 25 * time.Millisecond
	t.Cleanup(func() { lookEvery = usual })
	s := serve(t, "in/b.yaml -s s.yaml")
	s.await(s.state, "apple")

	save(t, "part.yaml", "wits: 1\nsubtrees: {part: {wait: soon}}")
	s.await(s.printed, "still running")
	assert.Contains(t, s.printed(), "part.yaml:2:25: ")
	assert.Contains(t, s.state(), "first move")

	save(t, "part.yaml", "wits: 1\nsubtrees: {part: [second move, rest]}")
	s.await(s.state, "second move")
	assert.Contains(t, s.state(), "apple")

	save(t, "s.yaml", "dt: 10ms\nsteps: {at: 0s, set: {word: gooseberry}}")
	s.await(s.state, "gooseberry")
	assert.Equal(t, 1, strings.Count(s.printed(), "Reloaded"))
}
