package utility

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

const defaultRetry = 3 * time.Second

// ReasonerBehaviour is what [Reasoner] returns: a behaviour with settings to
// change. Its methods change it and return it.
type ReasonerBehaviour[A any] struct {
	options     []*Option[A]
	fallback    brain.Behaviour[A]
	hasFallback bool
	settings    settings
}

type settings struct {
	margin, relativeMargin, nearBest float64
	minRun, interval                 time.Duration
	retrying
	finishes, marginLasts bool
}

// retrying says how long what has failed sits out.
type retrying struct {
	retry, most time.Duration // most is zero unless it backs off
	backsOff    bool
}

func (r retrying) check(b *erased.Builder) {
	switch {
	case !r.backsOff:
		checkTime(b, "time before a retry", r.retry)
	case r.retry <= 0 || r.most < r.retry:
		b.Errorf("the back-off is %v to %v; give more than zero, and the lesser first", r.retry, r.most)
	case run.LacksUnit(r.retry):
		b.Warnf("its back off of %v %s", r.retry, run.UnitRemedy)
	}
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
// After sixteen failures in one frame, a reasoner scores the rest once and chooses
// among those scores, testing and scoring each option again just before it starts.
func Reasoner[A any](options ...*Option[A]) *ReasonerBehaviour[A] {
	return &ReasonerBehaviour[A]{options: slices.Clone(options), settings: settings{nearBest: 1, retrying: retrying{retry: defaultRetry}}}
}

// Finishes makes the reasoner end its run. It succeeds when an option does. When
// every option is out it fails, or if it has a fallback, finishes as that does.
func (r *ReasonerBehaviour[A]) Finishes() *ReasonerBehaviour[A] {
	r.settings.finishes = true
	return r
}

// Fallback gives a behaviour to run while every option is out. It is aborted
// when one is back. It starts again on the frame after it finishes, except under
// Finishes, where its result is the reasoner's.
func (r *ReasonerBehaviour[A]) Fallback(behaviour brain.Behaviour[A]) *ReasonerBehaviour[A] {
	r.fallback, r.hasFallback = behaviour, true
	return r
}

// NearBest makes the reasoner draw lots among the options of the highest rank
// that score at least share times the best, with chances in proportion to their
// scores. At 0 all of them are in the draw; at 1, the default, there is none.
// The running option is kept for as long as it would be in the draw.
func (r *ReasonerBehaviour[A]) NearBest(share float64) *ReasonerBehaviour[A] {
	r.settings.nearBest = share
	return r
}

// Margin is added to the score of the running option, unless that is out, so
// that two close scores do not make the agent dither.
func (r *ReasonerBehaviour[A]) Margin(margin float64) *ReasonerBehaviour[A] {
	r.settings.margin = margin
	return r
}

// RelativeMargin raises the score of the running option by a share of itself,
// before any Margin is added. At 0.1, a rival or another target must score
// more than 110% of it.
func (r *ReasonerBehaviour[A]) RelativeMargin(share float64) *ReasonerBehaviour[A] {
	r.settings.relativeMargin = share
	return r
}

// MarginLasts lets an option and its target keep the margins once their run has
// ended, until a decision picks something else or they fail. So a meal of many bites
// is not given up at the first rival. It outlives the reasoner's run.
func (r *ReasonerBehaviour[A]) MarginLasts() *ReasonerBehaviour[A] {
	r.settings.marginLasts = true
	return r
}

// MinRun keeps a better score from replacing an option until it has run for d.
// A veto or a higher rank still does; to hold those too, use [brain.Commit]. The
// time stands still during a suspension.
func (r *ReasonerBehaviour[A]) MinRun(d time.Duration) *ReasonerBehaviour[A] {
	r.settings.minRun = d
	return r
}

// Interval makes the reasoner wait for d after each decision before the next,
// reading nothing meanwhile, not even conditions. It still decides at once when
// it starts or an option ends. The time stands still during a suspension.
func (r *ReasonerBehaviour[A]) Interval(d time.Duration) *ReasonerBehaviour[A] {
	r.settings.interval = d
	return r
}

// RetryAfter says how long an option sits out after it has failed: for d on the
// agent's clock, or until the reasoner's run ends. The default is three seconds.
// At zero it is back next frame. Once back it competes as any other does, and so
// may abort what ran in its place, except under Finishes, where it waits for that.
//
// Where frames are so long that it is back before what ran in its place has had
// another update, each retry waits one update more than the last, up to 32.
func (r *ReasonerBehaviour[A]) RetryAfter(d time.Duration) *ReasonerBehaviour[A] {
	r.settings.retrying = retrying{retry: d}
	return r
}

// BackOff takes the place of RetryAfter. An option that fails sits out for first,
// and for twice as long after each further failure, up to most. Only a success
// starts the count again. Each target has a count of its own. The count and the
// wait outlive the reasoner's run.
func (r *ReasonerBehaviour[A]) BackOff(first, most time.Duration) *ReasonerBehaviour[A] {
	r.settings.retrying = retrying{first, most, true}
	return r
}

// Build compiles the reasoner, with a child for each option and the fallback.
func (r *ReasonerBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return erased.TypedNode[A](buildReasoner(erased.BuilderOf(b), r.untyped()))
}

func buildReasoner(b *erased.Builder, r *reasoning) erased.Node {
	return build(b, r, new(reasoner), nil)
}

func (r *ReasonerBehaviour[A]) untyped() *reasoning {
	options := make([]*option, len(r.options))
	for i, o := range r.options {
		if o != nil {
			def := o.def
			def.source, options[i] = run.SourceOf(o.origin), &def
		}
	}
	return &reasoning{options, erased.BehaviourOf(r.fallback), r.hasFallback, r.settings}
}

func (s *settings) check(b *erased.Builder, options int) {
	if options == 0 {
		b.Errorf("the reasoner has no options; give it at least one")
	}
	if !usable(s.margin) {
		b.Errorf("the margin is %v; use a finite number, zero or more", s.margin)
	}
	if !usable(s.relativeMargin) {
		b.Errorf("the relative margin is %v; use a finite number, zero or more, as in 0.1 for a tenth", s.relativeMargin)
	}
	if !fraction(s.nearBest) {
		b.Errorf("the near-best share is %v; use 0 to 1, as in 0.9 for within a tenth of the best", s.nearBest)
	}
	checkTime(b, "least running time", s.minRun)
	checkTime(b, "interval", s.interval)
	s.retrying.check(b)
}
