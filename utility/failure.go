package utility

import (
	"slices"
	"time"

	"github.com/wits/wits/internal/run"
)

// fail makes an option that has just failed, or its target, sit out.
func (r *reasoner) fail(s *run.State, e *entry) {
	st := r.state.In(s)
	if !st.Failures {
		r.clearFailures(s) // a load may have dropped the run that left marks
	}
	st.Failures, *e.failedAt.In(s) = true, s.Now
	if e.targets == nil || !e.targets.markFailed(s) {
		*e.failed.In(s) = true
	}
}

// sittingOut returns how much longer an option that has failed stays out.
func (e *entry) sittingOut(s *run.State) time.Duration {
	return timeLeft(e.retry, s.Now-*e.failedAt.In(s))
}

// readmit lets back the options and the targets that have sat out for long enough.
func (r *reasoner) readmit(s *run.State) {
	remain := false
	// Were one to cut short the next, a reasoner that is to finish might never.
	waits := r.finishes && slices.ContainsFunc(r.options, func(e *entry) bool { return s.Started(int32(e.node)) })
	for _, e := range r.options {
		if failed := *e.failed.In(s); failed && (waits || e.sittingOut(s) > 0) || !failed && e.keepsTargetsOut(s) {
			remain = true
		} else {
			e.clearFailures(s)
		}
	}
	r.state.In(s).Failures = remain
}

// keepsTargetsOut reports whether the option's failed targets are to stay out. They
// wait for the run with another target, and for the cooldown that kept the others
// from their turn. Otherwise the best few would be tried for ever.
func (e *entry) keepsTargetsOut(s *run.State) bool {
	if e.targets == nil || e.targets.common().failures(s) == 0 {
		return false
	}
	since := s.Now - *e.failedAt.In(s)
	return s.Started(int32(e.node)) || since < e.cooldown || since-e.cooldown < e.retry
}

func (e *entry) clearFailures(s *run.State) {
	if *e.failed.In(s), *e.failedAt.In(s) = false, 0; e.targets != nil {
		e.targets.clearFailures(s)
	}
}

func (r *reasoner) clearFailures(s *run.State) {
	r.state.In(s).Failures = false
	for _, e := range r.options {
		e.clearFailures(s)
	}
}

func (r *reasoner) end(s *run.State) {
	if r.state.In(s).Failures {
		r.clearFailures(s)
	}
}
