package debugger

import (
	"net/http"
	"strings"
	"time"
)

const (
	rowsPerPage = 50
	// listWait is how long a list waits to say what its agents are doing.
	listWait = 300 * time.Millisecond
)

type agentList struct {
	Matches int   `json:"matches"`
	Rows    []row `json:"rows"`
}

type row struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Doing string `json:"doing"`
	agent *Agent
}

// serveAgents answers with a page of the agents whose names contain a text. Only
// those are asked what they are doing, and none is observed for it.
func (d *Debugger) serveAgents(w http.ResponseWriter, r *http.Request) {
	filter, offset := strings.ToLower(r.URL.Query().Get("filter")), integer(r, "offset", 0)
	d.mu.Lock()
	agents := d.agents
	d.mu.Unlock()
	list, live := agentList{Rows: []row{}}, false
	for _, a := range agents {
		if a.detached.Load() || !strings.Contains(strings.ToLower(a.name), filter) {
			continue
		}
		if list.Matches++; int64(list.Matches) > offset && len(list.Rows) < rowsPerPage {
			item := row{ID: a.id, Name: a.name, agent: a}
			if a.find == nil {
				item.Doing = "recording"
			}
			list.Rows, live = append(list.Rows, item), live || a.find != nil
		}
	}
	if live {
		// The names are worth having even if the game does not answer.
		_ = d.runBetweenFrames(r.Context(), listWait, func() error {
			for i := range list.Rows {
				if a := list.Rows[i].agent; a.find != nil && !a.detached.Load() {
					list.Rows[i].Doing = doing(a.find())
				}
			}
			return nil
		})
	}
	reply(w, list)
}

// doing returns the last few names among the nodes that are running.
func doing(s liveAgent) string {
	const few = 3
	if s.brain == nil {
		return "no brain"
	}
	var names []string
	for _, id := range s.brain.Active() {
		if name := s.outline.Nodes[id].Name; name != "" {
			names = append(names, name)
		}
	}
	return strings.Join(names[max(0, len(names)-few):], " › ")
}
