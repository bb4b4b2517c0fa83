package match

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/value"
)

// tree is one side of a matching. A sign is a hash of something about a node, or
// zero if the node has no such thing.
type tree struct {
	nodes    []brain.NodeInfo
	partner  []int // on the other side, or -1
	contents []uint64
	ways     []uint64 // a sum over the edges that lead to and from each
}

func newTree(o *brain.Outline) *tree {
	t := &tree{o.Nodes, slices.Repeat([]int{-1}, len(o.Nodes)), Contents(o), make([]uint64, len(o.Nodes))}
	for _, n := range o.Nodes {
		for _, e := range n.Edges {
			t.ways[e.From] += hash("from", e.Label)
			t.ways[e.To] += hash("to", e.Label)
		}
	}
	return t
}

// Contents returns for each node a hash of its kind, its name, its settings and all that is in it.
func Contents(o *brain.Outline) []uint64 {
	contents := make([]uint64, len(o.Nodes))
	for id := len(o.Nodes) - 1; id >= 0; id-- {
		n := &o.Nodes[id]
		var h value.Hash
		h.Uint(hash(n.Kind, n.Name))
		h.Uint(hash(n.Conditions...))
		for _, p := range n.Params {
			h.Uint(hash(p.Name, p.Value))
		}
		for _, child := range n.Children {
			h.Uint(contents[child])
		}
		contents[id] = h.Sum()
	}
	return contents
}

func hash(texts ...string) uint64 {
	var h value.Hash
	for _, text := range texts {
		h.Text(text)
	}
	return h.Sum()
}

func (t *tree) content(id int) uint64 { return t.contents[id] }

// withNeighbours returns a sign of the content of each of some siblings, and of those on either side.
func (t *tree) withNeighbours(siblings []int) func(int) uint64 {
	return func(id int) uint64 {
		var h value.Hash
		at, _ := slices.BinarySearch(siblings, id)
		for i := at - 1; i <= at+1; i++ {
			if h.Uint(uint64(i - at + 1)); i >= 0 && i < len(siblings) {
				h.Uint(t.contents[siblings[i]])
			}
		}
		return h.Sum()
	}
}

func (t *tree) name(id int) uint64 {
	switch n := &t.nodes[id]; {
	case n.Name == "":
		return 0
	case n.Role.IsState():
		return hash(n.Name)
	default:
		return hash(n.Name, n.Role.String())
	}
}

// use is what is left of a node whose settings have changed, or of a state that
// has been renamed: its kind, or the transitions that it has.
func (t *tree) use(id int) uint64 {
	switch n := &t.nodes[id]; {
	case n.Name == "":
		return hash(n.Kind)
	case n.Role.IsState() && len(n.Children) == 0:
		return t.ways[id]
	}
	return 0
}

// census counts the labels of a node's descendants.
func (t *tree) census(id int) map[uint64]int {
	counts := map[uint64]int{}
	for next := slices.Clone(t.nodes[id].Children); len(next) > 0; next = next[1:] {
		n := &t.nodes[next[0]]
		counts[hash(n.Label())]++
		next = append(next, n.Children...)
	}
	return counts
}

func (t *tree) unmatched(ids []int) []int {
	return slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return t.partner[id] >= 0 })
}

// beneathUnmatched returns the descendants of some nodes to which there is a way through unmatched ones.
func (t *tree) beneathUnmatched(ids []int) []int {
	all := t.unmatched(ids)
	own := len(all)
	for i := 0; i < len(all); i++ {
		all = append(all, t.unmatched(t.nodes[all[i]].Children)...)
	}
	return all[own:]
}

// group sorts the unmatched among some nodes by a sign, leaving out those that lack it.
func (t *tree) group(ids []int, sign func(int) uint64) map[uint64][]int {
	groups := map[uint64][]int{}
	for _, id := range t.unmatched(ids) {
		if s := sign(id); s != 0 {
			groups[s] = append(groups[s], id)
		}
	}
	return groups
}
