package model

import "sync"

const (
	// maxIdle is the most memory that a planner keeps through a collection, for
	// searches that are yet to come.
	maxIdle = 4 << 20
	// maxSlack is about the most that its unfinished searches have in all, beyond
	// what they need, from buffers that larger ones have used. Each may have minSlack.
	maxSlack, minSlack = 16 << 20, 4 << 10
)

// A Workspace is a search and its course. After a rollback it is ahead of the agent.
type Workspace struct {
	Search
	Course    Course
	Paused    bool // the search has taken more than one turn
	inherited int  // its capacity when it was lent
}

func (w *Workspace) capacity() int {
	return w.Capacity() + 8*(cap(w.Course.Start)+cap(w.Course.Costs)+2*cap(w.Course.Plan))
}

// A Pool lends workspaces, so that there are only as many as there are searches
// at one time. The first few survive the collector, which would otherwise make a
// later search allocate.
type Pool struct {
	mu       sync.Mutex
	free     []*Workspace
	idle     int // the capacity of free
	overflow sync.Pool
	lent     int
}

// Get lends a workspace.
func (p *Pool) Get() *Workspace {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent++
	if last := len(p.free) - 1; last >= 0 {
		w := p.free[last]
		p.free[last], p.free, p.idle = nil, p.free[:last], p.idle-w.inherited
		return w
	}
	if w, ok := p.overflow.Get().(*Workspace); ok {
		return w
	}
	return new(Workspace)
}

// Put takes one back.
func (p *Pool) Put(w *Workspace) {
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
func (p *Pool) slack() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(minSlack, maxSlack/max(1, p.lent))
}

// Oversized reports whether a workspace has too much memory beyond what a search of a size
// needs. A larger search may have grown its buffers, or a later moment of this one.
func (p *Pool) Oversized(w *Workspace, size int) bool {
	spare := max(w.inherited, w.Size()) - 2*size
	return spare > minSlack && spare > p.slack()
}

// Trim lets go of the states of a search that has found a plan, if they take too much memory to keep.
func (p *Pool) Trim(w *Workspace) {
	if w.capacity() > p.slack() {
		w.Trim()
	}
}
