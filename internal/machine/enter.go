package machine

import (
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// enter makes one state active, and calls its entry hook.
func (m *chart) enter(c *erased.Context, s *run.State, st *state) {
	s.Node = st.node
	if st.parent.interrupted(c) {
		s.Marks(s.Prog.SuspendedAt).Set(st.node)
		s.Flags |= run.Suspending
	}
	s.Charge(st.node, run.Starting|run.CountOnly)
	s.Begin(st.node)
	if s.Flags&(run.Observed|run.Overridden) != 0 {
		run.TraceStart(s, st.node)
	}
	if st.enter != nil {
		callHook(c, st.enter)
	}
	if c.Observed() && s.Suspended(st.node) {
		c.Report(0, brain.Record{Kind: brain.Suspended})
	}
	if st.kind.final() {
		m.announce(c, s, st.parent)
	}
}

// announce queues the events that say that a group has reached a final state,
// and that the parallel states around it have in all their regions.
func (m *chart) announce(c *erased.Context, s *run.State, st *state) {
	for {
		if st.done != "" && !s.Enqueue(run.Offer{Name: st.done, Scope: m.root.node, Private: true}) {
			c.Fault(fmt.Errorf("cannot send %q: the queue is full with %d events; send fewer in one call", st.done, run.MaxEvents))
		}
		if st = st.parent; st == nil || st.kind != Parallel || m.outcome(s, st) == 0 {
			return
		}
	}
}

// descend enters the states beneath st that lead to the targets, and the
// default ones wherever no target decides.
func (m *chart) descend(c *erased.Context, s *run.State, st *state, targets []*state) {
	if st.children == nil {
		return
	}
	next := toward(st, targets)
	if next == nil && st.initial != nil {
		targets = m.follow(c, s, st.initial)
		next = toward(st, targets)
	}
	if next != nil && next.kind.history() {
		if m.recall(c, s, st, next) {
			return
		}
		targets = m.withoutHistory(c, s, st, next)
		next = toward(st, targets)
	}

	if st.kind == Parallel {
		for _, region := range st.children {
			m.enter(c, s, region)
			m.descend(c, s, region, targets)
		}
		return
	}
	if next == nil {
		next = st.children[0]
	}
	m.enter(c, s, next)
	m.descend(c, s, next, targets)
}

// follow takes an initial transition, and returns its targets.
func (m *chart) follow(c *erased.Context, s *run.State, t *transition) []*state {
	if t.effect != nil {
		s.Node = t.source.node
		callHook(c, t.effect)
	}
	return t.targets
}

// withoutHistory returns where a history state leads while it has nothing to go by.
func (m *chart) withoutHistory(c *erased.Context, s *run.State, st, history *state) []*state {
	switch {
	case history.initial != nil:
		return m.follow(c, s, history.initial)
	case st.initial != nil && !toward(st, st.initial.targets).kind.history():
		return m.follow(c, s, st.initial)
	}
	return nil
}

// unwind ends everything beneath a state that is being left, last to first.
func (m *chart) unwind(c *erased.Context, st *state) {
	s := run.Of(c)
	for _, history := range st.histories {
		m.record(s, history)
	}
	for {
		id := s.Last(st.node+1, st.end)
		if id < 0 {
			return
		}
		for s.Prog.Nodes[id].Parent != st.node {
			id = s.Prog.Nodes[id].Parent
		}
		c.Abort(brain.Child(id))
	}
}
