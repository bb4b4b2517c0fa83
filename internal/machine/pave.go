package machine

import (
	"cmp"
	"slices"

	"github.com/wits/wits/internal/run"
)

// maxPath is the deepest nesting for which each leaf has lists of its ancestors.
const maxPath = 32

// hasPath reports whether the chart can use the functions of path.go.
func (m *chart[A]) hasPath() bool {
	depths := make([]int, len(m.states))
	for _, st := range m.states[1:] {
		if depths[st.index] = depths[st.parent.index] + 1; st.kind == Parallel || depths[st.index] > maxPath {
			return false
		}
	}
	return !m.eventless
}

// pave works out what those functions need.
func (k *compiler[A]) pave(prog *run.Program) {
	m := k.chart
	m.wary = prog.TakenAt != 0
	// Both say what holds for a state or any above it.
	remembers, forces := make([]bool, len(m.states)), make([]bool, len(m.states))
	for i, st := range m.states {
		contested := false
		if up := st.parent; up != nil {
			st.pollers, st.workers, remembers[i], contested = up.pollers, up.workers, remembers[up.index], forces[up.index]
		}
		if st.polled != nil {
			st.pollers = append(slices.Clip(st.pollers), st)
		}
		if st.behaviour != 0 {
			st.workers = append(slices.Clip(st.workers), st)
		}
		if st.kind == Leaf {
			st.hint, m.leaves = uint32(len(m.leaves)), append(m.leaves, st)
		}
		m.wary = m.wary || st.interruptions != nil
		remembers[i] = remembers[i] || st.histories != nil
		st.fresh = prog.Nodes[st.node].Fresh != nil
		st.heavy = remembers[i] || prog.Nodes[st.node].Refs != nil
		st.light = !st.heavy && st.behaviour == 0

		forces[i] = contested
		for _, t := range st.handlers {
			forces[i] = forces[i] || t.forced
			holdable := !t.forced && t.domain != nil && k.draft.Infos[t.domain.node].Windowed
			t.event, t.bare = t.events[0], t.guard == nil && !contested && !holdable && prog.TakenAt == 0
		}
		for _, t := range st.polled {
			t.bare = t.trigger == When && !t.leadsDown()
		}
	}
	for _, t := range m.transitions {
		if t.targets == nil || t.trigger == Initial || t.before != nil || t.after != nil {
			continue
		}
		if entries := fixedEntries(t); entries != nil && entries[len(entries)-1].kind == Leaf {
			t.entries, t.hint = entries, entries[len(entries)-1].hint
		}
	}
}

// fixedEntries returns the states that a transition enters, or nil if that
// takes more than going down a chain of groups.
func fixedEntries[A any](t *transition[A]) []*state[A] {
	var entries []*state[A]
	st, targets := t.domain, t.targets
	for st.children != nil {
		if st.histories != nil {
			return nil
		}
		next := toward(st, targets)
		if next == nil && st.initial != nil {
			if st.initial.effect != nil {
				return nil
			}
			targets = st.initial.targets
			next = toward(st, targets)
		}
		st = cmp.Or(next, st.children[0])
		entries = append(entries, st)
	}
	return entries
}
