package machine

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// idleFor is the IdleFor of the machine.
func (m *chart) idleFor(c *erased.Context) time.Duration {
	switch s := run.Of(c); {
	case m.outcome(s, m.root) != 0:
		return s.Restless("it has finished, and every update says so", "")
	case *m.unsettled.Get(c) || m.wasCutOff(s) || m.streakIn(s) > 0 || m.polledAt != nil && *m.polledAt.Get(c) != s.Frame:
		return 0
	}
	return m.stateIdleFor(c, m.root)
}

// stateIdleFor is that of a state.
func (m *chart) stateIdleFor(c *erased.Context, st *state) time.Duration {
	s := run.Of(c)
	switch {
	case st.eventless != nil:
		return s.Restless("it tests the eventless transition %q in every frame", st.eventless[0].label)
	case st.resumed != nil && *st.resumed.In(s):
		return 0
	case !st.interrupted(c):
		if st.behaviour != 0 && *st.result.Get(c) == 0 && !c.Running(st.behaviour) {
			return 0
		}
	case m.eventless || s.Prog.PollsSuspended.Has(m.root.node):
		return s.Restless("it tests the forced transitions of what it has suspended", "")
	case !c.Running(*st.interruption.Get(c)):
		return 0
	}
	least := brain.UntilEvent
	for _, list := range [...][]*transition{st.effects, st.forced, st.unforced} {
		for _, t := range list {
			if least = min(least, m.shutFor(c, s, t)); least <= 0 {
				return s.Restless("it tests the transition %q in every frame", t.label)
			}
		}
	}
	return least
}

// shutFor returns for how long [chart.open] would refuse a polled transition without testing a condition.
func (m *chart) shutFor(c *erased.Context, s *run.State, t *transition) time.Duration {
	switch t.trigger {
	case When:
		return erased.IdleIf(t.arrived(s) || t.underWay(c))
	case After:
		return t.delay.Left(c, t.elapsed(c))
	}
	result := m.result(c, s, t.source)
	return erased.IdleIf(result == 0 || t.trigger == OnSuccess && result != brain.Success || t.trigger == OnFailure && result != brain.Failure)
}
