package debugger

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/utility"
)

type boss struct {
	near  bool
	heard any
}

var rage = brain.NewKey[int]("rage")

func endless(name string) brain.Behaviour[*boss] {
	return brain.Action(name, func(*brain.Context[*boss]) brain.Status { return brain.Running })
}

// hybrid goes from a tree to a reasoner to a planner on the event "next".
func hybrid(t testing.TB, extra ...brain.Behaviour[*boss]) *brain.Definition[*boss] {
	near := brain.If("near", func(b *boss) bool { return b.near })
	swing := brain.Named("swing", bt.Wait[*boss](2*time.Second))
	d := goap.NewDomain[*boss]()
	ready, won := d.Bool("ready"), d.Bool("won")
	d.Action("aim, [slowly]").Gives(ready.Set()).Runs(endless("track"))
	d.Action("fire").Needs(ready.True()).Gives(won.Set()).Runs(endless("beam"))

	tree := fsm.NewState("tree", bt.Forever(bt.ReactiveSelector(append(extra, brain.Named("melee", bt.Guard(near, swing)), endless("stalk"))...)))
	reasoner := fsm.NewState("reasoner", utility.Reasoner(
		utility.NewOption("rod", endless("thrust"), utility.Consider("distance", func(*boss) float64 { return 2 }).Range(0, 8)),
	))
	planner := fsm.NewState("planner", goap.Planner(d, d.Goal("win", won.True())))
	tree.On("next").GoTo(reasoner)
	tree.On("say").Do(func(c *brain.Context[*boss]) { c.Agent.heard = c.Event().Value })
	tree.On("boom").Do(func(*brain.Context[*boss]) { panic("boom") })
	reasoner.On("next").GoTo(planner)
	def, err := brain.Compile(fsm.New(tree, reasoner, planner), rage)
	require.NoError(t, err)
	return def
}

// game has one boss, whose loop the test itself runs.
type game struct {
	*Debugger
	t     *testing.T
	boss  boss
	mind  *brain.Brain[*boss]
	entry *Agent
	finds int
}

func newGame(t *testing.T, options Options) *game {
	g := &game{Debugger: New(options), t: t, mind: hybrid(t).New(1)}
	g.entry = Attach(g.Debugger, "boss", func() (*brain.Brain[*boss], *boss) {
		g.finds++
		return g.mind, &g.boss
	})
	return g
}

// open is a game with a page that has looked at the boss for a frame.
func open(t *testing.T) *game {
	g := newGame(t, Options{Patience: time.Minute})
	g.state("")
	g.ticks(1)
	return g
}

// ticks runs the loop n times, and returns how many frames that made.
func (g *game) ticks(n int) (frames int) {
	for range n {
		if g.Proceed() {
			_, err := g.mind.Update(&g.boss, time.Second)
			require.NoError(g.t, err)
			frames++
		}
	}
	return frames
}

// leave has every page last heard from long ago.
func (g *game) leave() {
	g.lastRequest = g.lastRequest.Add(-time.Hour)
	for _, a := range g.agents {
		a.lastViewed = a.lastViewed.Add(-time.Hour)
	}
}

func request(h http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, strings.NewReader(body))
	r.Host = "localhost:6061"
	r.Header.Set("Content-Type", "application/json")
	for ; len(headers) > 0; headers = headers[2:] {
		r.Header.Set(headers[0], headers[1])
	}
	h.ServeHTTP(w, r)
	return w
}

// ask makes a request, and calls Proceed for as long as that has work waiting.
func (g *game) ask(method, path, body string) *httptest.ResponseRecorder {
	answer := make(chan *httptest.ResponseRecorder)
	go func() { answer <- request(g, method, "/_wits/"+path, body) }()
	for {
		select {
		case w := <-answer:
			return w
		default:
			if runtime.Gosched(); g.waiting() > 0 {
				g.Proceed()
			}
		}
	}
}

func (g *game) waiting() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.jobs)
}

func get[T any](g *game, path string) (answer T) {
	g.t.Helper()
	w := g.ask(http.MethodGet, path, "")
	require.Equal(g.t, http.StatusOK, w.Code, w.Body)
	require.NoError(g.t, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func (g *game) state(query string) stateView { return get[stateView](g, "state?"+query) }

// try returns the error of a command to the boss.
func (g *game) try(c command) string {
	if c.Agent == 0 {
		c.Agent = g.entry.id
	}
	body, err := json.Marshal(c)
	require.NoError(g.t, err)
	return g.ask(http.MethodPost, "command", string(body)).Body.String()
}

func (g *game) do(c command) {
	g.t.Helper()
	require.Empty(g.t, g.try(c))
}

func (g *game) node(path string) int {
	node, err := inspect.Find(g.mind.Outline(), path)
	require.NoError(g.t, err)
	return node
}

func (g *game) key(path string) string {
	return g.entry.keys.of(g.mind.Outline())[g.node(path)]
}

func word(s string) *string { return &s }
