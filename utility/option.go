package utility

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/callback"
)

// origin is embedded under this name so that it is not exported.
type origin = run.Origin

// An Option describes one thing that a [Reasoner] can choose, and how to score
// it. Its methods change it and return it. An option that scores zero is out.
type Option[A any] struct {
	origin
	_   [0]*A // forbids a conversion to another agent's
	def option
}

// An option is the part of an Option that does not depend on the agent's type.
type option struct {
	name, source   string
	behaviour      erased.Behaviour
	conditions     []erased.Condition
	considerations []consideration
	combiner       Combiner
	weight         weight
	rank           int
	rankFrom       callback.Source[int]
	cooldown       time.Duration
	cooldownFrom   *erased.Duration
	minRun         *time.Duration // nil for the reasoner's
	retrying       *retrying      // likewise
	// targets, if the option has any, compiles them for its considerations.
	targets func(*erased.Builder, *entry, []consideration) targetSet
}

// NewOption returns an option that runs behaviour while it is chosen. It can have
// 32 considerations. They are read in order, so put the dear ones last.
func NewOption[A any](name string, behaviour brain.Behaviour[A], considerations ...Consideration[A]) *Option[A] {
	o := &Option[A]{def: option{name: name, behaviour: erased.BehaviourOf(behaviour), weight: weight{fixed: 1}}}
	for i := range considerations {
		o.def.considerations = append(o.def.considerations, considerations[i].def)
	}
	return o
}

// If vetoes the option while cond does not hold, even if it is running. Several
// conditions are tested in order until one fails, once in every decision, and
// before anything else of the option's is read.
func (o *Option[A]) If(cond brain.Condition[A]) *Option[A] {
	o.def.conditions = append(o.def.conditions, erased.ConditionOf(cond))
	return o
}

// Combine says how the considerations make a score. The default is [Product].
func (o *Option[A]) Combine(how Combiner) *Option[A] {
	o.def.combiner = how
	return o
}

// Weight multiplies the score by a number that is zero or more. The default is 1.
func (o *Option[A]) Weight(w float64) *Option[A] {
	o.def.weight.fixed = w
	return o
}

// WeightFrom also multiplies the score by a number from the agent, such as its
// courage, so that one definition serves many personalities. A number that is
// negative, infinite or NaN puts the option out, with an [ErrScore].
func (o *Option[A]) WeightFrom(w func(A) float64) *Option[A] {
	o.def.weight.from = callback.OfAgent(w)
	return o
}

// WeightFromContext is WeightFrom for a function of the Context.
func (o *Option[A]) WeightFromContext(w func(*brain.Context[A]) float64) *Option[A] {
	o.def.weight.from = callback.OfContext(w)
	return o
}

// Rank makes the option, unless it is out, beat all those of a lower rank,
// whatever their scores, the margin or the least running time. The default is 0.
func (o *Option[A]) Rank(rank int) *Option[A] {
	o.def.rank = rank
	return o
}

// RankFrom adds a number from the agent to the rank.
func (o *Option[A]) RankFrom(rank func(A) int) *Option[A] {
	o.def.rankFrom = callback.OfAgent(rank)
	return o
}

// RankFromContext is RankFrom for a function of the Context.
func (o *Option[A]) RankFromContext(rank func(*brain.Context[A]) int) *Option[A] {
	o.def.rankFrom = callback.OfContext(rank)
	return o
}

// Cooldown keeps the option out for d after each of its runs ends, in whatever
// way. It goes by the agent's clock, so it outlives the reasoner's run and goes
// on during a suspension. It does not prevent a change to a better target.
func (o *Option[A]) Cooldown(d time.Duration) *Option[A] {
	o.def.cooldown, o.def.cooldownFrom = d, nil
	return o
}

// CooldownFrom gives the option a [Option.Cooldown] whose length is read as each
// run starts, once any target is in its key. A negative one counts as zero.
func (o *Option[A]) CooldownFrom(d brain.Amount[A, time.Duration]) *Option[A] {
	amount := erased.AmountOf(d)
	o.def.cooldown, o.def.cooldownFrom = 0, &amount
	return o
}

// MinRun gives the option a least running time of its own, in place of that of
// [ReasonerBehaviour.MinRun].
func (o *Option[A]) MinRun(d time.Duration) *Option[A] {
	o.def.minRun = &d
	return o
}

// RetryAfter says how long the option sits out after a failure, in place of
// the reasoner's [ReasonerBehaviour.RetryAfter] or BackOff.
func (o *Option[A]) RetryAfter(d time.Duration) *Option[A] {
	o.def.retrying = &retrying{retry: d}
	return o
}

// BackOff is [ReasonerBehaviour.BackOff] for this option alone.
func (o *Option[A]) BackOff(first, most time.Duration) *Option[A] {
	o.def.retrying = &retrying{first, most, true}
	return o
}

// check reports the option's mistakes.
func (o *option) check(b *erased.Builder) {
	if o.name == "" {
		b.Errorf("the option has no name; give one")
	}
	if o.combiner > Maximum {
		b.Errorf("there is no %v; use Product, Sum, Minimum or Maximum", o.combiner)
	}
	if n := len(o.considerations); n > maxConsiderations {
		b.Errorf("the option has %d considerations, and the most is %d; merge some into one input", n, maxConsiderations)
	}
	if o.rankFrom.Missing() {
		b.Errorf("the option takes its rank from a nil function; give one")
	}
	o.weight.check(b, "the option")
	checkTime(b, "cooldown", o.cooldown)
	if o.retrying != nil {
		o.retrying.check(b)
	}
	if o.minRun != nil {
		checkTime(b, "least running time", *o.minRun)
	}
	for _, k := range o.considerations {
		k.check(b)
		if k.ofTarget != nil && o.targets == nil {
			b.Errorf("the consideration %q is of a target, and the option has none; make it with Targets.Option", k.name)
		}
	}
}

func checkTime(b *erased.Builder, what string, d time.Duration) {
	if d < 0 {
		b.Errorf("the %s is %v; use zero or more", what, d)
	}
}
