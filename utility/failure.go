package utility

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/retry"
	"github.com/wits/wits/internal/run"
)

// fail makes an option that has just failed, or its target, sit out.
func (r *reasoner) fail(s *run.State, e *entry) {
	st := r.state.In(s)
	if !st.Failures {
		r.clearFailures(s) // a load may have dropped the run that recorded some
	}
	if st.Failures = true; r.finishes {
		r.failures.In(s).Add(s.Frame, 1)
	}
	if e.retry > 0 { // or else one that fails in every frame would keep the others out for ever
		r.grace.In(s).Begin()
	}
	if e.targets == nil {
		*e.failed.In(s), *e.failedAt.In(s) = true, s.Now
		return
	}
	e.targets.markFailed(s)
	round := e.round.In(s)
	if round.Owed = e.cooldownNow(s) > 0; !round.Complete {
		*e.failedAt.In(s) = s.Now
	}
}

// A round is how far an option has got in trying each of its targets.
type round struct {
	// Owed says that a target has failed, and that the cooldown has kept the others
	// out of every decision since.
	Owed bool
	// Complete says that many have failed, and that no other was left. Those that
	// are listed later do not put off their return, or they might never be back.
	Complete bool
}

// sittingOut returns how much longer an option that has failed stays out.
func (e *entry) sittingOut(s *run.State) time.Duration {
	return timeLeft(e.retry, s.Now-*e.failedAt.In(s))
}

// digestFailure is the [run.Slot.Digest] of the time of a failure.
func (e *entry) digestFailure(s *run.State, d *run.Digest) {
	if *e.failed.In(s) {
		d.Time(e.sittingOut(s), run.Forever)
	} else if e.hasFailures(s) {
		d.Time(s.Now-*e.failedAt.In(s)-e.cooldownNow(s), e.retry)
		d.Time(s.Now-*e.failedAt.In(s), e.cooldownNow(s))
	}
}

// readmit lets back the options and the targets that have sat out for long enough.
func (r *reasoner) readmit(s *run.State) {
	st, grace := r.state.In(s), r.grace.In(s)
	if st.Idle {
		grace.End()
	} else if grace.Holds() {
		grace.Pass(slices.ContainsFunc(r.options, func(e *entry) bool { return grace.Covers(e.retry, s.Delta) && e.hasFailures(s) && e.due(s) }))
	}
	// Were one to cut short the next, a reasoner that is to finish might never.
	waits := r.finishes && slices.ContainsFunc(r.options, func(e *entry) bool { return s.Started(int32(e.node)) })
	remain := false
	for _, e := range r.options {
		if e.targets != nil {
			e.targets.newFrame(s)
		}
		switch {
		case !e.hasFailures(s):
		case waits || grace.Holds() && grace.Covers(e.retry, s.Delta) || !e.due(s):
			remain = true
		default:
			e.clearFailures(s)
		}
	}
	if st.Failures = remain; !remain {
		grace.End()
	}
}

func (e *entry) hasFailures(s *run.State) bool {
	return *e.failed.In(s) || e.targets != nil && e.targets.failures(s) > 0
}

// due reports whether a failed option, or its failed targets, may come back.
// Targets wait for the run with another, and for the cooldown that kept the others
// from their turn. Otherwise the best few would be tried for ever.
func (e *entry) due(s *run.State) bool { return e.untilDue(s) == 0 }

// untilDue returns how long it is until [entry.due] holds, or [brain.UntilEvent] if time alone will not do.
func (e *entry) untilDue(s *run.State) time.Duration {
	if *e.failed.In(s) {
		return e.sittingOut(s)
	}
	since, round := s.Now-*e.failedAt.In(s), e.round.In(s)
	if !round.Complete {
		since -= e.cooldownNow(s)
	}
	switch {
	case round.Owed || s.Started(int32(e.node)):
		return brain.UntilEvent
	case since < 0:
		return -since // the cooldown comes first
	}
	return timeLeft(e.retry, since)
}

// untilReadmission returns a time for which readmit would change nothing.
func (r *reasoner) untilReadmission(s *run.State) time.Duration {
	if !r.state.In(s).Failures {
		return brain.UntilEvent
	}
	if r.grace.In(s).Holds() || !slices.ContainsFunc(r.options, func(e *entry) bool { return e.hasFailures(s) }) {
		return 0
	}
	left := brain.UntilEvent
	for _, e := range r.options {
		if e.hasFailures(s) {
			left = min(left, e.untilDue(s))
		}
	}
	return left
}

// reviewRounds notes, after a decision, the options whose remaining targets have
// had their chance in it, and those that have none remaining.
func (r *reasoner) reviewRounds(s *run.State, v *decision) {
	open := !v.kept || r.minRunLeft(s, v.winner) == 0
	for _, e := range r.targeted {
		round := e.round.In(s)
		if open && e.cooling(s) == 0 {
			round.Owed = false
		}
		many := e.targets.failures(s) >= manyFailed && !round.Complete
		if !many && !round.Owed || *e.failedAt.In(s) != s.Now || e == v.winner || e == v.running || e.firstVeto(s) != nil {
			continue
		}
		// A fault here is of an option that cannot win, which a decision does not report.
		if _, best, _ := e.targets.score(s, v.constraints, least); best == 0 {
			round.Owed, round.Complete = false, round.Complete || many
		}
	}
}

func (e *entry) clearFailures(s *run.State) {
	if *e.failed.In(s), *e.failedAt.In(s) = false, 0; e.targets != nil {
		e.targets.clearFailures(s)
		e.targets.newFrame(s)
		*e.round.In(s) = round{}
	}
}

// clearFailures lets everything back, apart from the failed targets of an option whose
// cooldown has kept the others from their turn. It reports whether there are any.
func (r *reasoner) clearFailures(s *run.State) (remain bool) {
	for _, e := range r.options {
		if e.owesTurn(s) {
			remain = true
		} else {
			e.clearFailures(s)
		}
	}
	return remain
}

func (e *entry) owesTurn(s *run.State) bool {
	return e.targets != nil && e.hasCooldown && e.round.In(s).Owed
}

// start takes up the failed targets that the last run has left.
func (r *reasoner) start(s *run.State) {
	if slices.ContainsFunc(r.targeted, func(e *entry) bool { return e.owesTurn(s) }) {
		r.state.In(s).Failures = r.clearFailures(s)
	}
}

func (r *reasoner) end(s *run.State) {
	if r.state.In(s).Failures {
		r.clearFailures(s)
	}
	*r.grace.In(s) = retry.Grace{}
}
