package machine

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// In a chart with no regions and no eventless transitions, the active states are
// one path from the root to a leaf, and a step takes one transition. While nothing
// is unusual about the brain, the functions here go along that path instead of
// searching the marks. They make the same calls as update and hear.

// hintedLeaf returns the leaf that the hint names, if that is active.
func (m *chart) hintedLeaf(s *run.State) *state {
	if i := uint(*m.routes.Hint.In(s)); i < uint(len(m.leaves)) {
		if leaf := m.leaves[i]; s.Running(leaf.node) {
			return leaf
		}
	}
	return nil
}

// find returns the active leaf, and corrects the hint. There is none in a final
// state, nor where a patch has taken it away.
func (m *chart) find(s *run.State) *state {
	id := s.Last(m.root.node, m.root.end)
	if id < 0 {
		return nil
	}
	leaf := m.at[id-m.root.node]
	if leaf.kind != Leaf {
		return nil
	}
	*m.routes.Hint.In(s) = leaf.hint
	return leaf
}

// updater returns the Update of a chart that has a path. The compiler inlines
// nothing into a closure whose maker it has inlined.
//
//go:noinline
func (m *chart) updater() func(*erased.Context) brain.Status {
	return func(c *erased.Context) brain.Status {
		s := run.Of(c)
		if s.Flags&run.Careful != 0 || *m.unsettled.Get(c) {
			return m.update(c)
		}
		leaf := m.hintedLeaf(s)
		if leaf == nil {
			leaf = m.find(s)
		}
		if leaf == nil || leaf.irregular || leaf.interrupted(c) || m.wasCutOff(s) || m.streakIn(s) > 0 || !m.firstVisit(c, s) {
			return m.update(c)
		}
		if m.progress != nil {
			m.progressIn(s).reset()
		}

	polling:
		for _, list := range leaf.pollOrder {
			for _, t := range list {
				if s.Node = t.source.node; t.bare {
					if !t.guard(c) {
						continue
					}
				} else if !m.open(c, s, t) {
					continue
				}
				m.progressIn(s).claim(t)
				if at, _ := m.blockingWindow(s, t); at >= 0 {
					m.hold(c, s, pick{t.index, at}, nil)
					break polling
				}
				if m.progressIn(s).take(t); t.forced {
					*m.streak.In(s) = t.bit()
				}
				m.take(c, s, t, leaf)
				m.deliver(s)
				if leaf = m.hintedLeaf(s); leaf == nil || leaf.irregular || s.Flags&run.Careful != 0 || leaf.interrupted(c) {
					return m.workAll(c, s)
				}
				break polling
			}
		}

		for _, st := range leaf.workers {
			if result := st.result.Get(c); *result == 0 {
				s.Node = st.node
				if status := c.Run(st.behaviour); status != brain.Running {
					*result = status
				}
				if s.Flags&run.Drained != 0 {
					return m.workFrom(c, s, st.inner)
				}
			}
		}
		s.Node = m.root.node
		return brain.Running
	}
}

// hearer returns the Hear of a chart that has a path.
//
//go:noinline
func (m *chart) hearer() func(*erased.Context, brain.Event) bool {
	return func(c *erased.Context, e brain.Event) bool {
		s := run.Of(c)
		if s.Flags == run.Busy|run.Delivering {
			if route := routeFor(m.routes.From(s), e.Name); route != nil {
				*m.routes.Hint.In(s) = route.To
				s.RunOps(route.Ops)
				s.Node = m.root.node
				return true
			}
		}
		return m.offerAlongPath(c, s, e.Name)
	}
}

// routeFor returns the route that an event takes, or nil.
func routeFor(routes []run.Route, event string) *run.Route {
	// A name is most often the very constant that the transition was given.
	for i := range routes {
		if run.SameString(routes[i].Event, event) {
			return &routes[i]
		}
	}
	for i := range routes {
		if routes[i].Event == event {
			return &routes[i]
		}
	}
	return nil
}

// offerAlongPath offers an event to the states on the path, from the leaf up.
func (m *chart) offerAlongPath(c *erased.Context, s *run.State, event string) bool {
	leaf := m.hintedLeaf(s)
	if leaf == nil {
		leaf = m.find(s)
	}
	if leaf == nil || s.Flags&^(run.Queued|run.Drained|run.Timed|run.Counting) != run.Busy|run.Delivering || m.mayBeDisturbed && m.disturbed(c, s, leaf) {
		return m.hear(c, brain.Event{Name: event})
	}
	for st := leaf; st != nil; st = st.parent {
		for _, t := range st.handlers {
			switch {
			case !t.matches(event):
			case t.bare && (!t.holdable || s.Window(t.domain.node+1, t.domain.end) < 0):
				m.take(c, s, t, leaf)
				return true
			default:
				return m.takeHandler(c, s, st, leaf, event)
			}
		}
	}
	return false
}

// disturbed reports whether an event needs the whole algorithm for a reason
// that the brain's flags do not show.
func (m *chart) disturbed(c *erased.Context, s *run.State, leaf *state) bool {
	return leaf.interrupted(c) || *m.unsettled.Get(c) || s.Offer().Scope != run.Everywhere
}

// takeHandler deals with an event that st is the first on the path to listen for.
func (m *chart) takeHandler(c *erased.Context, s *run.State, st, leaf *state, event string) bool {
	p, ok := m.handler(c, s, st, event)
	if t := m.transitions[p.index]; ok && p.heldAt >= 0 {
		m.hold(c, s, p, nil)
	} else if ok {
		m.take(c, s, t, leaf)
	}
	s.Node = m.root.node
	return ok
}

// take is step for one transition that is not held. It leaves the root as the
// current node.
func (m *chart) take(c *erased.Context, s *run.State, t *transition, leaf *state) {
	if t.ops == nil || leaf.slowToLeave {
		m.step(c, s, []pick{{t.index, -1}})
	} else {
		if t.trigger == After {
			t.rewind(c)
		}
		if leaf != t.source {
			s.RunOps(leaf.exitsTo(t.source))
		}
		s.RunOps(t.ops)
		*m.routes.Hint.In(s) = t.hint
	}
	s.Node = m.root.node
}
