package machine

import (
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A When that leads down, as from Any to "dead", is not taken again while the
// machine is in its target. It must not lose its precedence by that, or a later
// one would lead out and the two would take turns, frame after frame.

// leadsDown reports whether all of a transition's targets lie beneath its source.
func (t *transition) leadsDown() bool {
	return t.targets != nil && !slices.ContainsFunc(t.targets, func(target *state) bool {
		return target == t.source || !t.source.contains(target)
	})
}

// arrived reports whether a transition leads down from its source to states
// that are active already. Taking it would start them again every frame.
func (t *transition) arrived(s *run.State) bool {
	for _, target := range t.targets {
		if target = target.reach(); target == t.source || !t.source.contains(target) || !s.Running(target.node) {
			return false
		}
	}
	return t.targets != nil
}

// keeper returns the When that keeps a polled transition from being taken, or nil.
func (m *chart) keeper(c *erased.Context, s *run.State, t *transition) *transition {
	if t.interruption != 0 {
		// Likewise, two forced interruptions must not take each other's place for ever.
		if k := t.source.interrupter(c); k != nil && k.outranks(t) && k.allowed(c, s) {
			return k
		}
	}
	if !m.keeps || t.targets == nil || t.finishes() {
		return nil
	}
	keeperIn := func(st *state) *transition {
		for _, k := range st.keepers {
			within := k.source.containsAll(t.targets)
			if (within || k.forced) && k.outranks(t) && k.arrived(s) && k.opposes(t) && k.allowed(c, s) && (within || leadsBack(c, s, t, k.source)) {
				return k
			}
		}
		return nil
	}
	var k *transition
	for st := t.domain.parent; st != nil && k == nil; st = st.parent {
		k = keeperIn(st)
	}
	for st := t.domain; st != nil && k == nil; st = m.next(s, st.inner, t.domain.end) {
		k = keeperIn(st)
	}
	s.Node = t.source.node
	return k
}

// outranks reports whether t is forced and other is not, or else is polled before it.
func (t *transition) outranks(other *transition) bool {
	switch {
	case t.forced != other.forced:
		return t.forced
	case t.source == other.source:
		return t.index < other.index
	}
	return t.source.contains(other.source)
}

// leadsBack reports whether a When that holds would bring the machine straight back
// into a group, once t had taken it out.
func leadsBack(c *erased.Context, s *run.State, t *transition, group *state) bool {
	for st := t.targets[0].reach(); st != nil; st = st.parent {
		for _, list := range [...][]*transition{st.forced, st.unforced} {
			for _, back := range list {
				// If t leads down too, it would keep the machine against those that it outranks.
				outranked := t.trigger == When && t.leadsDown() && t.outranks(back) && !t.targets[0].contains(st)
				returns := back != t && back.trigger == When && back.targets != nil && (group.contains(back.targets[0]) || back.targets[0].contains(group))
				if returns && !outranked && back.allowed(c, s) {
					return true
				}
			}
		}
	}
	return false
}

func (st *state) containsAll(others []*state) bool {
	return !slices.ContainsFunc(others, func(other *state) bool { return !st.contains(other) })
}

// opposes reports whether other leads out of one of t's targets, and is not that
// target's own way out.
func (t *transition) opposes(other *transition) bool {
	leaves := false
	for _, target := range t.targets {
		if target = target.reach(); target.contains(other.source) {
			return false
		}
		leaves = leaves || other.domain != target && other.domain.contains(target) && !slices.ContainsFunc(other.targets, target.contains)
	}
	return leaves
}
