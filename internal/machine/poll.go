package machine

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// streak is the set of the forced transitions that polling has taken since the last
// frame in which it took none. One that comes round again is taken alone, and does
// not use up the frame, so that those which are always open starve no others.
type streak uint64

// bit is t's place in a streak. Sharing it with another only has t taken alone sooner.
func (t *transition) bit() streak { return 1 << (t.index % 64) }

// move takes the polled and the eventless transitions that are open at or beneath
// top, and reports whether it has left events to deliver by taking any. Before is
// the chart's streak as the frame began.
func (m *chart) move(c *erased.Context, s *run.State, top *state, before streak) bool {
	if m.pollsEffects && m.takeEffects(c, s, top) {
		if m.deliver(s); !s.Running(top.node) || m.outcome(s, m.root) != 0 {
			return false
		}
	}
	var stack [stackPicks]pick
	picks, moved := m.pickBuffer(s, &stack), false
	if m.pollsForced {
		picks, moved = m.poll(c, s, top, forcedPass, before, picks)
	}
	if forced := len(picks); m.polls && (forced == 0 || m.regions) && m.outcome(s, m.root) == 0 {
		if picks, _ = m.poll(c, s, top, unforcedPass, 0, picks); forced > 0 {
			slices.SortFunc(picks, func(a, b pick) int { return cmp.Compare(a.index, b.index) })
		}
	}
	for _, p := range picks {
		if p.heldAt < 0 {
			m.progressIn(s).take(m.transitions[p.index])
		}
	}
	moved = len(picks) > 0 && m.step(c, s, picks) || moved
	return m.eventless && m.settle(c, s) || moved
}

// takeEffects takes the polled transitions at or beneath top that have only
// effects, and reports whether there were any.
func (m *chart) takeEffects(c *erased.Context, s *run.State, top *state) (acted bool) {
	for st := top; st != nil; st = m.next(s, st.inner, top.end) {
		acted = m.repeatInterruption(c, s, st) || acted
		for _, t := range st.effects {
			if m.ready(c, s, t) {
				acted = m.takeAlone(c, s, t)
			}
		}
	}
	return acted
}

// takeAlone takes a polled transition as a step of its own, which leaves the
// others their turn.
func (m *chart) takeAlone(c *erased.Context, s *run.State, t *transition) bool {
	m.progressIn(s).take(t)
	return m.step(c, s, []pick{{t.index, -1}})
}

// pass says which of the polled transitions a walk over the active states tests.
type pass uint8

const (
	forcedPass pass = iota
	unforcedPass
	blockedPass // none: observers are told that the unforced ones are behind one that is held
)

// poll picks the first open transition of st or, failing that, of each region
// beneath it. It reports whether it took any itself on the way.
func (m *chart) poll(c *erased.Context, s *run.State, st *state, pass pass, before streak, picks []pick) (_ []pick, moved bool) {
	own := st.unforced
	if pass == forcedPass {
		own = st.forced
	}
	for _, t := range own {
		switch {
		case pass == blockedPass:
			t.decline(c, "an earlier transition is held")
		case moved && (!s.Running(st.node) || m.outcome(s, m.root) != 0) || !m.ready(c, s, t):
		case m.progressIn(s).conflicts(t):
			t.decline(c, "it conflicts with an earlier transition")
		case before&t.bit() != 0:
			*m.streak.In(s) |= before
			moved = m.takeAlone(c, s, t)
		default:
			if t.forced {
				*m.streak.In(s) |= before | t.bit()
			}
			at, _ := m.blockingWindow(s, t)
			m.progressIn(s).claim(t)
			if picks = append(picks, pick{t.index, at}); at < 0 {
				return picks, moved
			}
			pass = blockedPass
		}
	}
	for child := m.child(s, st); child != nil; child = m.sibling(s, child) {
		var beneath bool
		picks, beneath = m.poll(c, s, child, pass, before, picks)
		if moved = moved || beneath; st.kind != Parallel {
			break
		}
	}
	return picks, moved
}

// ready reports whether a polled transition is open and may have its turn.
func (m *chart) ready(c *erased.Context, s *run.State, t *transition) bool {
	return !m.progressIn(s).taken(t) && (t.forced || !m.suspendedAt(c, s, t)) && m.open(c, s, t)
}

// open reports whether a polled transition is ready to fire.
func (m *chart) open(c *erased.Context, s *run.State, t *transition) bool {
	switch t.trigger {
	case When:
		if t.arrived(s) || t.underWay(c) {
			return false
		}
	case After:
		s.Node = t.source.node
		if left := t.delay.Get(c) - t.elapsed(c); left > 0 {
			if c.Observed() {
				t.report(c, brain.Declined, left.String()+" to go")
			}
			return false
		}
		if t.interruption != 0 && (t.underWay(c) || *t.source.resumed.In(s)) {
			t.decline(c, "its state has had no update since it was last interrupted")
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
