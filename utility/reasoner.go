package utility

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/retry"
	"github.com/wits/wits/internal/run"
)

// restAfter is how many failures in one frame make a reasoner that is started again
// wait for the next, so that nested options do not try every pair of targets at once.
const restAfter = 256

// A reasoner is a compiled ReasonerBehaviour.
type reasoner struct {
	settings
	entries     []*entry // the options as declared, and then the fallback
	options     []*entry
	order       []*entry     // the options, the most promising first
	summaries   []summary    // of the options in order
	pruneGroups []pruneGroup // the first of the summaries, in groups
	conditional []*entry
	targeted    []*entry
	fallback    *entry
	queues      bool // many can fail in one frame

	state    run.SlotOf[state]
	queue    brain.Slot[erased.Agent, *queue] // scratch, if it queues
	failures run.SlotOf[budget.Tally]         // in this frame, if it finishes
	grace    run.SlotOf[retry.Grace]
	last     run.SlotOf[brain.Child] // under MarginLasts, the option that keeps the margin
}

// state has one shape whatever the settings, so that tuning them in a reload
// does not abort the run.
type state struct {
	Decided, Changed brain.Timer
	// Idle says that the last decision found every option out, so that with
	// nothing running the next still waits for the interval.
	Idle bool
	// Failures says that some option or target has failed. Each option records its
	// own failures, so that they follow it through a reload; while this is false
	// those records are ignored, which spares each run from clearing them all.
	Failures bool
}

// prepare finishes a reasoner whose entries are built.
func (r *reasoner) prepare(b *erased.Builder) {
	r.state = run.ReserveFor[state](run.DraftOf(b), run.PerRun, "reasoner")
	r.grace = run.Add[retry.Grace](run.DraftOf(b), "grace")
	r.failures = run.Add[budget.Tally](run.DraftOf(b), "failures in frame")
	r.state.Digest, r.failures.Digest = r.digest, run.Nothing
	if r.marginLasts {
		r.last = run.Add[brain.Child](run.DraftOf(b), "last option")
	}
	var fixed []*entry
	for _, e := range r.options {
		if len(e.conditions) > 0 {
			r.conditional = append(r.conditional, e)
		}
		if e.targets != nil {
			r.targeted = append(r.targeted, e)
		}
		if e.rankFrom.Given {
			r.order = append(r.order, e)
		} else {
			fixed = append(fixed, e)
		}
	}
	slices.SortStableFunc(fixed, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.ceiling, a.ceiling))
	})
	r.order = append(r.order, fixed...)
	assignCells(r.order)
	r.summaries = summaries(r.order)
	r.pruneGroups = pruneGroups(r.summaries)
	if r.queues = len(r.options) > queueAfter || len(r.targeted) > 0; r.queues {
		r.queue = brain.Scratch[*queue](b, "queue")
	}
}

// current returns the entry that is running, or nil. One that a hold kept from
// starting was only ever a choice, so it is dropped, to be chosen afresh.
func (r *reasoner) current(s *run.State) *entry {
	child := erased.ContextOf(s).Current()
	if child == 0 {
		return nil
	}
	if !s.Started(int32(child)) {
		erased.ContextOf(s).Abort(child)
		return nil
	}
	return r.entryOf(child)
}

// entryOf returns nil for a node that is not an entry.
func (r *reasoner) entryOf(child brain.Child) *entry {
	if i, ok := slices.BinarySearchFunc(r.entries, child, func(e *entry, child brain.Child) int { return int(e.node - child) }); ok {
		return r.entries[i]
	}
	return nil
}

// update is a reasoner's frame.
func (r *reasoner) update(c *erased.Context) brain.Status {
	s := run.Of(c)
	if r.finishes && r.resting(s) {
		return brain.Running
	}
	st := r.state.In(s)
	if st.Failures {
		r.readmit(s)
	}
	e := r.current(s)
	if e == nil && (r.finishes || !st.Idle) || r.due(s) {
		e = r.choose(c, e)
	} else if e == nil {
		e = r.fallback
	}
	for failures := 1; e != nil; failures++ {
		waited := e.gate.StayedShut.Slot != nil && s.Started(int32(e.node))
		if status := c.Run(e.node); status != brain.Failure || e == r.fallback {
			if status == brain.Success && st.Failures {
				r.grace.In(s).End()
			}
			return r.result(status)
		}
		// A target that another agent has won is out only until it is free. The next run is
		// a new one, so if that fails too it sits out, and the frame ends.
		if lost := e.takeStayedShut(s) && waited && e.targets != nil; !lost {
			r.fail(s, e)
		}
		if e = nil; failures >= queueAfter && r.queues {
			e = r.nextInLine(s, failures)
		}
		if e == nil {
			e = r.choose(c, nil)
		}
	}
	return r.result(brain.Failure)
}

func (r *reasoner) idleFor(c *erased.Context) time.Duration {
	s := run.Of(c)
	switch st := r.state.In(s); {
	case r.interval == 0:
		return s.Restless("it decides in every frame, since it has no interval", "")
	case c.Current() != 0 || !r.finishes && st.Idle && r.fallback == nil:
		return min(timeLeft(r.interval, c.Elapsed(st.Decided)), r.untilReadmission(s))
	}
	return 0
}

// refuses reports whether a reasoner that finishes would fail at once, whatever its
// conditions and inputs gave.
func (r *reasoner) refuses(c *erased.Context) bool {
	s := run.Of(c)
	return !r.resting(s) && !slices.ContainsFunc(r.entries, func(e *entry) bool {
		switchedOff := e != r.fallback && s.Forced(int32(e.node))
		return !switchedOff && !e.resting(s) && !c.Refuses(e.node)
	})
}

// resting reports whether the reasoner has had all the failures that it may in this frame.
func (r *reasoner) resting(s *run.State) bool { return r.failures.In(s).In(s.Frame) >= restAfter }

// result returns the reasoner's status, given that of what it chose.
func (r *reasoner) result(status brain.Status) brain.Status {
	if r.finishes {
		return status
	}
	return brain.Running
}

// due reports whether it is time for a decision, and tells observers if not.
func (r *reasoner) due(s *run.State) bool {
	if r.interval == 0 {
		return true
	}
	left := timeLeft(r.interval, erased.ContextOf(s).Elapsed(r.state.In(s).Decided))
	if left > 0 && erased.ContextOf(s).Observed() {
		erased.ContextOf(s).Report(0, brain.Record{Kind: brain.Noted, Label: "interval", Text: fmt.Sprintf("the next decision is in %v", left)})
	}
	return left == 0
}

// choose decides, aborts the current entry if that is to go, and returns the
// entry to run, or nil.
func (r *reasoner) choose(c *erased.Context, current *entry) *entry {
	s := run.Of(c)
	var v decision
	r.constrain(s, &v.constraints, current)
	r.decide(s, &v)
	next := v.winner
	if next == nil {
		next = r.fallback
	}
	changes := current != nil && !v.kept && (next != current || current != r.fallback)
	held := changes && (c.Held() || c.Hold(current.node))
	if c.Observed() {
		r.report(s, &v, current, held)
	}
	if held {
		return current
	}
	st := r.state.In(s)
	if st.Failures {
		r.reviewRounds(s, &v)
	}
	st.Idle = v.winner == nil
	if c.Restart(&st.Decided); !v.kept || v.ended {
		st.Changed = st.Decided
	}
	if changes {
		c.Abort(current.node)
	}
	switch {
	case !r.marginLasts:
	case !v.kept:
		*r.last.In(s) = 0
	case v.ended && next.targets != nil:
		next.targets.pickRunning(s)
	}
	return next
}

// minRunLeft returns what is left of the least running time of the running option.
func (r *reasoner) minRunLeft(s *run.State, running *entry) time.Duration {
	if running.minRun == 0 || !s.Started(int32(running.node)) {
		return 0
	}
	return timeLeft(running.minRun, erased.ContextOf(s).Elapsed(r.state.In(s).Changed))
}

// digest is the [run.Slot.Digest] of the state.
func (r *reasoner) digest(s *run.State, d *run.Digest) {
	c, st := erased.ContextOf(s), r.state.In(s)
	d.Bool(st.Idle)
	d.Bool(st.Failures)
	d.Time(c.Elapsed(st.Decided), r.interval)
	for _, e := range r.options {
		d.Time(r.minRunLeft(s, e), run.Forever)
	}
}

// check refuses a state that the reasoner could not have been in. Whatever a
// patch can leave behind is mended by the next decision.
func (r *reasoner) check(s *run.State) error {
	past := func(t time.Duration) bool { return 0 <= t && t <= s.Now }
	st := r.state.In(s)
	if erased.ContextOf(s).Elapsed(st.Changed) < erased.ContextOf(s).Elapsed(st.Decided) {
		return errors.New("the choice changed after the last decision")
	}
	var running *entry
	for _, e := range r.entries {
		if s.Running(int32(e.node)) {
			if running != nil {
				return fmt.Errorf("both %q and %q are running, and only one can", running.name, e.name)
			}
			running = e
		}
		if e != r.fallback && !past(*e.failedAt.In(s)) {
			return fmt.Errorf("%q failed at %v, and the clock is at %v", e.name, *e.failedAt.In(s), s.Now)
		}
		if e.hasCooldown && !past(e.rest.In(s).Ended) {
			return fmt.Errorf("%q last ended at %v, and the clock is at %v", e.name, e.rest.In(s).Ended, s.Now)
		}
		if e.targets != nil {
			if err := e.targets.check(s); err != nil {
				return err
			}
		}
	}
	if running != nil && running != r.fallback && st.Failures && *running.failed.In(s) {
		return fmt.Errorf("%q is running while it sits out for having failed", running.name)
	}
	return nil
}
