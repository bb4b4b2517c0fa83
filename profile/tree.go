package profile

import (
	"hash/maphash"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

const (
	// keptVersions is how many programs of one root are remembered, and so kept alive.
	keptVersions = 4
	// maxGuestRows bounds guests that run each other, which have a path for every way to nest.
	maxGuestRows = 250_000
)

// tree has a row for each node that any sampled brain has had, through every reload.
type tree struct {
	root      root
	guestRows int
}

// A root is the top of the brain's own program, or of one guest in one place.
type root struct {
	row
	versions []version // the one last sampled comes first
}

// A version says which row each node of one program has.
type version struct {
	prog *run.Program
	rows []*row
}

// A row has the weighted sums of one node.
type row struct {
	spans               series
	calls, starts       float64
	samples, lastSample int64

	// These are from the last program that was matched to it.
	name, kind, source string
	occurrence         int
	content            uint64 // a hash of the labels and kinds of its subtree
	twin               bool   // a sibling has the same name and kind

	children []*row // of any program
	guests   map[string]*root
}

func (r *row) seenIn(sample int64) {
	if r.lastSample != sample {
		r.samples, r.lastSample = r.samples+1, sample
	}
}

func outlineOf(prog *run.Program) *brain.Outline { return prog.Outline.(*brain.Outline) }

// rowAt returns the row of a place. If there is no room for one more guest, that is not its
// own but its site's.
func (t *tree) rowAt(at place) (_ *row, own bool) {
	g := at.guest
	if g == nil {
		return t.root.rowsOf(at.prog)[at.node], true
	}
	site, own := t.rowAt(place{g.Site.Prog, g.Host, g.Site.Node})
	guest := site.guests[g.Name]
	if !own || guest == nil && t.guestRows >= maxGuestRows {
		return site, false
	}
	if guest == nil {
		if site.guests == nil {
			site.guests = map[string]*root{}
		}
		guest = new(root)
		site.guests[g.Name], t.guestRows = guest, t.guestRows+len(at.prog.Nodes)
	}
	return guest.rowsOf(at.prog)[at.node], true
}

// rowsOf returns the row of each node of a program, and makes that the latest version.
func (r *root) rowsOf(prog *run.Program) []*row {
	if len(r.versions) > 0 && r.versions[0].prog == prog {
		return r.versions[0].rows
	}
	i := slices.IndexFunc(r.versions, func(v version) bool { return v.prog == prog })
	if i < 0 {
		i = min(len(r.versions), keptVersions-1)
		r.versions = append(r.versions[:i], version{prog, match(&r.row, outlineOf(prog))})
	}
	v := r.versions[i]
	copy(r.versions[1:], r.versions[:i])
	r.versions[0] = v
	return v.rows
}

// A likeness is what two nodes must share to have one row.
type likeness struct {
	name, kind string
	content    uint64 // or zero, if any will do
}

// match returns a row for each node of an outline, and makes those that are missing.
//
// A node keeps the row of its name and kind under the same parent. Siblings that this
// does not tell apart go by what is in them, and then by their order.
func match(top *row, o *brain.Outline) []*row {
	rows, contents := make([]*row, len(o.Nodes)), contentsOf(o)
	rows[0] = top
	for id := range o.Nodes {
		n, r := &o.Nodes[id], rows[id]
		r.name, r.kind, r.source, r.occurrence, r.content = n.Name, n.Kind, n.Source, n.Occurrence, contents[id]
		if len(n.Children) == 0 {
			continue
		}
		known, alike := map[likeness][]*row{}, map[likeness]int{}
		for _, old := range r.children {
			exact := likeness{old.name, old.kind, old.content}
			if known[exact] = append(known[exact], old); !old.twin {
				known[likeness{name: old.name, kind: old.kind}] = []*row{old}
			}
		}
		for _, child := range n.Children {
			alike[likeness{name: o.Nodes[child].Name, kind: o.Nodes[child].Kind}]++
		}
		for _, child := range n.Children {
			loose := likeness{name: o.Nodes[child].Name, kind: o.Nodes[child].Kind}
			exact, twin := likeness{loose.name, loose.kind, contents[child]}, alike[loose] > 1
			switch {
			case len(known[exact]) > 0:
				rows[child], known[exact] = known[exact][0], known[exact][1:]
			case len(known[loose]) > 0 && !twin:
				rows[child] = known[loose][0]
			default:
				rows[child] = new(row)
				r.children = append(r.children, rows[child])
			}
			rows[child].twin = twin
		}
	}
	return rows
}

var contentSeed = maphash.MakeSeed()

func contentsOf(o *brain.Outline) []uint64 {
	contents := make([]uint64, len(o.Nodes))
	for id := len(o.Nodes) - 1; id >= 0; id-- {
		n := &o.Nodes[id]
		sum := maphash.Comparable(contentSeed, likeness{name: n.Name, kind: n.Kind})
		for _, child := range n.Children {
			sum = maphash.Comparable(contentSeed, [2]uint64{sum, contents[child]})
		}
		contents[id] = sum | 1
	}
	return contents
}
