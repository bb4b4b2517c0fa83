package hybrid

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/inspect"
)

// pageState is what the debugger's page is told of a frame.
type pageState struct {
	Agent struct {
		Results    map[string]string
		Conditions map[string]bool
	}
	Moment struct {
		Frame    int64
		Outline  struct{ Nodes []struct{ Key string } }
		Statuses []struct {
			Node   int
			Status string
		}
		Readings  []pageReading
		Variables []*string
		Why       []inspect.Explanation
	}
}

type pageReading struct {
	Node     int
	Frame    int64
	Score    *struct{ Value float64 }
	Measures []pageMeasure
	Plan     *struct{ Steps, Statuses []string }
}

type pageMeasure struct {
	Label        string
	Input, Value float64
}

func askDebugger(t *rapid.T, d *debugger.Debugger, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	d.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost/_wits/"+path, nil))
	require.Equal(t, http.StatusOK, w.Code)
	return w
}

// pageOf asks for a frame of an agent, with a node selected. The keys differ from one
// agent to another, so it puts the nodes' numbers in their place.
func pageOf(t *rapid.T, d *debugger.Debugger, agent int, frame int64, selected int) (s pageState) {
	query := fmt.Sprintf("state?agent=%d&frame=%d", agent, frame)
	require.NoError(t, json.Unmarshal(askDebugger(t, d, query).Body.Bytes(), &s))
	nodes := s.Moment.Outline.Nodes
	s = pageState{}
	require.NoError(t, json.Unmarshal(askDebugger(t, d, query+"&node="+nodes[selected].Key).Body.Bytes(), &s))
	for id, n := range nodes {
		if result, ok := s.Agent.Results[n.Key]; ok {
			delete(s.Agent.Results, n.Key)
			s.Agent.Results[fmt.Sprint("node ", id)] = result
		}
	}
	s.Moment.Outline.Nodes = nil
	return s
}

// witness keeps its own account of what a brain reports, since its last Synced.
type witness struct {
	statuses  map[int]string
	pending   map[int][]pageMeasure // those that await their score
	scores    map[int]pageReading
	plans     map[int][]brain.Step
	variables map[int]*string
}

func (w *witness) Observe(r brain.Record) {
	switch r.Kind {
	case brain.Synced:
		*w = witness{map[int]string{}, map[int][]pageMeasure{}, map[int]pageReading{}, map[int][]brain.Step{}, map[int]*string{}}
	case brain.Started, brain.Present, brain.Resumed:
		w.statuses[r.Node] = "running"
	case brain.Suspended:
		w.statuses[r.Node] = "suspended"
	case brain.Ended:
		w.statuses[r.Node] = r.Status.String()
	case brain.Written:
		if w.variables[r.Other] = &r.Text; r.Status != brain.Success {
			delete(w.variables, r.Other)
		}
	case brain.Measured:
		w.pending[r.Node] = append(w.pending[r.Node], pageMeasure{r.Label, r.Input, r.Value})
	case brain.Scored:
		w.scores[r.Node] = pageReading{r.Node, r.Frame, &struct{ Value float64 }{r.Value}, append([]pageMeasure{}, w.pending[r.Node]...), nil}
		delete(w.pending, r.Node)
	case brain.Noted:
		if r.Plan != (brain.Plan{}) {
			w.plans[r.Node] = slices.Collect(r.Plan.Steps())
		}
	}
}

// confirm holds a page to what the witness saw, and to what the brain says of itself.
func (w *witness) confirm(t *rapid.T, m *mind, page pageState) {
	nodes, statuses := m.Outline().Nodes, map[int]string{}
	for _, s := range page.Moment.Statuses {
		statuses[s.Node] = s.Status
	}
	require.Equal(t, w.statuses, statuses)

	forced, results := m.Overrides(), map[string]string{}
	for node, result := range forced.Results {
		results[fmt.Sprint("node ", node)] = result.String()
	}
	require.Equal(t, results, page.Agent.Results)
	require.True(t, maps.Equal(forced.Conditions, page.Agent.Conditions))
	for i, v := range m.Outline().Variables {
		if v.Scope < 0 {
			require.Equal(t, w.variables[i], page.Moment.Variables[i], v.Name)
		}
	}

	shown := map[int]bool{}
	for _, r := range page.Moment.Readings {
		shown[r.Node] = true
		if seen, ok := w.scores[r.Node]; ok && (r.Score != nil || nodes[r.Node].Role == brain.RoleOption) {
			require.Equal(t, seen, r)
		}
		if steps, ok := w.plans[r.Node]; ok {
			require.Len(t, r.Plan.Statuses, len(steps))
			for i, step := range steps {
				require.Equal(t, step.Name, r.Plan.Steps[i])
				if status := r.Plan.Statuses[i]; status == "running" || status == "suspended" {
					require.Equal(t, w.statuses[int(step.Node)], status, "step %d", i)
				}
			}
		}
	}
	runs := func(node int) bool { return statuses[node] == "running" || statuses[node] == "suspended" }
	for node := range nodes {
		_, planned := w.plans[node]
		_, scored := w.scores[node]
		require.True(t, shown[node] || !runs(node) || !planned && !scored, "the page has nothing on %s", m.Outline().Path(node))
	}
	for _, why := range page.Moment.Why {
		require.Equal(t, runs(why.Node), why.Running)
		if forced.Results[why.Node] == brain.Failure {
			require.Contains(t, why.String(), "is switched off")
		}
	}
}

// drawOverrides forces a node and a condition, or lifts all.
func drawOverrides(k *sketcher, o *brain.Outline) (forced brain.Overrides) {
	if node := below(k.t, len(o.Nodes)); !k.oneIn(4) {
		if role := o.Nodes[node].Role; !role.IsState() && role != brain.RoleHistory {
			forced.Results = map[int]brain.Status{node: pick(k.t, []brain.Status{brain.Failure, brain.Failure, brain.Success})}
		}
		forced.Conditions = map[string]bool{fmt.Sprint("bit ", below(k.t, 8)): k.oneIn(2)}
	}
	return forced
}

// What the page says of a frame is what an observer saw in it, whatever has
// happened since, and a saved recording says the same.
func TestTheDebuggerShowsEachFrameAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, root, again := drawHost(t)
		m, seen, d := again().New(1), new(witness), debugger.New(debugger.Options{Patience: time.Hour})
		m.Observe(seen)
		debugger.Attach(d, "agent", func() (*mind, *agent) { return m, nil }).Watch()
		d.Proceed()

		selections, then := map[int64]int{}, map[int64]pageState{}
		for _, s := range drawScript(t) {
			s.play(m, nil)
			pick(t, moods).Set(m, pick(t, moodNames))
			switch {
			case k.oneIn(6):
				require.NoError(t, m.Override(drawOverrides(k, m.Outline())))
			case k.oneIn(10):
				k.edit(root)
				_, err := m.Reload(&agent{fuel: 4}, again())
				require.NoError(t, err)
			}
			selected := below(t, len(m.Outline().Nodes))
			for node := range m.Overrides().Results {
				selected = pick(t, []int{selected, node})
			}
			page := pageOf(t, d, 1, math.MaxInt64, selected)
			seen.confirm(t, m, page)
			selections[page.Moment.Frame], then[page.Moment.Frame] = selected, page
		}

		recording, err := inspect.Read(askDebugger(t, d, "recording").Body)
		require.NoError(t, err)
		d.Show("saved", recording)
		for _, frame := range slices.Sorted(maps.Keys(then)) {
			require.Equal(t, then[frame], pageOf(t, d, 1, frame, selections[frame]), "frame %d, afterwards", frame)
			require.Equal(t, then[frame], pageOf(t, d, 2, frame, selections[frame]), "frame %d, from a file", frame)
		}
	})
}
