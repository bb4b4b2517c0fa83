package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/examples/megaera/arena"
)

// stage is a show whose frames the test plays by hand.
type stage struct {
	*show
	t      *testing.T
	server *httptest.Server
}

func newStage(t *testing.T) *stage {
	s := newShow(setup{Seed: 1, Phases: [3]string{"bt", "bt", "bt"}}, compiled(t, "bt", "bt", "bt"))
	server := httptest.NewServer(s.handler())
	t.Cleanup(server.Close)
	s.opened = true
	return &stage{s, t, server}
}

func (s *stage) play(frames int) {
	s.Lock()
	defer s.Unlock()
	for range frames {
		s.tick()
	}
}

// ask makes a request, after change has had its way with it.
func (s *stage) ask(method, path, body string, change ...func(*http.Request)) (int, string) {
	s.t.Helper()
	request, err := http.NewRequest(method, s.server.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	for _, f := range change {
		f(request)
	}
	response, err := s.server.Client().Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response.StatusCode, string(text)
}

func (s *stage) post(path, body string) {
	s.t.Helper()
	status, text := s.ask(http.MethodPost, path, body)
	require.Equal(s.t, http.StatusNoContent, status, text)
}

func TestEverythingServedIsGuarded(t *testing.T) {
	s := newStage(t)
	for _, route := range []string{"GET /", "GET /main.js", "GET /ground", "GET /scene?frame=0", "GET /debugger/", "GET /views", "POST /restart"} {
		method, path, _ := strings.Cut(route, " ")
		status, _ := s.ask(method, path, "{}", func(r *http.Request) { r.Host = "other.example" })
		assert.Equal(t, http.StatusForbidden, status, route)
		status, _ = s.ask(method, path, "{}", func(r *http.Request) { r.Header.Set("Origin", "http://other.example") })
		assert.Equal(t, http.StatusForbidden, status, route)
		if path != "/views" {
			status, _ = s.ask(method, path, "{}")
			assert.Less(t, status, 300, route)
		}
	}
}

func TestTheShowPlaysTheSameFightsAsTheCommandLine(t *testing.T) {
	s, want := newStage(t), resultOf(t, "-phases", "bt,bt,bt")
	s.play(int(want.Frames) + 600)
	assert.Equal(t, want, s.fight.result(), "the result stays up")

	s.post("/restart", "{}")
	assert.Equal(t, "2", s.view("").Seed)
	s.post("/restart", `{"Seed": " 1"}`)
	s.play(int(want.Frames))
	assert.Equal(t, want, s.fight.result(), "a seed gives the same fight again")

	s.post("/restart", "{}")
	s.play(10)
	status, text := s.ask(http.MethodGet, "/scene?frame=7", "")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, text, `"Frame":7,`)
	for _, frame := range []string{"11", "-1", "x"} {
		status, _ = s.ask(http.MethodGet, "/scene?frame="+frame, "")
		assert.Equal(t, http.StatusNotFound, status, frame)
	}
}

func TestTheFightWaitsForTheFirstRequest(t *testing.T) {
	s := newStage(t)
	s.opened = false
	s.play(10)
	assert.Zero(t, s.view("").Frame)
	s.ask(http.MethodGet, "/", "")
	s.play(10)
	assert.EqualValues(t, 10, s.view("").Frame)
}

// The debugger is the measure of which frames can be shown, and of what was in them.
func TestEveryFrameOfTheDebuggerHasItsScene(t *testing.T) {
	s := newStage(t)
	s.post("/human", "true") // nobody wakes her, so the fight goes on
	s.play(keptScenes + 100)
	s.post("/phases", `["goap", "goap", "goap"]`)
	changed := s.view("")
	s.play(5)

	var state struct{ Moment struct{ First, Last int64 } }
	_, text := s.ask(http.MethodGet, "/debugger/_wits/state", "")
	require.NoError(t, json.Unmarshal([]byte(text), &state))
	assert.Equal(t, s.view("").Frame, state.Moment.Last)
	s.play(60) // while the page asks
	for frame, paradigm := range map[int64]string{state.Moment.First: "bt", changed.Frame - 1: "bt", changed.Frame: "goap", s.view("").Frame: "goap"} {
		var scene Scene
		_, text := s.ask(http.MethodGet, fmt.Sprint("/scene?frame=", frame), "")
		require.NoError(t, json.Unmarshal([]byte(text), &scene), text)
		assert.Equal(t, frame, scene.Frame)
		assert.Equal(t, paradigm, scene.Phases[0].Paradigm, frame)
	}
	status, _ := s.ask(http.MethodGet, "/scene?frame=100", "")
	assert.Equal(t, http.StatusNotFound, status)
}

func TestOnePageHasThePlayer(t *testing.T) {
	s := newStage(t)
	for _, page := range []string{"a", "b", "c"} {
		s.join(page)
	}
	s.post("/human?page=a", "true")
	s.post("/human?page=b", "true")
	assert.False(t, s.view("a").Playing)
	s.post("/input?page=a", `{"Light": true}`)
	s.play(1)
	assert.Empty(t, s.view("b").Player.Act)

	s.leave("a")
	assert.True(t, s.view("b").Playing)
	s.leave("b")
	assert.False(t, s.view("c").Human)
	status, _ := s.ask(http.MethodPost, "/human?page=b", "true")
	assert.Equal(t, http.StatusBadRequest, status)

	s.post("/human", "true")
	s.leave("c")
	assert.False(t, s.view("").Human, "nobody is left")
}

func TestTakingOver(t *testing.T) {
	s := newStage(t)
	s.post("/human", "true")
	s.post("/input", `{"Move": {"Y": 1}}`)
	s.play(20)
	assert.InDelta(t, 8.5, s.view("").Player.Position.Y, 1e-9)

	s.post("/input", `{"Light": true}`)
	s.post("/input", `{}`)
	s.play(1)
	assert.Equal(t, arena.Light, s.view("").Player.Act, "a tap between two frames counts")
	s.play(40)
	assert.Empty(t, s.view("").Player.Act, "and counts once")

	s.post("/input", `{"Heavy": true, "Move": {"Y": 1}}`)
	s.post("/restart", "{}")
	s.play(20)
	assert.Zero(t, s.view("").Player.HeavyIn, "a press does not outlast its fight")
	assert.InDelta(t, 8.5, s.view("").Player.Position.Y, 1e-9, "a key that is held does")
}

func TestChangingAParadigmInMidFight(t *testing.T) {
	s := newStage(t)
	s.play(130)
	require.NotZero(t, s.view("").Boss.Attack)
	s.post("/phases", `["utility", "bt", "goap"]`)
	assert.Zero(t, s.view("").Boss.Attack, "the old attack is cleaned up")
	assert.Equal(t, "thinks again", s.view("").Boss.Doing)
	s.play(1)
	assert.Equal(t, Phase{Name: "phase 1", Paradigm: "utility"}, s.fight.phase())

	for path, body := range map[string]string{"/phases": `["bt"]`, "/input": `{"Move": {"X": 1e300}}`, "/human": "{", "/restart": `{"Seed": "-1"}`} {
		status, text := s.ask(http.MethodPost, path, body)
		assert.Equal(t, http.StatusBadRequest, status)
		assert.Contains(t, text, path+": ")
	}
}

func TestServe(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	printed, out := io.Pipe()
	done := make(chan error)
	go func() { done <- serve(ctx, compiled(t, "bt", "bt", "bt"), options{web: "127.0.0.1:0"}, out) }()
	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)

	response, err := http.Get(regexp.MustCompile(`http://\S+/`).FindString(line) + "views")
	require.NoError(t, err)
	defer response.Body.Close()
	var view View
	for lines := bufio.NewScanner(response.Body); view.Frame < 3; {
		require.True(t, lines.Scan())
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			require.NoError(t, json.Unmarshal([]byte(data), &view))
		}
	}
	cancel()
	assert.NoError(t, <-done)
}
