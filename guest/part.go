package guest

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// part is one program in a brain's outline.
type part struct {
	prog      *run.Program
	host      *part // nil for the brain's own
	site      int32 // in its host's program
	base      int   // the number of its root
	variables []int // the number of each of its own
}

// addNodes adds the part's nodes and warnings to an outline.
func (p *part) addNodes(o *brain.Outline) {
	own, site := outlineOf(p.prog), p.host.base+int(p.site)
	o.Nodes[site].Children = append(slices.Clip(o.Nodes[site].Children), p.base)
	renumbered := func(indexes []int, to func(int) int) (all []int) {
		for _, i := range indexes {
			all = append(all, to(i))
		}
		return all
	}
	variable := func(i int) int { return p.variables[i] }
	for _, n := range own.Nodes {
		n.Parent, n.Children = n.Parent+p.base, renumbered(n.Children, func(id int) int { return id + p.base })
		n.Reads, n.Writes, n.Edges = renumbered(n.Reads, variable), renumbered(n.Writes, variable), slices.Clone(n.Edges)
		for i, e := range n.Edges {
			n.Edges[i].From, n.Edges[i].To = p.child(e.From), p.child(e.To)
		}
		o.Nodes = append(o.Nodes, n)
	}
	o.Nodes[p.base].Parent = site
	for _, w := range own.Warnings {
		o.Warnings = append(o.Warnings, &brain.Error{Source: w.Source, Path: o.Path(site) + "/" + w.Path, Err: w.Err})
	}
}

// child returns the number in the outline of one of the part's nodes, or zero for none.
func (p *part) child(c brain.Child) brain.Child {
	if c <= 0 {
		return c
	}
	return c + brain.Child(p.base)
}

// enter switches from the brain's own program to the part's, and reports whether its guest is still there.
func (p *part) enter(s *run.State) bool {
	if p.host == nil {
		return true
	}
	if !p.host.enter(s) {
		return false
	}
	g := s.Prog.Nodes[p.site].Site.In(s).Find(p.prog.Entry.Name)
	if g == nil || g.Root.Prog != p.prog {
		return false
	}
	s.Switch(g.Root)
	g.Used = true // the caller may set a variable
	return true
}
