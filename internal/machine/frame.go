package machine

import (
	"slices"
	"strconv"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// start is the machine's Start. The events that it raises are delivered by the
// first Update, since only an Update can survive being ended by them.
func (m *chart) start(c *erased.Context) {
	s := run.Of(c)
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
		m.mend(c, s, m.root)
		if s.Drain(); !s.Running(m.root.node) {
			s.Node = m.root.node
			return brain.Running
		}
	}
	if (m.polls || m.eventless) && m.outcome(s, m.root) == 0 && m.move(c, s) {
		s.Drain()
	}
	return m.workAll(c, s)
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
		return status
	}
	return brain.Running
}

// move takes this frame's transitions, and reports whether there were any.
func (m *chart) move(c *erased.Context, s *run.State) bool {
	if m.polledAt != nil {
		// A machine that is suspended after its turn is visited a second time.
		last := m.polledAt.Get(c)
		if *last == s.Frame {
			return false
		}
		*last = s.Frame
	}
	if m.ticks && m.tick(c, s) {
		if s.Drain(); !s.Running(m.root.node) || m.outcome(s, m.root) != 0 {
			return false
		}
	}
	var stack [stackPicks]pick
	picks := m.poll(c, s, m.root, m.root.polled, false, m.room(s, &stack))
	moved := len(picks) > 0 && m.step(c, s, picks)
	return m.eventless && m.settle(c, s) || moved
}

// tick takes the polled transitions that change no state, and reports whether
// there were any. They come first so that they keep no other from its turn.
func (m *chart) tick(c *erased.Context, s *run.State) (acted bool) {
	for st := m.root; st != nil; st = m.next(s, st.inner, m.root.end) {
		acted = m.repeatInterruption(c, s, st) || acted
		for _, t := range st.polled {
			if t.domain == nil && (t.forced || !m.asleep(c, s, t)) && m.open(c, s, t) {
				acted = m.step(c, s, []pick{{t.index, -1}})
			}
		}
	}
	return acted
}

// poll adds the first open one of some transitions of st or, failing that, of each
// region beneath it. Behind one that is held, only forced ones count.
func (m *chart) poll(c *erased.Context, s *run.State, st *state, own []*transition, behindHeld bool, picks []pick) []pick {
	for _, t := range own {
		if t.domain == nil {
			continue
		}
		if !t.forced && behindHeld {
			t.decline(c, "an earlier transition is held")
			continue
		}
		if !t.forced && m.asleep(c, s, t) || !m.open(c, s, t) {
			continue
		}
		if m.loses(t, picks) {
			t.decline(c, "it conflicts with an earlier transition")
			continue
		}
		at, _ := m.obstacle(s, t)
		if at < 0 {
			if t.forced {
				picks = slices.DeleteFunc(picks, func(p pick) bool { return t.conflicts(m.transitions[p.index]) })
			}
			return append(picks, pick{t.index, -1})
		}
		picks, behindHeld = append(picks, pick{t.index, at}), true
	}
	if st.children != nil {
		for child := m.child(s, st); child != nil; child = m.sibling(s, child) {
			if picks = m.poll(c, s, child, child.polled, behindHeld, picks); st.kind != Parallel {
				break
			}
		}
	}
	return picks
}

// loses reports whether a polled transition conflicts with an earlier pick that
// does not give way to it.
func (m *chart) loses(t *transition, picks []pick) bool {
	for _, p := range picks {
		if t.conflicts(m.transitions[p.index]) && (p.heldAt < 0 || !t.forced) {
			return true
		}
	}
	return false
}

// open reports whether a polled transition is ready to fire.
func (m *chart) open(c *erased.Context, s *run.State, t *transition) bool {
	switch t.trigger {
	case When:
		if t.arrived(s) || t.underWay(c) {
			return false
		}
	case After:
		if left := t.delay - t.elapsed(c); left > 0 {
			if c.Observed() {
				t.report(c, brain.Declined, left.String()+" to go")
			}
			return false
		}
	default:
		switch result := m.result(c, s, t.source); {
		case result == 0:
			t.decline(c, "its state has not finished")
			return false
		case t.trigger == OnSuccess && result != brain.Success:
			t.decline(c, "its state failed")
			return false
		case t.trigger == OnFailure && result != brain.Failure:
			t.decline(c, "its state succeeded")
			return false
		}
	}
	if !t.allowed(c, s) {
		t.decline(c, "its condition does not hold")
		return false
	}
	if k := m.keeper(c, s, t); k != nil {
		if c.Observed() {
			t.report(c, brain.Declined, strconv.Quote(k.label)+" still holds, and keeps the machine where it is")
		}
		return false
	}
	return true
}

// underWay reports whether a transition's own interruption is in progress. Taking
// it would start that again every frame, so that it never finished.
func (t *transition) underWay(c *erased.Context) bool {
	return t.interruption != 0 && *t.source.interruption.Get(c) == t.interruption
}

// result returns how a state has finished, or zero: as its behaviour did, or
// else as its final states say.
func (m *chart) result(c *erased.Context, s *run.State, st *state) brain.Status {
	if st.behaviour != 0 {
		if result := *st.result.Get(c); result != 0 {
			return result
		}
	}
	return m.outcome(s, st)
}

// work gives the frame to a state's interruption, or else to its behaviour. It
// returns the node from which to look for the next state.
func (m *chart) work(c *erased.Context, s *run.State, st *state) int32 {
	s.Node = st.node
	switch {
	case st.interrupted(c):
		m.react(c, s, st)
		return st.end
	case st.behaviour != 0 && *st.result.Get(c) == 0:
		if status := c.Run(st.behaviour); status != brain.Running {
			*st.result.Get(c) = status
		}
	}
	return st.inner
}
