package brain

import (
	"cmp"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Outline describes the brain to tools, as its records do. It is the definition's,
// except that the nodes and the variables of the guests that it has been seen to run
// follow those, each guest as a child of the node that ran it. So an index keeps its
// meaning while the outline grows, until the next [Synced].
func (m *Brain[A]) Outline() *Outline { return m.c.core.Outline() }

func (c *core) Outline() *Outline {
	if c.def == nil {
		return new(Outline)
	}
	if c.def.prog.Sites != nil && c.unfolding().AddRunning() {
		c.sync()
	}
	return c.outline()
}

func (c *core) outline() *Outline {
	if ext := c.ext(); ext != nil && ext.unfolding != nil {
		return ext.unfolding.Outline()
	}
	return &c.def.outline
}

// unfolding numbers the nodes and the variables of a brain's guests. Package guest has the code.
type unfolding interface {
	Outline() *Outline
	AddRunning() (renumbered bool)
	Fold(next *run.Program)
	Index(node int32) int
	Renumber(Record) Record
	IndexOf(slot *run.Slot, cell value.Ref, name string, index int) int
	Enter(variable int) (prog *run.Program, index int, there bool)
	Callbacks(node int) *run.Callbacks
	ForgetOverrides()
}

// unfolding needs a definition that has a site, unless it has been called before.
func (c *core) unfolding() unfolding {
	ext := c.extend()
	if ext.unfolding == nil {
		ext.unfolding = c.def.prog.Sites[0].Unfold(&c.s, c.sync, c.reportVariables).(unfolding)
	}
	return ext.unfolding
}

// enterVariable switches from the brain's own program to the one that has a variable of
// the outline. It returns that and its cell, which is nil if it has none at present.
func (c *core) enterVariable(i int) (*variable, value.Ref) {
	prog, there := &c.def.prog, true
	if i >= len(c.def.variables) {
		prog, i, there = c.unfolding().Enter(i)
	}
	v := definitionOf(prog).variables[i]
	if !there {
		return v, value.Ref{}
	}
	return v, c.cellOf(v)
}

// visible is [run.Program.Visible].
func (d *definition) visible(node int32, name string) int {
	if v := d.scopes[node].find(NewKey[struct{}](name).declaration().key); v != nil {
		return v.index
	}
	return -1
}

// findInHosts returns the variable that a key means in a guest, and the memory that has it,
// given what it means to the guest alone. One in no scope gives way to any that a host has.
func findInHosts(g *run.Guest, k *key, own *variable) (*variable, run.Memory) {
	v, memory := own, g.Root.Mem
	for ; g != nil && (v == nil || v.global()); g = g.Host {
		if v != nil {
			k = v.key // a scope may know it by another name
		}
		if outer := definitionOf(g.Site.Prog).scopes[g.Site.Node].find(k); outer != nil {
			v, memory = outer, g.Site.Mem
		}
	}
	return v, memory
}

func (v *variable) global() bool { return v.slot == nil || v.slot.Host == run.Blackboard }

// errorIn places err at a node of a guest, or for nil at one of the brain's own.
func (d *definition) errorIn(g *run.Guest, node int32, err error) *Error {
	if g == nil {
		return d.outline.errorAt(int(node), err)
	}
	e, site := definitionOf(g.Root.Prog).outline.errorAt(max(0, int(node)), err), d.errorIn(g.Host, g.Site.Node, err)
	e.Path, e.Source = site.Path+"/"+e.Path, cmp.Or(e.Source, site.Source)
	return e
}

// holds is [run.Entry.Holds].
func holds(s *run.State, g *run.Guest) bool { return coreOf(s).def.schema().Holds(s, g) }

// replace is [run.Entry.Replace].
func (d *definition) replace(s *run.State, old *run.Guest) *run.Guest {
	c := coreOf(s)
	g := d.schema().Replace(s, &c.spare(c.def).s, old, lostKey)
	c.setOutdated(c.outdated() || d.schema().HasSettings(s))
	c.sync()
	return g
}
