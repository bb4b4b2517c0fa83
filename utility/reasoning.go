package utility

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

const defaultRetry = 3 * time.Second

// ReasonerBehaviour is what [Reasoner] returns: a behaviour with settings to
// change. Its methods change it and return it.
type ReasonerBehaviour[A any] struct {
	options     []*Option[A]
	fallback    brain.Behaviour[A]
	hasFallback bool
	settings
}

type settings struct {
	margin, nearBest        float64
	minRun, interval, retry time.Duration
	once                    bool
}

// Reasoner runs the best of the options, and goes on choosing until it is
// aborted. Of those that are not out, the best is the one of the highest rank,
// then of the highest score, then the first declared.
//
// It decides each frame, before it updates the chosen option. When the choice
// changes, the old option is aborted and the new one starts in that same frame,
// unless the old one has a commit window open; then it goes on, and the reasoner
// decides afresh next frame.
//
// When the chosen option succeeds, the next frame decides again, and may start
// the same one. When it fails, it sits out, and the next best starts in that
// same frame. While all are out, the reasoner runs its fallback, or else idles.
//
// After sixteen failures in one frame, a reasoner of more than sixteen options
// that draws no lots scores the rest once and tries them in that order, testing
// and scoring each again just before it starts.
func Reasoner[A any](options ...*Option[A]) *ReasonerBehaviour[A] {
	return &ReasonerBehaviour[A]{options: slices.Clone(options), settings: settings{nearBest: 1, retry: defaultRetry}}
}

// Once makes the reasoner finish. It succeeds when an option does. When every
// option is out it fails, or if it has a fallback, finishes as that does.
func (r *ReasonerBehaviour[A]) Once() *ReasonerBehaviour[A] {
	r.once = true
	return r
}

// Fallback gives a behaviour to run while every option is out. It is aborted
// when one is back. It starts again on the frame after it finishes, except under
// Once, where its result is the reasoner's.
func (r *ReasonerBehaviour[A]) Fallback(behaviour brain.Behaviour[A]) *ReasonerBehaviour[A] {
	r.fallback, r.hasFallback = behaviour, true
	return r
}

// NearBest makes the reasoner draw lots among the options of the highest rank
// that score at least share times the best, with chances in proportion to their
// scores. At 0 all of them are in the draw; at 1, the default, there is none.
// The running option is kept for as long as it would be in the draw.
func (r *ReasonerBehaviour[A]) NearBest(share float64) *ReasonerBehaviour[A] {
	r.nearBest = share
	return r
}

// Margin is added to the score of the running option, unless that is out, so
// that two close scores do not make the agent dither.
func (r *ReasonerBehaviour[A]) Margin(margin float64) *ReasonerBehaviour[A] {
	r.margin = margin
	return r
}

// MinRun keeps a better score from replacing an option until it has run for d.
// A veto or a higher rank still does; to hold those too, use [brain.Commit]. The
// time stands still during a suspension.
func (r *ReasonerBehaviour[A]) MinRun(d time.Duration) *ReasonerBehaviour[A] {
	r.minRun = d
	return r
}

// Interval makes the reasoner wait for d after each decision before the next,
// reading nothing meanwhile, not even conditions. It still decides at once when
// it starts or an option ends. The time stands still during a suspension.
func (r *ReasonerBehaviour[A]) Interval(d time.Duration) *ReasonerBehaviour[A] {
	r.interval = d
	return r
}

// RetryAfter says how long options that have failed sit out: until d has passed
// on the agent's clock with no further failure, or until the reasoner's run
// ends. The default is three seconds. At zero they are back next frame.
func (r *ReasonerBehaviour[A]) RetryAfter(d time.Duration) *ReasonerBehaviour[A] {
	r.retry = d
	return r
}

// Build compiles the reasoner, with a child for each option and the fallback.
func (r *ReasonerBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return r.build(b, new(reasoner[A]))
}

func (r *ReasonerBehaviour[A]) build(b *brain.Builder[A], into *reasoner[A]) brain.Node[A] {
	r.check(b)
	into.settings = r.settings
	finishes := true
	add := func(e *entry[A], build buildFunc[A]) {
		e.node = b.Add(build)
		into.entries = append(into.entries, e)
		finishes = finishes && e.finishes
	}
	for i, o := range r.options {
		if o == nil {
			b.Errorf("option %d is nil; make it with NewOption, or remove it", i+1)
			continue
		}
		e := &entry[A]{index: i}
		add(e, func(b *brain.Builder[A]) brain.Node[A] { return e.build(b, o, into) })
	}
	into.options = into.entries
	if r.hasFallback && into.standIn == nil {
		e := &entry[A]{index: -1, name: "fallback"}
		add(e, func(b *brain.Builder[A]) brain.Node[A] { return e.host(b, r.fallback) })
		into.fallback = e
	}
	into.arrange(b)
	into.lint(b)

	n := brain.Node[A]{Kind: "reasoner", Params: r.params(), Update: into.update, End: into.end, Check: into.check}
	run.Claim(run.DraftOf(b), n.Update, run.Claims{NeverSucceeds: !r.once, NeverFails: !r.once, Finishes: r.once && finishes})
	return n
}

func (r *ReasonerBehaviour[A]) check(b *brain.Builder[A]) {
	if len(r.options) == 0 {
		b.Errorf("the reasoner has no options; give it at least one")
	}
	if !usable(r.margin) {
		b.Errorf("the margin is %v; use a finite number, zero or more", r.margin)
	}
	if !fraction(r.nearBest) {
		b.Errorf("the near-best share is %v; use 0 to 1, as in 0.9 for within a tenth of the best", r.nearBest)
	}
	checkTime(b, "least running time", r.minRun)
	checkTime(b, "interval", r.interval)
	checkTime(b, "time before a retry", r.retry)
}
