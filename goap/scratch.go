package goap

import (
	"sync"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/run"
)

// scratch is one agent's working memory. It is not state: losing it between
// frames changes nothing that the planner does.
type scratch struct {
	values, trial []int64 // by fact
	costs         []float64
	found         []brain.Child
	ranked        []candidate
	goalResult    brain.Status // what a goal's node returns when it is next run
	work          *workspace   // of the search in progress
	notes         *notes       // made when first observed
}

func (p *planner) scratchOf(core *run.State) *scratch {
	at := p.scratch.In(core)
	if *at == nil {
		n := len(p.schema)
		both := make([]int64, 2*n)
		*at = &scratch{values: both[:n], trial: both[n:], ranked: make([]candidate, 0, len(p.goals))}
	}
	return *at
}

// A workspace is a search, and what it began from.
type workspace struct {
	search.Search
	goal  int
	start []int64
	costs []float64
}

// A pool lends workspaces, so that there are only as many as there are searches
// at one time. Unlike a sync.Pool it survives the collector, which would
// otherwise make a later search allocate.
type pool struct {
	mu   sync.Mutex
	free []*workspace
}

func (p *pool) get() *workspace {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.free) - 1
	if last < 0 {
		return new(workspace)
	}
	w := p.free[last]
	p.free[last], p.free = nil, p.free[:last]
	return w
}

func (p *pool) put(w *workspace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, w)
}

func (p *planner) release(s *scratch) {
	if s.work != nil {
		p.pool.put(s.work)
		s.work = nil
	}
}
