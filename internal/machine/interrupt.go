package machine

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// interrupt freezes what a transition's source is doing, so that the next
// Update runs the interruption instead. It takes the place of one in progress.
func (m *chart) interrupt(c *erased.Context, s *run.State, t *transition) {
	st := t.source
	if s.Node = st.node; !st.interrupted(c) {
		c.Restart(st.pause.Get(c))
	}
	c.Abort(*st.interruption.Get(c))
	st.setInterruption(c, t.interruption)
	if t.restarts {
		m.abortWork(c, s, st)
	}
	m.freeze(c, s, st)
}

// freeze suspends everything in a state but its interruption.
func (m *chart) freeze(c *erased.Context, s *run.State, st *state) {
	s.Node = st.node
	for i := len(st.children) - 1; i >= 0; i-- {
		c.Suspend(brain.Child(st.children[i].node))
	}
	c.Suspend(st.behaviour)
}

// abortWork aborts the behaviours of st and of the states beneath it, last to
// first, and stays in those states. Their interruptions start again too.
func (m *chart) abortWork(c *erased.Context, s *run.State, st *state) {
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
func (m *chart) resume(c *erased.Context, s *run.State, st *state) {
	if s.Node = st.node; st.interrupted(c) {
		for _, t := range st.delays {
			if !t.unpaused {
				*erased.MarkOf(t.timer.Get(c)) = s.Zero(st.node) - t.elapsed(c)
			}
		}
	}
	if st.interruptions != nil {
		st.setInterruption(c, 0)
	}
	c.Resume(st.behaviour)
	for child := m.child(s, st); child != nil; child = m.sibling(s, child) {
		c.Resume(brain.Child(child.node))
	}
}

// elapsed returns the time that a delayed transition has waited. The core does
// not stop its timer for an interruption, since the state itself runs on, so
// that time is taken off here, and for good by resume.
func (t *transition) elapsed(c *erased.Context) time.Duration {
	elapsed := c.Elapsed(*t.timer.Get(c))
	if !t.unpaused && t.source.interrupted(c) {
		elapsed -= min(elapsed, c.Elapsed(*t.source.pause.Get(c)))
	}
	return elapsed
}

// react gives a state's interruption its frame, and reports whether that began and
// finished in it, so that the state is to go on in this frame too.
//
// If it was on a condition which still holds when it finishes, the state stays
// suspended until the next poll, so that nothing resumes between one run and the next.
func (m *chart) react(c *erased.Context, s *run.State, st *state) (atOnce bool) {
	reaction := *st.interruption.Get(c)
	atOnce = !c.Running(reaction)
	if st.spent != nil && *st.spent.Get(c) || c.Run(reaction) == brain.Running {
		return false
	}
	if t := st.interrupter(c); t != nil && t.allowed(c, s) {
		*st.spent.Get(c) = true
		return false
	}
	if pause := st.pause.Get(c); atOnce {
		lost := min(s.Delta, c.Elapsed(*pause))
		*erased.MarkOf(pause) += lost
		m.refund(c, s, st, lost)
	}
	if m.resume(c, s, st); st.resumed != nil {
		// A hold could keep the next reaction from starting, and the state waiting for it.
		*st.resumed.In(s) = !atOnce || c.Held()
	}
	return atOnce
}

// reactEarly is the [run.Callbacks.React] of a state.
func (m *chart) reactEarly(c *erased.Context, s *run.State, st *state, event string) {
	i := slices.IndexFunc(st.instants, func(t *transition) bool { return t.underWay(c) })
	if i >= 0 && (event == "" || !st.instants[i].matches(event)) && !*m.unsettled.Get(c) {
		m.progressIn(s).reset() // it is still that of the last frame
		m.react(c, s, st)
	}
}

// refund gives what is suspended in st the time that it did not count in this
// frame. States that were entered in this frame have lost none.
func (m *chart) refund(c *erased.Context, s *run.State, st *state, lost time.Duration) {
	s.Refund(int32(st.behaviour), lost)
	if m.progressIn(s).entered(st) {
		return
	}
	for child := m.child(s, st); child != nil; child = m.sibling(s, child) {
		if s.AddToTimers(child.node, lost); child.interrupted(c) {
			s.Refund(int32(*child.interruption.Get(c)), lost)
		} else {
			m.refund(c, s, child, lost)
		}
	}
}

// repeatInterruption takes a spent interruption's transition again, and reports
// that it has, or else lets the state go on.
func (m *chart) repeatInterruption(c *erased.Context, s *run.State, st *state) bool {
	if st.spent == nil || !*st.spent.Get(c) || s.Suspended(st.node) {
		return false
	}
	if t := st.interrupter(c); t != nil && t.allowed(c, s) {
		return m.takeAlone(c, s, t)
	}
	m.resume(c, s, st)
	return false
}

// interrupter returns the When whose interruption the state is in, or nil.
func (st *state) interrupter(c *erased.Context) *transition {
	for _, list := range [...][]*transition{st.forced, st.unforced} {
		for _, t := range list {
			if t.trigger == When && t.underWay(c) {
				return t
			}
		}
	}
	return nil
}

// setInterruption puts the state in an interruption, or in none.
func (st *state) setInterruption(c *erased.Context, to brain.Child) {
	if *st.interruption.Get(c) = to; st.spent != nil {
		*st.spent.Get(c) = false
	}
}

// rewind starts a delayed transition's wait again as it is taken. One that only has
// effects keeps what it overshot by in this frame, so that it does not drift. Time
// that it spent waiting for its guard is no overshoot.
func (t *transition) rewind(c *erased.Context) {
	elapsed, delay, mark := t.elapsed(c), t.delay.Get(c), erased.MarkOf(t.timer.Get(c))
	if c.Restart(t.timer.Get(c)); t.unpaused {
		*mark = run.Of(c).Now
	}
	if t.delay.Forget(c); t.domain == nil && delay > 0 && *mark >= 0 && elapsed-c.Delta() < delay {
		*mark -= elapsed % delay
	}
}
