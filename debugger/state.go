package debugger

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/wits/wits/inspect"
)

// A page asks again as soon as it is answered, and the server sets the pace. That
// needs no timer in the page, which a browser would slow down in a hidden tab.
const (
	pollInterval = 50 * time.Millisecond
	longestPoll  = time.Second
	// noProceedAfter is how long without a Proceed is worth telling the user about.
	noProceedAfter = 2 * time.Second
)

// stateView is all that the page shows of one frame. page/types.js declares the same fields.
type stateView struct {
	Revision int64      `json:"revision"`
	Agents   int        `json:"agents"`
	Paused   bool       `json:"paused"`
	Unserved bool       `json:"unserved"`
	Hit      *hit       `json:"hit"`
	Agent    *agentView `json:"agent"`
	Moment   *moment    `json:"moment"`
}

type agentView struct {
	ID          int               `json:"id"`
	Name        string            `json:"name"`
	Live        bool              `json:"live"`
	Breakpoints []breakpoint      `json:"breakpoints"`
	Results     map[string]string `json:"results"` // by key
	Conditions  map[string]bool   `json:"conditions"`
}

type moment struct {
	First     int64           `json:"first"`
	Last      int64           `json:"last"`
	Frame     int64           `json:"frame"`
	Seconds   float64         `json:"seconds"`
	Truncated bool            `json:"truncated"`
	OutlineID string          `json:"outlineId"`
	Outline   json.RawMessage `json:"outline,omitempty"` // unless the page has it

	Statuses  []statusView          `json:"statuses"`
	Readings  []reading             `json:"readings"`
	Variables []*string             `json:"variables"`
	Why       []inspect.Explanation `json:"why"`
}

type statusView struct {
	Node   int    `json:"node"`
	Status string `json:"status"`
	Frame  int64  `json:"frame"` // since when
}

// serveState answers with a frame of an agent, or its last. Given the revision
// that the page has, it first waits a while for another.
func (d *Debugger) serveState(w http.ResponseWriter, r *http.Request) {
	if seen := integer(r, "after", -1); seen >= 0 {
		for waited := time.Duration(0); waited < min(longestPoll, d.options.Patience/4); waited += pollInterval {
			select {
			case <-r.Context().Done():
				return
			case <-time.After(pollInterval):
			}
			if d.revision.Load() != seen {
				break
			}
		}
	}
	view := stateView{Revision: d.revision.Load()}
	a := d.agent(int(integer(r, "agent", 0)))
	d.mu.Lock()
	view.Agents, view.Paused, view.Hit = len(d.agents)-d.detached, d.paused, d.hit
	view.Unserved = a != nil && a.find != nil && time.Since(d.lastProceed) > noProceedAfter
	d.mu.Unlock()
	if a != nil {
		view.Agent, view.Moment = d.viewAgent(a), d.viewMoment(a.view(), r)
	}
	if h, m := view.Hit, view.Moment; h != nil && m != nil && h.Agent == a.id && h.Frame > m.Last {
		view.Hit = nil // the brain has been replaced or rolled back, and that frame is no more
	}
	reply(w, view)
}

func (d *Debugger) viewAgent(a *Agent) *agentView {
	d.mu.Lock()
	breakpoints, forced := a.breakpoints, a.overrides
	d.mu.Unlock()
	view := &agentView{a.id, a.name, a.find != nil, append([]breakpoint{}, breakpoints...), map[string]string{}, map[string]bool{}}
	for node, status := range forced.Results {
		view.Results[d.outlines.get(forced.outline).keys[node]] = status.String()
	}
	maps.Copy(view.Conditions, forced.Conditions)
	return view
}

func (d *Debugger) viewMoment(recording *inspect.Recording, r *http.Request) *moment {
	first, last := recording.Frames()
	m, err := recording.At(max(first, min(last, integer(r, "frame", math.MaxInt64))))
	if err != nil {
		return nil // nothing has been recorded yet
	}
	s := d.outlines.get(m.Outline)
	selected := slices.Index(s.keys, r.URL.Query().Get("node"))
	view := &moment{
		First: first, Last: last, Frame: m.Frame, Seconds: m.Time.Seconds(), Truncated: recording.Truncated(), OutlineID: s.id,
		Statuses: []statusView{}, Readings: readingsOf(m, selected), Variables: make([]*string, len(m.Outline.Variables)),
		Why: explain(m, selected),
	}
	if r.URL.Query().Get("outline") != s.id {
		view.Outline = s.data
	}
	for id := range m.Outline.Nodes {
		if status, since := m.Status(id); m.Suspended(id) {
			view.Statuses = append(view.Statuses, statusView{id, "suspended", since})
		} else if status != 0 {
			view.Statuses = append(view.Statuses, statusView{id, status.String(), since})
		}
	}
	for i := range view.Variables {
		if text, ok := m.Variable(i); ok {
			view.Variables[i] = &text
		}
	}
	return view
}

// explain says why of the selected node, or else of the first few that the brain
// is busy with.
func explain(m *inspect.Moment, selected int) []inspect.Explanation {
	const few = 4
	nodes := []int{max(0, selected)}
	if selected < 0 {
		if doing := m.Doing(); doing != nil {
			nodes = doing[:min(len(doing), few)]
		}
	}
	var why []inspect.Explanation
	for _, id := range nodes {
		why = append(why, m.Why(id))
	}
	return why
}
