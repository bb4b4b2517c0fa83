package inspect

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
)

// Report is what a [Coverage] has counted. Its lists are in the order of the
// outline, with the nodes that later definitions added after their siblings.
type Report struct {
	Nodes []NodeCount `json:"nodes"`
	Edges []EdgeCount `json:"edges"`
	// Never has the path of each node that never ran although its host did, and
	// then each edge that was never taken although its source ran.
	Never []string `json:"never"`
}

// NodeCount says how much a node ran.
type NodeCount struct {
	Path  string `json:"path"`
	Kind  string `json:"kind"`
	Name  string `json:"name,omitempty"`
	Depth int    `json:"depth"`

	Starts    int64 `json:"starts"`
	Successes int64 `json:"successes"`
	Failures  int64 `json:"failures"`
	Aborts    int64 `json:"aborts"`
	// Time is the game time for which it was running, suspended or not.
	Time time.Duration `json:"time"`
}

// EdgeCount says how often an edge, such as a transition, was taken.
type EdgeCount struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label"`
	Taken int64  `json:"taken"`
}

func (e EdgeCount) title() string { return strings.TrimSpace(e.From + " → " + e.To + " " + e.Label) }

// Report returns the counts so far.
func (c *Coverage) Report() Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	children := map[int][]*pathCounts{}
	for _, t := range c.nodes {
		children[t.parent] = append(children[t.parent], t)
	}
	r := Report{Nodes: []NodeCount{}, Edges: []EdgeCount{}, Never: []string{}}
	var untaken []string
	var visit func(parent, depth int)
	visit = func(parent, depth int) {
		for _, t := range children[parent] {
			count := t.NodeCount
			count.Depth = depth
			r.Nodes = append(r.Nodes, count)
			if !t.seen && (parent < 0 || c.nodes[parent].seen) {
				r.Never = append(r.Never, t.Path)
			}
			for _, e := range t.edges {
				edge := EdgeCount{t.Path, e.to.Path, e.label, e.taken}
				if r.Edges = append(r.Edges, edge); e.taken == 0 && t.seen {
					untaken = append(untaken, edge.title())
				}
			}
			visit(t.id, depth+1)
		}
	}
	visit(-1, 0)
	r.Never = append(r.Never, untaken...)
	return r
}

// String returns the report as tables.
func (r Report) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "node\tstarts\tsuccesses\tfailures\taborts\ttime")
	for _, n := range r.Nodes {
		label := n.Name
		if label == "" {
			label = n.Kind
		}
		fmt.Fprintf(w, "%s%s\t%d\t%d\t%d\t%d\t%s\n",
			strings.Repeat("  ", n.Depth), printable(label), n.Starts, n.Successes, n.Failures, n.Aborts, clock(n.Time))
	}
	if len(r.Edges) > 0 {
		fmt.Fprintln(w, "\nedge\ttaken")
	}
	for _, e := range r.Edges {
		fmt.Fprintf(w, "%s\t%d\n", printable(e.title()), e.Taken)
	}
	if len(r.Never) > 0 {
		fmt.Fprintln(w, "\nnever")
	}
	for _, what := range r.Never {
		fmt.Fprintln(w, printable(what))
	}
	w.Flush()
	return b.String()
}
