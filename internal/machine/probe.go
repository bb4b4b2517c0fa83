package machine

import (
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A machine runs its states itself, so it must tell a profiler of them.

// callHook calls a hook or an effect, and charges its time to the current node.
func callHook(c *erased.Context, hook func(*erased.Context)) {
	s := run.Of(c)
	back := s.Charge(s.Node, run.Working)
	hook(c)
	s.EndCharge(back)
}

// countUpdates counts a call of each active state.
func (m *chart) countUpdates(s *run.State) {
	for st := m.next(s, m.root.inner, m.root.end); st != nil; st = m.next(s, st.inner, m.root.end) {
		if !s.Suspended(st.node) {
			s.Charge(st.node, run.Updating|run.CountOnly)
		}
	}
}
