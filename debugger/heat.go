package debugger

import (
	"net/http"
	"time"
)

// Profiler says what the nodes of a definition cost. A *profile.Profiler is one.
type Profiler interface {
	// Costs gives the figures of an average frame for each node that it knows, by its
	// [brain.Outline.Path], and returns the number of samples. Any goroutine may call it.
	Costs(visit func(path string, self, total time.Duration, calls float64)) (samples int64)
}

// Heat has the page colour the agent's diagram by where a profiler has seen the time go,
// in all the brains that it samples. Nil takes that away. It returns a.
func (a *Agent) Heat(p Profiler) *Agent {
	if a != nil {
		a.profiler.Store(&p)
		a.d.revision.Add(1)
	}
	return a
}

// heatSource returns the agent's Profiler, or nil.
func (a *Agent) heatSource() Profiler {
	if p := a.profiler.Load(); p != nil {
		return *p
	}
	return nil
}

// heatView has times in nanoseconds, for an average frame.
type heatView struct {
	Samples int64               `json:"samples"`
	Total   time.Duration       `json:"total"`
	Nodes   map[string]costView `json:"nodes"` // by key
}

type costView struct {
	Self  time.Duration `json:"self"`
	Total time.Duration `json:"total"`
	Calls number        `json:"calls"`
}

func (d *Debugger) serveHeat(w http.ResponseWriter, r *http.Request) {
	a := d.agent(int(integer(r, "agent", 0)))
	if a == nil {
		http.Error(w, errNoAgent.Error(), http.StatusNotFound)
		return
	}
	view, byPath := heatView{Nodes: map[string]costView{}}, map[string]costView{}
	if p := a.heatSource(); p != nil {
		view.Samples = p.Costs(func(path string, self, total time.Duration, calls float64) {
			byPath[path], view.Total = costView{self, total, number(calls)}, max(view.Total, total)
		})
	}
	// The profile's paths are those of the present, whichever frame the page shows.
	recording := a.view()
	_, last := recording.Frames()
	if m, err := recording.At(last); err == nil { // or nothing is recorded yet
		for id, key := range a.keys.of(m.Outline) {
			if cost, ok := byPath[m.Outline.Path(id)]; ok {
				view.Nodes[key] = cost
			}
		}
	}
	reply(w, view)
}
