package inspect

import (
	"slices"
	"sync"
	"time"

	"github.com/wits/wits/brain"
)

// Coverage counts what brains did over many runs. Nodes with the same path are
// counted together, whichever definition they are from. Frames that a rollback
// plays again count again.
//
// The zero Coverage is ready, and is safe for any number of goroutines. They wait
// for each other less if each has its own, and those are merged at the end.
type Coverage struct {
	mu     sync.Mutex
	nodes  []*tally // parents come first
	places map[place]int
	// The brains of one definition share the work of matching its nodes.
	outline *brain.Outline
	matched []*tally
}

// tally has the counts of one path.
type tally struct {
	NodeCount
	place
	id    int
	seen  bool
	edges []edgeTally // those that leave it
}

type edgeTally struct {
	to    *tally
	label string
	taken int64
}

// Observer returns an observer for one brain, whose counts go to c.
func (c *Coverage) Observer() brain.Observer { return &counter{coverage: c} }

// Merge adds the counts of other to c.
func (c *Coverage) Merge(other *Coverage) {
	other.mu.Lock()
	theirs := make([]tally, len(other.nodes))
	for i, t := range other.nodes {
		theirs[i] = *t
		theirs[i].edges = slices.Clone(t.edges)
	}
	other.mu.Unlock()

	c.mu.Lock()
	defer c.mu.Unlock()
	ours := make([]*tally, len(theirs))
	for i, t := range theirs {
		if t.parent >= 0 {
			t.parent = ours[t.parent].id
		}
		sum := c.tallyAt(t.place, t.Path, t.Kind, t.Name)
		sum.Starts += t.Starts
		sum.Successes += t.Successes
		sum.Failures += t.Failures
		sum.Aborts += t.Aborts
		sum.Time += t.Time
		sum.seen = sum.seen || t.seen
		ours[i] = sum
	}
	for i, t := range theirs {
		for _, e := range t.edges {
			ours[i].edge(ours[e.to.id], e.label).taken += e.taken
		}
	}
}

func (c *Coverage) tallyAt(at place, path, kind, name string) *tally {
	id, ok := c.places[at]
	if !ok {
		if id = len(c.nodes); id == 0 {
			c.places = map[place]int{}
		}
		c.places[at] = id
		c.nodes = append(c.nodes, &tally{NodeCount: NodeCount{Path: path, Kind: kind, Name: name}, place: at, id: id})
	}
	return c.nodes[id]
}

// match returns the tally of each node of an outline.
func (c *Coverage) match(o *brain.Outline) []*tally {
	if o == c.outline {
		return c.matched
	}
	tallies := make([]*tally, len(o.Nodes))
	for id := range o.Nodes {
		n := &o.Nodes[id]
		at := place{-1, n.Label(), n.Occurrence}
		if n.Parent >= 0 {
			at.parent = tallies[n.Parent].id
		}
		tallies[id] = c.tallyAt(at, o.Path(id), n.Kind, n.Name)
	}
	eachEdge(o, func(from, to int, e brain.Edge) { tallies[from].edge(tallies[to], e.Label) })
	c.outline, c.matched = o, tallies
	return tallies
}

func (t *tally) findEdge(to *tally, label string) int {
	return slices.IndexFunc(t.edges, func(e edgeTally) bool { return e.to == to && e.label == label })
}

func (t *tally) edge(to *tally, label string) *edgeTally {
	i := t.findEdge(to, label)
	if i < 0 {
		i, t.edges = len(t.edges), append(t.edges, edgeTally{to: to, label: label})
	}
	return &t.edges[i]
}

// counter follows one brain.
type counter struct {
	coverage *Coverage
	outline  *brain.Outline
	tallies  []*tally
	running  []int
	time     time.Duration
}

func (k *counter) Observe(r brain.Record) {
	switch r.Kind {
	case brain.Synced, brain.Present, brain.FrameStarted, brain.Started, brain.Ended, brain.Chosen:
	default:
		return
	}
	if !sound(&r) {
		return
	}
	k.coverage.mu.Lock()
	defer k.coverage.mu.Unlock()
	if r.Kind == brain.Synced || r.Outline != k.outline {
		k.outline, k.tallies, k.running, k.time = r.Outline, k.coverage.match(r.Outline), k.running[:0], r.Time
	}
	switch t := k.tallies[r.Node]; r.Kind {
	case brain.FrameStarted:
		for _, id := range k.running {
			k.tallies[id].Time += r.Time - k.time
		}
		k.time = r.Time
	case brain.Present, brain.Started:
		if k.running, t.seen = append(k.running, r.Node), true; r.Kind == brain.Started {
			t.Starts++
		}
	case brain.Ended:
		k.running = slices.DeleteFunc(k.running, func(id int) bool { return id == r.Node })
		t.countEnd(r.Status)
	case brain.Chosen:
		if from, to, _, ok := edgeOf(r.Outline, entryOf(r)); ok {
			t.seen = true // a history is chosen, and never started
			k.tallies[from].edge(k.tallies[to], r.Label).taken++
		}
	}
}

func (n *NodeCount) countEnd(how brain.Status) {
	switch how {
	case brain.Success:
		n.Successes++
	case brain.Failure:
		n.Failures++
	default:
		n.Aborts++
	}
}
