package machine

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// start is the machine's Start. The events that it raises are delivered by the
// first Update, since only an Update can survive being ended by them.
func (m *chart) start(c *erased.Context) {
	s := run.Of(c)
	if m.cutOff != nil {
		*m.cutOff.In(s) = false
	}
	m.endStreak(s)
	if m.root.enter != nil {
		m.root.enter(c)
	}
	m.descend(c, s, m.root, nil)
	m.settle(c, s)
	*m.unsettled.Get(c) = s.Flags&run.Queued != 0
	s.Node = m.root.node
}

// update is the machine's Update: take the open transitions, then run the
// behaviours of the states that it is in.
func (m *chart) update(c *erased.Context) brain.Status {
	s := run.Of(c)
	if unsettled := m.unsettled.Get(c); *unsettled {
		*unsettled = false
		m.repair(c, s, m.root)
		if s.Drain(); !s.Running(m.root.node) {
			s.Node = m.root.node
			return brain.Running
		}
	}
	m.progressIn(s).reset()
	if m.outcome(s, m.root) == 0 && m.firstVisit(c, s) && m.move(c, s, m.root, m.endStreak(s)) {
		m.deliver(s)
	}
	if s.Flags&run.Sampled != 0 {
		m.countUpdates(s)
	}
	status := m.workAll(c, s)
	if m.wasCutOff(s) && s.Flags&run.Queued == 0 && !s.Suspended(m.root.node) {
		*m.cutOff.In(s) = false
	}
	return status
}

// deliver delivers the events that polled transitions have sent.
//
// They may have a host suspend the machine before its behaviours have had their
// frame, and do so again each time that it resumes. So once it has been cut off like
// that, it leaves them for the end of the call, until a frame in which it sends none.
func (m *chart) deliver(s *run.State) {
	if s.Flags&(run.Queued|run.Deferred) == 0 || m.wasCutOff(s) && !s.Suspended(m.root.node) {
		return
	}
	awake := !s.Suspended(m.root.node)
	if s.Drain(); m.cutOff != nil && awake && s.Running(m.root.node) && s.Suspended(m.root.node) {
		*m.cutOff.In(s) = true
	}
}

func (m *chart) wasCutOff(s *run.State) bool { return m.cutOff != nil && *m.cutOff.In(s) }

func (m *chart) streakIn(s *run.State) streak {
	if m.polledAt == nil {
		return 0
	}
	return *m.streak.In(s)
}

// endStreak sets the streak back to zero, and returns what it was.
func (m *chart) endStreak(s *run.State) streak {
	was := m.streakIn(s)
	if was > 0 {
		*m.streak.In(s) = 0
	}
	return was
}

// firstVisit reports whether the machine has yet to poll in this frame. One that is
// suspended after its turn is visited a second time, for its forced transitions.
func (m *chart) firstVisit(c *erased.Context, s *run.State) bool {
	if m.polledAt == nil {
		return true
	}
	last := m.polledAt.Get(c)
	first := *last != s.Frame
	*last = s.Frame
	return first
}

// workAll is the rest of a frame after its transitions.
func (m *chart) workAll(c *erased.Context, s *run.State) brain.Status {
	if s.Node = m.root.node; !s.Running(m.root.node) || s.Suspended(m.root.node) {
		return brain.Running
	}
	return m.workFrom(c, s, m.root.node)
}

// workFrom gives their frame to the active states from a node on, and returns
// the machine's status.
func (m *chart) workFrom(c *erased.Context, s *run.State, from int32) brain.Status {
	if m.works {
		for st := m.next(s, from, m.root.end); st != nil; {
			st = m.next(s, m.work(c, s, st), m.root.end)
		}
	}
	s.Node = m.root.node
	if status := m.outcome(s, m.root); status != 0 {
		m.endStreak(s)
		return status
	}
	return brain.Running
}

// work gives the frame to a state's interruption, or else to its behaviour. It
// returns the node from which to look for the next state.
func (m *chart) work(c *erased.Context, s *run.State, st *state) int32 {
	for s.Node = st.node; st.interrupted(c); s.Node = st.node {
		if !m.react(c, s, st) {
			return st.end
		}
		// The reaction has finished at once, so the state has the turn that it missed.
		// This loop goes round again only for a transition that is new to this frame.
		if m.move(c, s, st, m.streakIn(s)) {
			m.deliver(s)
		}
		if !s.Running(st.node) {
			for st.parent != nil && !s.Running(st.node) {
				st = st.parent
			}
			return st.inner
		}
	}
	if st.resumed != nil && !s.Suspended(st.node) {
		*st.resumed.In(s) = false
	}
	if st.behaviour != 0 && *st.result.Get(c) == 0 {
		if status := c.Run(st.behaviour); status != brain.Running {
			*st.result.Get(c) = status
		}
	}
	return st.inner
}
