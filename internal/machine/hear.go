package machine

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// hear is the machine's Hear.
func (m *chart) hear(c *erased.Context, e brain.Event) bool {
	s := run.Of(c)
	if *m.unsettled.Get(c) {
		m.repair(c, s, m.root)
	}
	var picks []pick
	if m.outcome(s, m.root) == 0 {
		var stack [stackPicks]pick
		picks = m.chooseInScope(c, s, e.Name, m.pickBuffer(s, &stack))
		m.step(c, s, picks)
		m.settle(c, s)
	}
	s.Node = m.root.node
	return len(picks) > 0
}

// chooseInScope chooses among the states that the event being delivered is for.
func (m *chart) chooseInScope(c *erased.Context, s *run.State, event string, picks []pick) []pick {
	scope := s.Offer().Scope
	if scope == run.Everywhere {
		return m.choose(c, s, m.root, event, picks)
	}
	st := m.at[scope-m.root.node]
	own := st.node == scope
	for !s.Running(st.node) {
		st = st.parent
	}
	if own {
		return m.choose(c, s, st, event, picks)
	}
	// A machine further in held it. The forced transitions here had their turn then.
	if p, ok := m.handler(c, s, st, event); ok && !m.transitions[p.index].forced {
		picks = append(picks, p)
	}
	return picks
}

// choose adds the transitions that an event opens beneath top, or the eventless
// ones if event is empty, as the SCXML algorithm selects them.
func (m *chart) choose(c *erased.Context, s *run.State, top *state, event string, picks []pick) []pick {
	for st := top; st != nil; st = m.next(s, st.inner, top.end) {
		if st.children != nil {
			continue
		}
		if p, ok := m.handler(c, s, st, event); ok && !m.picked(picks, p) {
			picks = m.admit(c, picks, p)
		}
	}
	if m.defers && m.regions {
		return m.withoutNeedlessDeferrals(picks)
	}
	return picks
}

// handler returns the transition that st or an ancestor has for an event: the
// outermost that is forced, or else the innermost. Within a state, the first wins.
func (m *chart) handler(c *erased.Context, s *run.State, st *state, event string) (found pick, ok bool) {
	for ; st != nil && (!ok || m.forces); st = st.parent {
		if event != "" && s.Offer().Private && st.node < s.Offer().Scope && s.Offer().Scope < st.end {
			break // it had its turn before the event was held
		}
		candidates := st.handlers
		if event == "" {
			candidates = st.eventless
		}
		for _, t := range candidates {
			if event != "" && !t.matches(event) || ok && !t.forced {
				continue
			}
			if t.defers && !s.MayKeep(st.node) {
				continue
			}
			if !t.forced && !t.defers && (m.suspendedAt(c, s, t) || event != "" && s.TakenIn(st.node)) {
				continue
			}
			if !t.allowed(c, s) {
				t.decline(c, "its condition does not hold")
				continue
			}
			if ok && found.heldAt < 0 {
				m.transitions[found.index].decline(c, "a forced transition further out took its place")
			}
			at, _ := m.blockingWindow(s, t)
			found, ok = pick{t.index, at}, true
			break
		}
	}
	return found, ok
}

// suspendedAt reports whether a transition's state is suspended or interrupted.
func (m *chart) suspendedAt(c *erased.Context, s *run.State, t *transition) bool {
	if !s.Suspended(t.source.node) && !t.source.interrupted(c) {
		return false
	}
	t.decline(c, "its state is suspended, and it is not forced")
	return true
}

// picked reports whether an earlier region has led to the same pick. Picks are in
// the order of their regions, so the search ends at one from outside its source.
func (m *chart) picked(picks []pick, p pick) bool {
	source := m.transitions[p.index].source
	for _, earlier := range slices.Backward(picks) {
		if other := m.transitions[earlier.index].source; earlier == p || !source.contains(other) && !other.contains(source) {
			return earlier == p
		}
	}
	return false
}

// admit adds a pick unless it loses a conflict, and drops those that lose to it.
// A forced transition wins, then the inner one, and otherwise the earlier.
func (m *chart) admit(c *erased.Context, picks []pick, p pick) []pick {
	t, first := m.transitions[p.index], len(picks)
	// The picks act on separate states, in order, so only the last few can conflict.
	for ; first > 0 && t.domain != nil; first-- {
		other := m.transitions[picks[first-1].index]
		if other.domain == nil {
			continue
		}
		if !t.conflicts(other) {
			break
		}
		inner := other.source != t.source && other.source.contains(t.source)
		if other.forced || !t.forced && !inner {
			t.decline(c, "it conflicts with an earlier transition")
			return picks
		}
	}
	kept := picks[:first]
	for _, earlier := range picks[first:] {
		if other := m.transitions[earlier.index]; t.conflicts(other) {
			other.decline(c, "it conflicts with an inner or a forced transition")
		} else {
			kept = append(kept, earlier)
		}
	}
	return append(kept, p)
}

func (t *transition) decline(c *erased.Context, why string) {
	if c.Observed() {
		t.report(c, brain.Declined, why)
	}
}
