package utility

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// A reasoner is a compiled ReasonerBehaviour.
type reasoner[A any] struct {
	settings
	entries     []*entry[A] // the options as declared, and then the fallback
	options     []*entry[A]
	order       []*entry[A] // the options, the most promising first
	digests     []digest[A] // of order
	heats       []heat[A]   // of the head of digests
	conditional []*entry[A]
	fallback    *entry[A]
	// standIn, for a Chooser, takes the place of every behaviour.
	standIn brain.Behaviour[A]

	state brain.Slot[A, state]
	queue scratch[*queue] // if it queues
}

// state has one shape whatever the settings, so that tuning them in a reload
// does not abort the run.
type state struct {
	Decided, Changed brain.Timer
	// Idle says that the last decision found every option out, so that with
	// nothing running the next still waits for the interval.
	Idle bool
	// Failures says whether the marks that options keep of their failures count.
	// The marks are the options' own so that they follow them through a reload,
	// and this spares each run from clearing them all.
	Failures    bool
	LastFailure time.Duration
}

func (r *reasoner[A]) behaviourOf(given brain.Behaviour[A]) brain.Behaviour[A] {
	if r.standIn != nil {
		return r.standIn
	}
	return given
}

// arrange finishes a reasoner whose entries are built.
func (r *reasoner[A]) arrange(b *brain.Builder[A]) {
	r.state = brain.Reserve[state](b, "reasoner")
	var fixed []*entry[A]
	for _, e := range r.options {
		if len(e.conditions) > 0 {
			r.conditional = append(r.conditional, e)
		}
		if e.rankFrom.given {
			r.order = append(r.order, e)
		} else {
			fixed = append(fixed, e)
		}
	}
	slices.SortStableFunc(fixed, func(a, b *entry[A]) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.ceiling, a.ceiling))
	})
	r.order = append(r.order, fixed...)
	share(r.order)
	r.digests = digests(r.order)
	r.heats = heats(r.digests)
	if r.queues() {
		r.queue = newScratch[*queue](b, "queue")
	}
}

// current returns the entry that is running, or nil. One that a hold kept from
// starting was only ever a choice, so it is dropped, to be chosen afresh.
func (r *reasoner[A]) current(c *brain.Context[A]) *entry[A] {
	child := c.Current()
	if child == 0 {
		return nil
	}
	if !c.Running(child) {
		c.Abort(child)
		return nil
	}
	i, _ := slices.BinarySearchFunc(r.entries, child, func(e *entry[A], child brain.Child) int { return int(e.node - child) })
	return r.entries[i]
}

func (r *reasoner[A]) update(c *brain.Context[A]) brain.Status {
	if r.state.Get(c).Failures && r.sittingOut(c) == 0 {
		r.forgive(c)
	}
	e := r.current(c)
	if e == nil && (r.once || !r.state.Get(c).Idle) || r.due(c) {
		e = r.choose(c, e)
	} else if e == nil {
		e = r.fallback
	}
	for failures := 1; e != nil; failures++ {
		if status := c.Run(e.node); status != brain.Failure || e == r.fallback {
			return r.result(status)
		}
		r.fail(c, e)
		e = r.successor(c, failures)
	}
	return r.result(brain.Failure)
}

// result returns the reasoner's status, given that of what it chose.
func (r *reasoner[A]) result(status brain.Status) brain.Status {
	if r.once {
		return status
	}
	return brain.Running
}

// due reports whether it is time for a decision, and tells observers if not.
func (r *reasoner[A]) due(c *brain.Context[A]) bool {
	if r.interval == 0 {
		return true
	}
	left := timeLeft(r.interval, c.Elapsed(r.state.Get(c).Decided))
	if left > 0 && c.Observed() {
		c.Report(0, brain.Record{Kind: brain.Noted, Label: "interval", Text: fmt.Sprintf("the next decision is in %v", left)})
	}
	return left == 0
}

// choose decides, aborts the current entry if that is to go, and returns the
// entry to run, or nil.
func (r *reasoner[A]) choose(c *brain.Context[A], current *entry[A]) *entry[A] {
	v := r.decide(c, r.ballot(c, current))
	next := v.winner
	if next == nil {
		next = r.fallback
	}
	changes := current != nil && !v.kept && (next != current || current != r.fallback)
	held := changes && (c.Held() || c.Hold(current.node))
	if c.Observed() {
		r.report(c, &v, current, held)
	}
	if held {
		return current
	}
	s := r.state.Get(c)
	s.Idle = v.winner == nil
	if c.Restart(&s.Decided); !v.kept {
		s.Changed = s.Decided
	}
	if changes {
		c.Abort(current.node)
	}
	return next
}

// fail makes an option that has just failed, or its target, sit out.
func (r *reasoner[A]) fail(c *brain.Context[A], e *entry[A]) {
	s := r.state.Get(c)
	if !s.Failures {
		r.forgive(c) // a load may have dropped the run that left marks
	}
	s.Failures, s.LastFailure = true, c.Now()
	if e.targets == nil || !e.targets.shun(c) {
		*e.failed.Get(c) = true
	}
}

// sheltered returns what is left of the least running time of the running option.
func (r *reasoner[A]) sheltered(c *brain.Context[A], running *entry[A]) time.Duration {
	return timeLeft(running.minRun, c.Elapsed(r.state.Get(c).Changed))
}

// sittingOut returns how much longer the options that have failed stay out.
func (r *reasoner[A]) sittingOut(c *brain.Context[A]) time.Duration {
	return timeLeft(r.retry, c.Now()-r.state.Get(c).LastFailure)
}

func (r *reasoner[A]) forgive(c *brain.Context[A]) {
	s := r.state.Get(c)
	s.Failures, s.LastFailure = false, 0
	for _, e := range r.options {
		if *e.failed.Get(c) = false; e.targets != nil {
			e.targets.forgive(c)
		}
	}
}

func (r *reasoner[A]) end(c *brain.Context[A], _ brain.Status) {
	if r.state.Get(c).Failures {
		r.forgive(c)
	}
}

// check refuses a state that the reasoner could not have been in. Whatever a
// patch can leave behind is mended by the next decision.
func (r *reasoner[A]) check(c *brain.Context[A]) error {
	past := func(t time.Duration) bool { return 0 <= t && t <= c.Now() }
	s := r.state.Get(c)
	switch {
	case !past(s.LastFailure):
		return fmt.Errorf("an option failed at %v, and the clock is at %v", s.LastFailure, c.Now())
	case c.Elapsed(s.Changed) < c.Elapsed(s.Decided):
		return errors.New("the choice changed after the last decision")
	}
	var running *entry[A]
	for _, e := range r.entries {
		if run.Of(c).Running(int32(e.node)) {
			if running != nil {
				return fmt.Errorf("both %q and %q are running, and only one can", running.name, e.name)
			}
			running = e
		}
		if e.cooldown > 0 && !past(e.rest.Get(c).Ended) {
			return fmt.Errorf("%q last ended at %v, and the clock is at %v", e.name, e.rest.Get(c).Ended, c.Now())
		}
		if e.targets != nil {
			if err := e.targets.check(c); err != nil {
				return err
			}
		}
	}
	if running != nil && running != r.fallback && s.Failures && *running.failed.Get(c) {
		return fmt.Errorf("%q is running while it sits out for having failed", running.name)
	}
	return nil
}
