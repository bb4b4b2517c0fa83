package goap

import (
	"sync"

	"github.com/wits/wits/goap/internal/model"
)

const (
	// maxIdle is the most memory that a planner keeps through a collection, for
	// searches that are yet to come.
	maxIdle = 4 << 20
	// maxSlack is about the most that its unfinished searches have in all, beyond
	// what they need, from buffers that larger ones have used. Each may have minSlack.
	maxSlack, minSlack = 16 << 20, 4 << 10
)

// A workspace is a search and its course. After a rollback it is ahead of the agent.
type workspace struct {
	model.Search
	course    model.Course
	paused    bool // the search has taken more than one turn
	inherited int  // its capacity when it was lent
}

func (w *workspace) capacity() int {
	return w.Capacity() + 8*(cap(w.course.Start)+cap(w.course.Costs)+2*cap(w.course.Plan))
}

// A pool lends workspaces, so that there are only as many as there are searches
// at one time. The first few survive the collector, which would otherwise make a
// later search allocate.
type pool struct {
	mu       sync.Mutex
	free     []*workspace
	idle     int // the capacity of free
	overflow sync.Pool
	lent     int
}

func (p *pool) get() *workspace {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent++
	if last := len(p.free) - 1; last >= 0 {
		w := p.free[last]
		p.free[last], p.free, p.idle = nil, p.free[:last], p.idle-w.inherited
		return w
	}
	if w, ok := p.overflow.Get().(*workspace); ok {
		return w
	}
	return new(workspace)
}

func (p *pool) put(w *workspace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent--
	w.inherited = w.capacity()
	if idle := p.idle + w.inherited; idle <= maxIdle {
		p.free, p.idle = append(p.free, w), idle
	} else {
		p.overflow.Put(w)
	}
}

// slack returns how much memory that it does not need a workspace may keep between frames.
func (p *pool) slack() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(minSlack, maxSlack/max(1, p.lent))
}
