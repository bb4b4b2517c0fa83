package inspect

import (
	"slices"

	"github.com/wits/wits/brain"
)

// subtreeSize counts a node and its descendants.
func subtreeSize(o *brain.Outline, node int) int {
	size := 1
	for _, child := range o.Nodes[node].Children {
		size += subtreeSize(o, child)
	}
	return size
}

// within reports whether node is top or lies beneath it.
func within(o *brain.Outline, node, top int) bool {
	for node > top && node < len(o.Nodes) {
		node = o.Nodes[node].Parent
	}
	return node == top
}

// extends reports whether o is old with guests added, so that what is known of old holds for it.
func extends(o, old *brain.Outline) bool {
	if old == nil || len(o.Nodes) <= len(old.Nodes) || len(o.Variables) < len(old.Variables) {
		return false
	}
	return slices.EqualFunc(old.Nodes, o.Nodes[:len(old.Nodes)], func(a, b brain.NodeInfo) bool {
		return a.Parent == b.Parent && a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Edges, b.Edges)
	})
}

// endpoints returns the nodes that an edge of host joins. One that leads nowhere new
// ends where it starts.
func endpoints(host int, e brain.Edge) (from, to int) {
	if from = int(e.From); from == 0 {
		from = host
	}
	if to = int(e.To); to == 0 {
		to = from
	}
	return from, to
}

func eachEdge(o *brain.Outline, visit func(from, to int, e brain.Edge)) {
	for host := range o.Nodes {
		for _, e := range o.Nodes[host].Edges {
			from, to := endpoints(host, e)
			visit(from, to, e)
		}
	}
}

// edgeOf returns the edge that a Chosen or a Declined is about, if there is one.
func edgeOf(o *brain.Outline, e entry) (from, to int, edge brain.Edge, ok bool) {
	for host := int(e.node); host >= 0; host = o.Nodes[host].Parent {
		for _, edge := range o.Nodes[host].Edges {
			from, to := endpoints(host, edge)
			if edge.Label == e.label && (from == int(e.other) || edge.From == 0 && (e.other == 0 || within(o, int(e.other), host))) &&
				(to == int(e.node) || edge.To == 0 && host == int(e.node)) {
				return from, to, edge, true
			}
		}
	}
	return 0, 0, edge, false
}

func isEdge(o *brain.Outline, e *entry) bool {
	_, _, _, ok := edgeOf(o, *e)
	return ok
}

// pathKey identifies a node among its siblings, as one step of a path does. The
// parent is an index into whatever list the caller keeps.
type pathKey struct {
	parent     int
	label      string
	occurrence int
}
