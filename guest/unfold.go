package guest

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// maxUnfolded is how many guests an outline gathers before it begins again from those that are running.
const maxUnfolded = 256

// unfolding makes the outline of one brain, in which its guests follow its own nodes.
// It is the interface of that name in package brain.
type unfolding struct {
	s *run.State
	// sync gives the observers the whole state, and reportVariables those of the outline from one on.
	sync            func()
	reportVariables func(from int)

	outline   *brain.Outline // replaced, and never changed
	parts     []*part        // the first is the brain's own program
	bySite    map[partKey]*part
	kept      int            // how many parts it began with
	variables []partVariable // of the outline
	// overridden has, by path, the results of the guests' nodes that have no number at present.
	overridden map[string]run.Status
}

type partKey struct {
	host *part
	site int32
	name string
}

type partVariable struct {
	in    *part
	index int
}

func newUnfolding(s *run.State, sync func(), reportVariables func(int)) any {
	u, was := &unfolding{s: s, sync: sync, reportVariables: reportVariables}, s.Home()
	u.begin(s.Prog)
	s.Switch(was)
	return u
}

func (u *unfolding) begin(prog *run.Program) {
	own := &part{prog: prog}
	u.outline, u.parts, u.bySite, u.variables, u.kept = outlineOf(prog), []*part{own}, map[partKey]*part{}, nil, 0
	for i := range prog.Cells {
		own.variables, u.variables = append(own.variables, i), append(u.variables, partVariable{own, i})
	}
}

func (u *unfolding) Outline() *brain.Outline { return u.outline }

// Fold begins again from the outline of the brain's next program.
func (u *unfolding) Fold(next *run.Program) {
	for id, status := range u.s.Extra.Results {
		if id >= len(u.parts[0].prog.Nodes) {
			if u.overridden == nil {
				u.overridden = map[string]run.Status{}
			}
			u.overridden[u.outline.Path(id)] = status
			delete(u.s.Extra.Results, id)
		}
	}
	u.begin(next)
}

// ForgetOverrides drops those that Fold has put aside.
func (u *unfolding) ForgetOverrides() { u.overridden = nil }

// AddRunning gives each running guest a part, and reports whether it had to begin again. It tells nobody.
func (u *unfolding) AddRunning() (renumbered bool) {
	defer u.s.Switch(u.s.Home())
	run.EachRunning(u.s, func(s *run.State) { renumbered = renumbered || u.outdates(s.Guest()) })
	if renumbered {
		u.Fold(u.s.Prog)
	}
	run.EachRunning(u.s, func(s *run.State) { u.partOf(s.Guest()) })
	return renumbered
}

// find returns the part of a guest's name and place, which may be of an older program, or nil.
func (u *unfolding) find(g *run.Guest) *part {
	if g == nil {
		return u.parts[0]
	}
	return u.bySite[partKey{u.find(g.Host), g.Site.Node, g.Name}]
}

// outdates reports whether a guest, or one around it, has a part that is of another program.
func (u *unfolding) outdates(g *run.Guest) bool {
	for ; g != nil; g = g.Host {
		if p := u.find(g); p != nil && p.prog != g.Root.Prog {
			return true
		}
	}
	return false
}

// unfold returns a guest's part, and tells the observers what that changes.
func (u *unfolding) unfold(g *run.Guest) *part {
	if u.outdates(g) || len(u.parts) > u.kept+maxUnfolded && u.find(g) == nil {
		u.Fold(u.parts[0].prog)
		u.AddRunning()
		u.kept = len(u.parts)
		u.sync()
	}
	known, aside := len(u.variables), len(u.overridden)
	p := u.partOf(g)
	if len(u.overridden) < aside { // observers have yet to hear of its overrides
		u.sync()
	}
	u.reportVariables(known)
	return p
}

// partOf returns a guest's part, which it adds if need be.
func (u *unfolding) partOf(g *run.Guest) *part {
	if p := u.find(g); p != nil {
		return p
	}
	p := &part{prog: g.Root.Prog, host: u.partOf(g.Host), site: g.Site.Node}
	old := u.outline
	p.base, u.parts, u.bySite[partKey{p.host, p.site, g.Name}] = len(old.Nodes), append(u.parts, p), p
	u.outline = &brain.Outline{Nodes: slices.Clone(old.Nodes), Variables: slices.Clip(old.Variables), Warnings: slices.Clip(old.Warnings)}
	for i, v := range outlineOf(p.prog).Variables {
		index := u.known(p, v)
		if index < 0 {
			if index = len(u.variables); v.Scope >= 0 {
				v.Scope += p.base
			}
			u.outline.Variables, u.variables = append(u.outline.Variables, v), append(u.variables, partVariable{p, i})
		}
		p.variables = append(p.variables, index)
	}
	p.addNodes(u.outline)
	for id := p.base; id < len(u.outline.Nodes) && len(u.overridden) > 0; id++ {
		if path := u.outline.Path(id); u.overridden[path] != 0 && u.Callbacks(id).Update != nil {
			u.s.Extra.Results[id] = u.overridden[path]
			delete(u.overridden, path)
		}
	}
	return p
}

// known returns the number that a guest's variable has already, as a host's or on a board, or -1.
func (u *unfolding) known(p *part, v brain.VariableInfo) int {
	for ; p.host != nil && v.Scope < 0; p = p.host {
		if i := p.host.prog.Visible(p.site, v.Name); i >= 0 {
			return p.host.variables[i]
		}
	}
	if v.Shared {
		return u.shared(v.Name)
	}
	return -1
}

func (u *unfolding) shared(name string) int {
	return slices.IndexFunc(u.outline.Variables, func(v brain.VariableInfo) bool { return v.Shared && v.Name == name })
}

// Index returns the number of a node of the current program.
func (u *unfolding) Index(node int32) int { return u.unfold(u.s.Guest()).base + int(node) }

// IndexOf returns the number of the variable that has a cell, or -1. Index is its number
// in its own program, and the slot is nil if it is on a board.
func (u *unfolding) IndexOf(slot *run.Slot, cell value.Ref, name string, index int) int {
	if u.unfold(u.s.Guest()); slot == nil {
		return u.shared(name)
	}
	for g := u.s.Guest(); g != nil; g = g.Host {
		if slot.Prog == g.Root.Prog && g.Root.Mem.Ref(slot) == cell {
			return u.find(g).variables[index]
		}
	}
	return index
}

// Renumber turns the nodes of a record from those of the current program into those of the outline.
func (u *unfolding) Renumber(r brain.Record) brain.Record {
	s, window := u.s, r.Other
	p := u.unfold(s.Guest())
	if r.Node += p.base; r.Kind != brain.Written && r.Other > 0 {
		r.Other += p.base
	}
	if r.Plan != (brain.Plan{}) && p.base > 0 {
		steps := slices.Collect(r.Plan.Steps())
		for i := range steps {
			steps[i].Node = p.child(steps[i].Node)
		}
		r.Plan = brain.NewPlan(p.child(r.Plan.Goal()), r.Plan.Done(), steps...)
	}
	if r.Kind == brain.Held && window >= 0 && window < len(s.Prog.Nodes) {
		// The engine knows a window in a guest by its site.
		defer s.Switch(s.Location())
		for id := int32(window); !s.Prog.Windows.Has(id) && s.GuestAt(id) != nil; r.Other = u.Index(id) {
			s.Switch(s.GuestAt(id).Root)
			id = max(0, s.WindowIn(0))
		}
	}
	return r
}

// Enter returns the program of a variable of the outline, and its number there. Unless it is
// on a board, it switches from the brain's own program to the guest, if that is still there.
func (u *unfolding) Enter(variable int) (prog *run.Program, index int, there bool) {
	v := u.variables[variable]
	return v.in.prog, v.index, v.in.prog.Cells[v.index] == nil || v.in.enter(u.s)
}

// Callbacks returns those of a node of the outline.
func (u *unfolding) Callbacks(node int) *run.Callbacks {
	p := u.parts[slices.IndexFunc(u.parts, func(p *part) bool { return node < p.base+len(p.prog.Nodes) })]
	return &p.prog.Callbacks[node-p.base]
}
