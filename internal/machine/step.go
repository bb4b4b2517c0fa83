package machine

import (
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

const (
	// stackPicks is how many transitions of one step fit on the stack.
	stackPicks = 8
	// maxSteps is how many eventless steps in a row count as never settling.
	maxSteps = 1000
)

// pick is a transition that has been chosen for a step.
type pick struct {
	index int32 // in chart.transitions
	// heldAt is the node whose open window keeps it from being taken, or -1.
	heldAt int32
}

// pickBuffer returns an empty list that has space for the picks of one step.
func (m *chart) pickBuffer(s *run.State, stack *[stackPicks]pick) []pick {
	if m.picks.Slot == nil {
		return stack[:0]
	}
	picks := m.picks.In(s)
	if *picks == nil {
		*picks = make([]pick, 0, len(m.transitions))
	}
	return (*picks)[:0]
}

// blockingWindow returns the state that a transition would disturb and that has an
// open window, and the window. Otherwise it returns -1.
func (m *chart) blockingWindow(s *run.State, t *transition) (node, window int32) {
	if s.Prog.Windows == nil || t.forced || t.domain == nil || t.interruption != 0 && !t.restarts {
		return -1, -1
	}
	st := t.source
	if t.interruption == 0 {
		st = m.child(s, t.domain)
	}
	if st != nil {
		// A machine that is itself a window does not hold its own transitions.
		if window = s.Window(st.node+1, st.end); window >= 0 {
			return st.node, window
		}
	}
	return -1, -1
}

// step takes the picks that are not held, together: all exits, then all
// effects, then all entries. It reports whether there were any.
func (m *chart) step(c *erased.Context, s *run.State, picks []pick) bool {
	for _, p := range picks {
		if p.heldAt >= 0 {
			m.hold(c, s, p, picks)
		}
	}
	taken := picks[:0]
	for _, p := range picks {
		if p.heldAt >= 0 {
			continue
		}
		t := m.transitions[p.index]
		taken = append(taken, p)
		if c.Observed() {
			t.report(c, brain.Chosen, "")
		}
		if s.Node = t.source.node; t.trigger == After {
			t.rewind(c)
		}
		if t.before != nil {
			callHook(c, t.before)
		}
	}
	for i := len(taken) - 1; i >= 0; i-- {
		m.leave(c, s, m.transitions[taken[i].index])
	}
	for _, p := range taken {
		if t := m.transitions[p.index]; t.effect != nil {
			s.Node = t.source.node
			callHook(c, t.effect)
		}
	}
	for _, p := range taken {
		t := m.transitions[p.index]
		if t.targets != nil {
			m.descend(c, s, t.domain, t.targets)
		}
		if t.after != nil {
			s.Node = t.source.node
			callHook(c, t.after)
		}
	}
	return len(taken) > 0
}

func (m *chart) leave(c *erased.Context, s *run.State, t *transition) {
	switch {
	case t.interruption != 0:
		m.interrupt(c, s, t)
	case t.domain != nil:
		// A state's own transition ends its interruption, even one that stays inside
		// it. Nor does an interruption outlast its machine's finish.
		interrupted := t.domain.interrupted(c) && (t.domain == t.source || t.finishes())
		if s.Node = t.domain.node; interrupted {
			c.Abort(*t.domain.interruption.Get(c))
		}
		if child := m.child(s, t.domain); child != nil {
			c.Abort(brain.Child(child.node))
		}
		if interrupted {
			m.resume(c, s, t.domain)
		}
	}
}

// finishes reports whether a transition leads to a final state at the top level.
func (t *transition) finishes() bool {
	return t.targets[0].kind.final() && t.targets[0].parent.parent == nil
}

// hold keeps a pick waiting for a window, and its event if it has one. All are the
// picks of its step.
func (m *chart) hold(c *erased.Context, s *run.State, p pick, all []pick) {
	t, at := m.transitions[p.index], p.heldAt
	s.Hold(at)
	if s.Node = t.source.node; c.Observed() {
		_, window := m.blockingWindow(s, t)
		c.Report(brain.Child(at), brain.Record{Kind: brain.Held, Other: int(window), Label: t.label})
		t.report(c, brain.Declined, "held by an open window")
	}
	if t.trigger != OnEvent {
		return
	}
	// The other regions have had their turn, so only this one hears it again.
	region := t.source
	for region.parent != nil && region.parent.kind != Parallel {
		region = region.parent
	}
	// So have the states around it, if another region has led the event to one.
	private := slices.ContainsFunc(all, func(other pick) bool {
		source := m.transitions[other.index].source
		return other.heldAt < 0 && source != region && source.contains(region)
	})
	if !s.Defer(region.node, t.source.node, at, private) {
		c.Fault(fmt.Errorf("cannot hold %q: %d events are waiting for a window already; let it close, or force the transition", s.Offer().Name, run.MaxEvents))
	}
}

// settle takes eventless transitions until none is open, and reports whether
// it took any. Once it has met a limit, it takes no more in that call.
func (m *chart) settle(c *erased.Context, s *run.State) bool {
	var stack [stackPicks]pick
	n := 0
	for ; m.eventless && m.outcome(s, m.root) == 0; n++ {
		picks := m.choose(c, s, m.root, "", m.pickBuffer(s, &stack))
		if len(picks) == 0 {
			break
		}
		taken, most := &s.Tally().Transitions, s.Prog.MostInACall()
		if *taken > most {
			break
		}
		if *taken += len(picks); n == maxSteps || *taken > most {
			t, limit := m.transitions[picks[0].index], fmt.Sprint(most, " in one call")
			if n == maxSteps {
				limit = fmt.Sprint(maxSteps, " in a row")
			}
			s.Node, *taken = t.source.node, most+1
			c.Fault(fmt.Errorf("transitions did not settle: %q is still open after %s; break the cycle with a guard or a delay", t.label, limit))
			break
		}
		if !m.step(c, s, picks) {
			break
		}
	}
	return n > 0
}
