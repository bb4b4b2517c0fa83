package brain

import (
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// maxUnfolded is how many guests an outline gathers before it begins again from those that are running.
const maxUnfolded = 256

// Outline describes the brain to tools, as its records do. It is the definition's,
// except that the nodes and the variables of the guests that it has been seen to run
// follow those, each guest as a child of the node that ran it. So an index keeps its
// meaning while the outline grows, until the next [Synced].
func (m *Brain[A]) Outline() *Outline { return m.c.core.Outline() }

func (c *core) Outline() *Outline {
	if c.def == nil {
		return new(Outline)
	}
	defer c.s.Switch(c.s.Home())
	if c.unfoldRunning() {
		c.sync()
	}
	return c.outline()
}

func (c *core) outline() *Outline {
	if ext := c.ext(); ext != nil && ext.outline != nil {
		return ext.outline
	}
	return &c.def.outline
}

// unfolding numbers the nodes and the variables of a brain's guests.
type unfolding struct {
	outline   *Outline // nil while it is the definition's; replaced, and never changed
	parts     []*part
	kept      int // how many it began with
	bySite    map[partKey]*part
	variables []partVariable // those that follow the definition's
	// overridden has, by path, the results of the guests' nodes that have no number at present.
	overridden map[string]run.Status
}

// part is one guest in an outline.
type part struct {
	def       *definition
	host      *part // nil if its site is the brain's own
	site      int32 // in its host's program
	base      int   // the number of its root
	variables []int // the number of each of its own
}

type partKey struct {
	host *part
	site int32
	name string
}

type partVariable struct {
	*variable
	in *part
}

// find returns the part of a guest's name and place, which may be of an older program, or nil.
func (u *unfolding) find(g *run.Guest) *part {
	var host *part
	if g.Host != nil {
		if host = u.find(g.Host); host == nil {
			return nil
		}
	}
	return u.bySite[partKey{host, g.Site.Node, g.Name}]
}

// outdates reports whether a guest, or one around it, has a part that is of another program.
func (u *unfolding) outdates(g *run.Guest) bool {
	for ; g != nil; g = g.Host {
		if p := u.find(g); p != nil && &p.def.prog != g.Root.Prog {
			return true
		}
	}
	return false
}

// unfold returns a guest's part, and tells the observers what that adds.
func (c *core) unfold(g *run.Guest) *part {
	u := &c.extend().unfolding
	if u.outdates(g) || len(u.parts) >= u.kept+maxUnfolded && u.find(g) == nil {
		was := c.s.Home()
		c.fold()
		c.unfoldRunning()
		c.s.Switch(was)
		u.kept = len(u.parts)
		c.sync()
	}
	known := len(c.outline().Variables)
	p := c.partOf(g)
	if c.Observed() {
		c.reportVariables(known)
	}
	return p
}

// unfoldRunning gives each running guest a part, and reports whether it had to begin again. It tells nobody.
func (c *core) unfoldRunning() (again bool) {
	if c.def.prog.Sites == nil {
		return false
	}
	run.EachRunning(&c.s, func(s *run.State) { again = again || c.extend().outdates(s.Guest()) })
	if again {
		c.fold()
	}
	run.EachRunning(&c.s, func(s *run.State) { c.partOf(s.Guest()) })
	return again
}

// fold takes all guests out of the outline.
func (c *core) fold() {
	ext := c.ext()
	if ext == nil {
		return
	}
	overridden := ext.overridden
	for id, status := range c.s.Extra.Results {
		if id >= len(c.def.outline.Nodes) {
			if overridden == nil {
				overridden = map[string]run.Status{}
			}
			overridden[ext.outline.Path(id)] = status
			delete(c.s.Extra.Results, id)
		}
	}
	ext.unfolding = unfolding{overridden: overridden}
}

// partOf returns a guest's part, which it adds if need be, or nil for nil.
func (c *core) partOf(g *run.Guest) *part {
	if g == nil {
		return nil
	}
	u, key := &c.ext().unfolding, partKey{c.partOf(g.Host), g.Site.Node, g.Name}
	if p := u.bySite[key]; p != nil {
		return p
	}
	old := c.outline()
	p := &part{def: definitionOf(g.Root.Prog), host: key.host, site: key.site, base: len(old.Nodes)}
	if u.bySite == nil {
		u.bySite = map[partKey]*part{}
	}
	u.parts, u.bySite[key] = append(u.parts, p), p
	u.outline = &Outline{slices.Clone(old.Nodes), slices.Clip(old.Variables), slices.Clip(old.Warnings)}
	c.addVariables(p)
	p.addNodes(u.outline)
	for id := p.base; id < len(u.outline.Nodes) && u.overridden != nil; id++ {
		if path := u.outline.Path(id); u.overridden[path] != 0 && c.callbacksOf(id).Update != nil {
			c.s.Extra.Results[id] = u.overridden[path]
			delete(u.overridden, path)
		}
	}
	return p
}

// addVariables numbers those of a part. It adds the ones that the outline lacks.
func (c *core) addVariables(p *part) {
	u := &c.ext().unfolding
	for _, v := range p.def.variables {
		index := -1
		for in := p; in != nil && index < 0 && v.global(); in = in.host {
			if in.host == nil {
				if outer := c.def.scopes[in.site].find(v.key); outer != nil {
					index = outer.index
				}
			} else if outer := in.host.def.scopes[in.site].find(v.key); outer != nil {
				index = in.host.variables[outer.index]
			}
		}
		if index < 0 && v.slot == nil {
			index = c.indexOf(v, value.Ref{})
		}
		if info := p.def.outline.Variables[v.index]; index < 0 {
			if index = len(u.outline.Variables); info.Scope >= 0 {
				info.Scope += p.base
			}
			u.outline.Variables, u.variables = append(u.outline.Variables, info), append(u.variables, partVariable{v, p})
		}
		p.variables = append(p.variables, index)
	}
}

// addNodes adds a part's nodes and warnings to an outline.
func (p *part) addNodes(o *Outline) {
	site := int(p.site)
	if p.host != nil {
		site += p.host.base
	}
	o.Nodes[site].Children = append(slices.Clip(o.Nodes[site].Children), p.base)
	renumbered := func(indexes []int, to func(int) int) (all []int) {
		for _, i := range indexes {
			all = append(all, to(i))
		}
		return all
	}
	variable := func(i int) int { return p.variables[i] }
	for _, n := range p.def.outline.Nodes {
		n.Parent, n.Children = n.Parent+p.base, renumbered(n.Children, func(id int) int { return id + p.base })
		n.Reads, n.Writes, n.Edges = renumbered(n.Reads, variable), renumbered(n.Writes, variable), slices.Clone(n.Edges)
		for i, e := range n.Edges {
			n.Edges[i].From, n.Edges[i].To = p.child(e.From), p.child(e.To)
		}
		o.Nodes = append(o.Nodes, n)
	}
	o.Nodes[p.base].Parent = site
	for _, w := range p.def.outline.Warnings {
		o.Warnings = append(o.Warnings, &Error{w.Source, o.Path(site) + "/" + w.Path, w.Err})
	}
}

// child returns the number in the outline of one of the part's nodes, or zero for none.
func (p *part) child(c Child) Child {
	if c <= 0 {
		return c
	}
	return c + Child(p.base)
}

// renumber turns the nodes of a record from those of the current program into those of the outline.
func (c *core) renumber(r *Record) {
	window := int32(r.Other)
	if g := c.s.Guest(); g != nil {
		p := c.unfold(g)
		if r.Node += p.base; r.Kind != Written {
			r.Other = int(p.child(Child(r.Other)))
		}
		if r.Plan != (Plan{}) {
			steps := slices.Collect(r.Plan.Steps())
			for i := range steps {
				steps[i].Node = p.child(steps[i].Node)
			}
			r.Plan = NewPlan(p.child(r.Plan.Goal()), r.Plan.Done(), steps...)
		}
	}
	// The engine knows a window in a guest by its site.
	was := c.s.Location()
	for r.Kind == Held && window > 0 && int(window) < len(c.s.Prog.Nodes) && !c.s.Prog.Windows.Has(window) && c.s.GuestAt(window) != nil {
		g := c.s.GuestAt(window)
		c.s.Switch(g.Root)
		window = max(0, c.s.WindowIn(0))
		r.Other = c.unfold(g).base + int(window)
	}
	c.s.Switch(was)
}

// indexOf returns the number in the outline of the variable that has a cell, or -1.
func (c *core) indexOf(v *variable, cell value.Ref) int {
	for g := c.s.Guest(); g != nil && v.slot != nil; g = g.Host {
		if v.slot.Prog == g.Root.Prog && g.Root.Mem.Ref(v.slot) == cell {
			return c.unfold(g).variables[v.index]
		}
	}
	own := c.def.variables
	if v.index < len(own) && own[v.index] == v {
		return v.index
	}
	// It is on a board, and only guests use it.
	if i := slices.IndexFunc(c.ext().variables, func(o partVariable) bool { return o.slot == nil && o.name == v.name && o.cell == v.cell }); i >= 0 {
		return len(own) + i
	}
	return -1
}

// enterVariable switches from the brain's own program to the one that has a variable of
// the outline. It returns that and its cell, which is nil if it has none at present.
func (c *core) enterVariable(i int) (*variable, value.Ref) {
	if i < len(c.def.variables) {
		return c.def.variables[i], c.cellOf(c.def.variables[i])
	}
	v := c.ext().variables[i-len(c.def.variables)]
	if v.slot != nil && !c.enter(v.in) {
		return v.variable, value.Ref{}
	}
	return v.variable, c.cellOf(v.variable)
}

// enter switches from the brain's own program to a part's guest, and reports whether that is still there.
func (c *core) enter(p *part) bool {
	if p.host != nil && !c.enter(p.host) {
		return false
	}
	g := c.s.Prog.Nodes[p.site].Site.In(&c.s).Find(p.def.prog.Entry.Name)
	if g == nil || g.Root.Prog != &p.def.prog {
		return false
	}
	c.s.Switch(g.Root)
	g.Used = true // the caller may set a variable
	return true
}

// callbacksOf returns those of a node of the outline.
func (c *core) callbacksOf(id int) *run.Callbacks {
	if id < len(c.def.prog.Nodes) {
		return &c.def.prog.Callbacks[id]
	}
	parts := c.ext().parts
	p := parts[slices.IndexFunc(parts, func(p *part) bool { return id < p.base+len(p.def.prog.Nodes) })]
	return &p.def.prog.Callbacks[id-p.base]
}
