package machine

import (
	"slices"
	"unique"

	"github.com/wits/wits/internal/run"
)

const (
	// maxPath is the deepest nesting for which each state has lists of its ancestors.
	maxPath = 32
	// maxRivals is how many handlers that might take its event one is compared with.
	maxRivals = 16
)

// hasPath reports whether the chart can use the functions of path.go.
func (m *chart) hasPath() bool {
	depths := make([]int, len(m.states))
	for _, st := range m.states[1:] {
		if depths[st.index] = depths[st.parent.index] + 1; st.kind == Parallel || depths[st.index] > maxPath {
			return false
		}
	}
	return !m.eventless
}

// precomputePaths stores, for each state, what it and its ancestors poll, run and do on
// leaving, and for each transition its ops. So a frame or an event needs no search.
func (k *compiler) precomputePaths(prog *run.Program) {
	m := k.chart
	m.mayBeDisturbed = prog.TakenAt != 0
	rivals := make([][]*transition, len(m.states)) // the forced handlers of a state and those above
	for i, st := range m.states {
		var above []*transition
		if up := st.parent; up != nil {
			st.workers, st.slowToLeave, st.irregular, above = up.workers, up.slowToLeave, up.irregular, rivals[up.index]
			st.exits = append(st.leaving(), up.exits...)
		}
		st.irregular = st.irregular || st.effects != nil || st.resumed != nil
		if st.behaviour != 0 {
			st.workers = append(slices.Clip(st.workers), st)
		}
		if st.kind == Leaf {
			st.hint, m.leaves, st.pollOrder = uint32(len(m.leaves)), append(m.leaves, st), pollOrder(st)
		}
		m.mayBeDisturbed = m.mayBeDisturbed || st.interruptions != nil
		st.slowToLeave = st.slowToLeave || st.histories != nil || st.parent != nil && prog.Nodes[st.node].Refs != nil

		rivals[i] = slices.Clip(above)
		for _, t := range st.handlers {
			if t.forced && len(rivals[i]) <= maxRivals {
				rivals[i] = append(rivals[i], t)
			}
			contested := len(above) > maxRivals || slices.ContainsFunc(above, t.overlaps)
			t.bare = t.guard == nil && !t.defers && !contested && prog.TakenAt == 0
		}
		for _, t := range st.polled() {
			t.bare = t.trigger == When && (!m.keeps || st.children == nil)
		}
	}
	for _, t := range m.transitions {
		t.precomputeOps(prog)
		t.holdable = !t.forced && t.domain != nil && k.draft.Infos[t.domain.node].Windowed
	}
}

// precomputeRoutes finds the handlers of each leaf that, given their first event, just run their
// ops. The game's signals go straight to them, if all that an event could do is reach hear.
func (k *compiler) precomputeRoutes(prog *run.Program, hear run.Func) {
	m := k.chart
	if m.mayBeDisturbed {
		return
	}
	for _, leaf := range m.leaves {
		from := run.Leaf{Word: run.WordOf(leaf.node), Bit: 1 << (leaf.node % 64)}
		for i, t := range leaf.handlers[:min(len(leaf.handlers), maxRivals)] {
			shadowed := slices.ContainsFunc(leaf.handlers[:i], t.overlaps)
			if t.bare && !t.holdable && t.ops != nil && !shadowed {
				from.Routes = append(from.Routes, run.Route{Signal: unique.Make(t.events[0]), Event: t.events[0], Ops: t.ops, To: t.hint})
			}
		}
		m.routes.Leaves = append(m.routes.Leaves, from)
	}
	if prog.ListenerCount == 1 && prog.Reacts == nil && run.Erase(prog.Callbacks[0].Hear) == hear {
		prog.Routes = m.routes
	}
}

// overlaps reports whether some event might match both transitions.
func (t *transition) overlaps(other *transition) bool {
	return len(other.events) > maxRivals || slices.ContainsFunc(other.events, t.matches) || slices.ContainsFunc(t.events, other.matches)
}

// pollOrder returns the lists of polled transitions of a leaf and its ancestors:
// the forced ones from the root down, and then the others likewise.
func pollOrder(leaf *state) (lists [][]*transition) {
	var unforced [][]*transition
	for st := leaf; st != nil; st = st.parent {
		lists, unforced = append(lists, st.forced), append(unforced, st.unforced)
	}
	lists = slices.DeleteFunc(append(unforced, lists...), func(list []*transition) bool { return list == nil })
	slices.Reverse(lists)
	return lists
}
