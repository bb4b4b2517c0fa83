package profile

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// Profile says where the time of some frames went. Its times and counts are estimates
// for all the brains together, over all of those frames.
type Profile struct {
	// Frames counts the calls of [Update] or [Frame].
	Frames int64
	// Samples counts the times that one brain was timed, node by node, for one frame.
	Samples int64
	// Nodes has those that a sample has met, and their ancestors. The root is first,
	// and each is followed by those beneath it.
	Nodes []Node
}

// Node is the cost of one node of a definition, or of a guest in one place.
type Node struct {
	// Path is as [brain.Outline.Path] gives it, and Label is its last step.
	Path, Label string
	// Source is where it was written, or else where the nearest node above it was.
	Kind, Source string
	Parent       int // an index into Nodes, or -1 for the root

	// Self is the CPU time in the node's own callbacks and conditions. Total includes
	// the nodes beneath it.
	Self, Total time.Duration
	// Calls counts its updates, and Starts the runs of it that began.
	Calls, Starts int64
	// Samples is how many of the profile's met the node. With few, its figures are rough.
	Samples int64
	// Gone says that a reload has removed the node. Another may have its Path now.
	Gone bool
}

// Profile returns what has been sampled since New or the last Reset. It is empty for a nil Profiler.
func (p *Profiler) Profile() *Profile {
	if p == nil {
		return new(Profile)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	t := &p.totals
	profile := &Profile{Frames: t.frames, Samples: t.detailed.n}
	if t.detailed.n == 0 {
		return profile
	}
	var l listing
	l.addRoot(&t.tree.root, -1, false)

	spans := make([]series, len(l.rows))
	for i, r := range l.rows {
		spans[i] = r.spans.trimmed()
	}

	// The detailed samples stand for the whole ones too.
	scale, overhead := 1+t.whole.weight/t.detailed.weight, t.overhead(spans)
	estimate := func(x float64) int64 { return int64(math.Round(x * scale)) }
	profile.Nodes = make([]Node, len(l.rows))
	for i, r := range l.rows {
		info, self := &l.outline.Nodes[i], time.Duration(estimate(spans[i].less(overhead)))
		step := brain.Outline{Nodes: []brain.NodeInfo{{Name: info.Name, Kind: info.Kind, Occurrence: info.Occurrence, Parent: -1}}}
		profile.Nodes[i] = Node{
			Path: l.outline.Path(i), Label: step.Path(0), Kind: info.Kind, Source: info.Source, Parent: info.Parent,
			Self: self, Total: self, Calls: estimate(r.calls), Starts: estimate(r.starts), Samples: r.samples, Gone: l.gone[i],
		}
	}
	for _, n := range slices.Backward(profile.Nodes[1:]) {
		profile.Nodes[n.Parent].Total += n.Total
	}
	return profile
}

// Costs gives the figures of an average frame for each node that is not gone, and returns
// the number of samples. It is how a debugger reads the profile, to show it as heat.
func (p *Profiler) Costs(visit func(path string, self, total time.Duration, calls float64)) (samples int64) {
	profile := p.Profile()
	frames := max(1, profile.Frames)
	for _, n := range profile.Nodes {
		if !n.Gone {
			visit(n.Path, n.Self/time.Duration(frames), n.Total/time.Duration(frames), float64(n.Calls)/float64(frames))
		}
	}
	return profile.Samples
}

// A listing has the rows of a tree that go in a profile, in its order.
type listing struct {
	rows    []*row
	gone    []bool
	outline brain.Outline
}

func (l *listing) addRoot(r *root, parent int, gone bool) {
	l.add(&r.row, &r.versions[0], 0, parent, gone)
}

// add lists a row and those beneath it, unless no sample has met any. The row is that of
// a node of the latest version, or else that is nil.
func (l *listing) add(r *row, latest *version, id, parent int, gone bool) {
	info := brain.NodeInfo{Name: r.name, Kind: r.kind, Source: r.source, Occurrence: r.occurrence}
	if latest != nil {
		info = outlineOf(latest.prog).Nodes[id]
	}
	self := len(l.rows)
	if info.Parent = parent; info.Source == "" && parent >= 0 {
		info.Source = l.outline.Nodes[parent].Source
	}
	l.rows, l.gone, l.outline.Nodes = append(l.rows, r), append(l.gone, gone), append(l.outline.Nodes, info)

	present := make(map[*row]bool, len(info.Children))
	for _, child := range info.Children {
		present[latest.rows[child]] = true
		l.add(latest.rows[child], latest, child, self, gone)
	}
	for _, child := range r.children {
		if !present[child] {
			l.add(child, nil, 0, self, true)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.guests)) {
		l.addRoot(r.guests[name], self, gone)
	}
	if r.samples == 0 && len(l.rows) == self+1 {
		l.rows, l.gone, l.outline.Nodes = l.rows[:self], l.gone[:self], l.outline.Nodes[:self]
	}
}
