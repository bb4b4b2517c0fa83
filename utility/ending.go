package utility

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/failed"
)

// lastRun holds an end and not a deadline, so that a reloaded cooldown applies at once.
type lastRun struct {
	Ran   bool
	Ended time.Duration
}

// hooks gives an option's node the Start and the End that it needs, if any.
func (r *reasoner) hooks(e *entry, n *erased.Node) {
	if e.targets != nil || e.cooldownFrom != nil {
		n.Start = e.start
	}
	if e.targets != nil || e.rests() || r.marginLasts {
		n.End = func(c *erased.Context, how brain.Status) {
			s := run.Of(c)
			if e.end(s, how); r.marginLasts {
				if *r.last.In(s) = e.node; how == brain.Failure {
					*r.last.In(s) = 0
				}
			}
		}
	}
}

func (e *entry) start(c *erased.Context) {
	s := run.Of(c)
	if e.targets != nil {
		e.targets.start(s)
	}
	if e.cooldownFrom != nil {
		*e.restFor.In(s) = max(0, e.cooldownFrom(c))
	}
}

func (e *entry) end(s *run.State, how brain.Status) {
	tried := !e.takeStayedShut(s)
	if !tried && how == brain.Failure {
		*e.gate.StayedShut.In(s) = true // the reasoner asks next
	}
	if e.hasCooldown && tried {
		*e.rest.In(s) = lastRun{true, s.Now}
	}
	switch {
	case e.targets != nil:
		e.targets.end(s, how, tried)
	case e.most == 0 || !tried:
	case how == brain.Failure:
		e.streak.In(s).Extend(s.Now)
	case how == brain.Success:
		*e.streak.In(s) = failed.Streak{}
	}
}

// takeStayedShut reports, once, whether the last run ended before its claim let the behaviour start.
func (e *entry) takeStayedShut(s *run.State) (was bool) {
	if shut := e.gate.StayedShut; shut.Slot != nil {
		was, *shut.In(s) = *shut.In(s), false
	}
	return was
}

// rests reports whether the end of a run can keep the whole option out of later runs of the reasoner.
func (e *entry) rests() bool { return e.hasCooldown || e.streak.Slot != nil }

// cooldownNow returns the length of the cooldown that follows the latest run.
func (e *entry) cooldownNow(s *run.State) time.Duration {
	if e.cooldownFrom != nil {
		return *e.restFor.In(s)
	}
	return e.cooldown
}

// cooling returns what is left of the cooldown.
func (e *entry) cooling(s *run.State) time.Duration {
	if !e.hasCooldown || !e.rest.In(s).Ran {
		return 0
	}
	return timeLeft(e.cooldownNow(s), s.Now-e.rest.In(s).Ended)
}

// backingOff returns what is left of the back-off of an option that has no targets.
func (e *entry) backingOff(s *run.State) time.Duration {
	if e.streak.Slot == nil {
		return 0
	}
	return e.streak.In(s).Left(e.retry, e.most, s.Now)
}

func (e *entry) resting(s *run.State) bool { return e.cooling(s) > 0 || e.backingOff(s) > 0 }

func timeLeft(of, elapsed time.Duration) time.Duration {
	if elapsed < 0 || elapsed >= of {
		return 0
	}
	return of - elapsed
}
