package debugger

import (
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/wits/wits/brain"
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

	LoadErrors []loadError `json:"loadErrors,omitempty"`
}

type agentView struct {
	ID          int          `json:"id"`
	Name        string       `json:"name"`
	Live        bool         `json:"live"` // it can be changed
	Gone        bool         `json:"gone"` // it is detached, or has no brain at present
	Breakpoints []breakpoint `json:"breakpoints"`
	// Results, by key, and Conditions are those that were forced in the frame that is shown.
	Results    map[string]string `json:"results"`
	Conditions map[string]bool   `json:"conditions"`
	Heat       bool              `json:"heat,omitempty"` // it has a profiler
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
	view.Agents, view.Paused, view.Hit, view.LoadErrors = len(d.agents)-d.detached, d.paused, d.hit, d.loadErrors
	view.Unserved = a != nil && a.find != nil && time.Since(d.lastProceed) > noProceedAfter
	d.mu.Unlock()
	if a != nil {
		recording := a.view()
		first, last := recording.Frames()
		view.Agent = d.viewAgent(a)
		if m, err := recording.At(max(first, min(last, integer(r, "frame", math.MaxInt64)))); err == nil { // or nothing is recorded yet
			view.Moment = d.viewMoment(m, &a.keys, r.URL.Query())
			view.Moment.First, view.Moment.Last, view.Moment.Truncated = first, last, recording.Truncated()
			view.Agent.addOverrides(m.Overrides(), a.keys.of(m.Outline))
		}
	}
	if h, m := view.Hit, view.Moment; h != nil && m != nil && h.Agent == a.id && h.Frame > m.Last {
		view.Hit = nil // the brain has been replaced or rolled back, and that frame is no more
	}
	reply(w, view)
}

func (d *Debugger) viewAgent(a *Agent) *agentView {
	d.mu.Lock()
	defer d.mu.Unlock()
	gone := a.detached.Load() || a.absent.Load()
	return &agentView{a.id, a.name, a.find != nil && !gone, gone, append([]breakpoint{}, a.breakpoints...), map[string]string{}, map[string]bool{}, a.heatSource() != nil}
}

func (v *agentView) addOverrides(o brain.Overrides, keys []string) {
	v.Conditions = o.Conditions
	for node, result := range o.Results {
		v.Results[keys[node]] = result.String()
	}
}

func (d *Debugger) viewMoment(m *inspect.Moment, keys *keyring, query url.Values) *moment {
	s := d.outlines.get(m.Outline, keys.of(m.Outline))
	selected := slices.Index(s.keys, query.Get("node"))
	view := &moment{
		Frame: m.Frame, Seconds: m.Time.Seconds(), OutlineID: s.id, Statuses: []statusView{}, Readings: readingsOf(m, keys, selected),
		Variables: make([]*string, len(m.Outline.Variables)), Why: explain(m, selected),
	}
	if query.Get("outline") != s.id {
		view.Outline = s.data
	}
	for id := range m.Outline.Nodes {
		if status, since := statusOf(m, id); status != idle {
			view.Statuses = append(view.Statuses, statusView{id, status, since})
		}
	}
	for i := range view.Variables {
		if text, ok := m.Variable(i); ok {
			view.Variables[i] = &text
		}
	}
	return view
}

// idle is the status of a node that has not been seen to run.
const idle = "idle"

// statusOf returns a node's status as the page knows it, and the frame of its start or end.
func statusOf(m *inspect.Moment, node int) (string, int64) {
	switch status, since := m.Status(node); {
	case m.Suspended(node):
		return "suspended", since
	case status != 0:
		return status.String(), since
	}
	return idle, 0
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
