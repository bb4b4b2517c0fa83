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
	nodes  []*pathCounts // parents come first
	byPath map[pathKey]int
	// The brains of one definition share the work of matching its nodes.
	outline *brain.Outline
	matched []*pathCounts
}

// pathCounts has the counts of one path.
type pathCounts struct {
	NodeCount
	pathKey
	id    int
	seen  bool
	edges []edgeCounts // those that leave it
}

type edgeCounts struct {
	to    *pathCounts
	label string
	taken int64
}

// Observer returns an observer for one brain, whose counts go to c.
func (c *Coverage) Observer() brain.Observer { return &coverageObserver{coverage: c} }

// Merge adds the counts of other to c.
func (c *Coverage) Merge(other *Coverage) {
	other.mu.Lock()
	theirs := make([]pathCounts, len(other.nodes))
	for i, t := range other.nodes {
		theirs[i] = *t
		theirs[i].edges = slices.Clone(t.edges)
	}
	other.mu.Unlock()

	c.mu.Lock()
	defer c.mu.Unlock()
	ours := make([]*pathCounts, len(theirs))
	for i, t := range theirs {
		if t.parent >= 0 {
			t.parent = ours[t.parent].id
		}
		sum := c.countsAt(t.pathKey, t.Path, t.Kind, t.Name)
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

func (c *Coverage) countsAt(at pathKey, path, kind, name string) *pathCounts {
	id, ok := c.byPath[at]
	if !ok {
		if id = len(c.nodes); id == 0 {
			c.byPath = map[pathKey]int{}
		}
		c.byPath[at] = id
		c.nodes = append(c.nodes, &pathCounts{NodeCount: NodeCount{Path: path, Kind: kind, Name: name}, pathKey: at, id: id})
	}
	return c.nodes[id]
}

// match returns the counts of each node of an outline.
func (c *Coverage) match(o *brain.Outline) []*pathCounts {
	if o == c.outline {
		return c.matched
	}
	counts := make([]*pathCounts, len(o.Nodes))
	for id := range o.Nodes {
		n := &o.Nodes[id]
		at := pathKey{-1, n.Label(), n.Occurrence}
		if n.Parent >= 0 {
			at.parent = counts[n.Parent].id
		}
		counts[id] = c.countsAt(at, o.Path(id), n.Kind, n.Name)
	}
	eachEdge(o, func(from, to int, e brain.Edge) { counts[from].edge(counts[to], e.Label) })
	c.outline, c.matched = o, counts
	return counts
}

func (t *pathCounts) findEdge(to *pathCounts, label string) int {
	return slices.IndexFunc(t.edges, func(e edgeCounts) bool { return e.to == to && e.label == label })
}

func (t *pathCounts) edge(to *pathCounts, label string) *edgeCounts {
	i := t.findEdge(to, label)
	if i < 0 {
		i, t.edges = len(t.edges), append(t.edges, edgeCounts{to: to, label: label})
	}
	return &t.edges[i]
}

// coverageObserver adds the records of one brain to a Coverage.
type coverageObserver struct {
	coverage *Coverage
	outline  *brain.Outline
	counts   []*pathCounts
	running  []int
	time     time.Duration
}

func (k *coverageObserver) Observe(r brain.Record) {
	switch r.Kind {
	case brain.Synced, brain.Present, brain.FrameStarted, brain.Started, brain.Ended, brain.Chosen:
	default:
		return
	}
	if !validRecord(&r) {
		return
	}
	k.coverage.mu.Lock()
	defer k.coverage.mu.Unlock()
	if r.Kind != brain.Synced && r.Outline != k.outline && extends(r.Outline, k.outline) {
		k.outline, k.counts = r.Outline, k.coverage.match(r.Outline)
	}
	if r.Kind == brain.Synced || r.Outline != k.outline {
		k.outline, k.counts, k.running, k.time = r.Outline, k.coverage.match(r.Outline), k.running[:0], r.Time
	}
	switch t := k.counts[r.Node]; r.Kind {
	case brain.FrameStarted:
		for _, id := range k.running {
			k.counts[id].Time += r.Time - k.time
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
			k.counts[from].edge(k.counts[to], r.Label).taken++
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
