package brain

import (
	"cmp"

	"github.com/wits/wits/internal/run"
)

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

// replace is [run.Entry.Replace]. Like reload, it begins again after each round of aborts.
func (d *definition) replace(s *run.State, old *run.Guest) *run.Guest {
	c, site := coreOf(s), s.Prog.Nodes[s.Node].Site
	for {
		g := site.New(s, &d.prog)
		var dropped []run.Location
		var held []run.Held
		if holds(s, old) {
			dropped, held = d.schema().CarryGuest(&c.spare(c.def).s, s, old, g, lostKey)
		}
		if c.abortAll(dropped); dropped != nil {
			continue
		}
		site.In(s).Put(g)
		s.ReplaceHeld(old, held)
		old.Clear() // so that it hears no event that is queued for it
		run.EachRunning(s, run.StartWatches)
		c.setOutdated(c.outdated() || d.schema().HasSettings(s))
		c.sync()
		return g
	}
}

func (c *core) abortAll(runs []run.Location) {
	for _, at := range runs {
		was := c.s.Switch(at)
		run.Abort(&c.s, at.Node)
		c.s.Switch(was)
	}
}
