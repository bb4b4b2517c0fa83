package machine

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// interrupt freezes what a transition's source is doing, so that the next
// Update runs the interruption instead. It takes the place of one in progress.
func (m *chart[A]) interrupt(c *brain.Context[A], s *run.State, t *transition[A]) {
	st := t.source
	s.Node = st.node
	c.Abort(*st.interruption.Get(c))
	*st.interruption.Get(c) = t.interruption
	if t.restarts {
		m.abortWork(c, s, st)
	}
	m.freeze(c, s, st)
}

// freeze suspends everything in a state but its interruption.
func (m *chart[A]) freeze(c *brain.Context[A], s *run.State, st *state[A]) {
	s.Node = st.node
	for i := len(st.children) - 1; i >= 0; i-- {
		c.Suspend(brain.Child(st.children[i].node))
	}
	c.Suspend(st.behaviour)
	s.FreezeTimers(st.node)
}

// abortWork aborts the behaviours of st and of the states beneath it, last to
// first, and stays in those states. Their interruptions start again too.
func (m *chart[A]) abortWork(c *brain.Context[A], s *run.State, st *state[A]) {
	for i := len(st.children) - 1; i >= 0; i-- {
		if child := st.children[i]; s.Running(child.node) {
			m.abortWork(c, s, child)
		}
	}
	if s.Node = st.node; st.interruptions != nil {
		c.Abort(*st.interruption.Get(c))
	}
	c.Abort(st.behaviour)
}

// resume lets a state go on after an interruption.
func (m *chart[A]) resume(c *brain.Context[A], s *run.State, st *state[A]) {
	if s.Node = st.node; st.interruptions != nil {
		*st.interruption.Get(c) = 0
	}
	if !s.Suspended(st.node) {
		s.ThawTimers(st.node)
	}
	c.Resume(st.behaviour)
	for child := m.child(s, st); child != nil; child = m.sibling(s, child) {
		c.Resume(brain.Child(child.node))
	}
}
