package utility

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/callback"
)

// A Consideration is one reason for or against an option: a named input, its
// range, a curve and a weight. At first the range is 0 to 1, the curve changes
// nothing and the weight is 1.
//
// It is a value, and its methods return a changed copy, so that one input can
// serve with several curves.
//
// An input must change nothing. A decision skips those that cannot affect it,
// and reads them all again for an observer, but none is read while one of its
// option's conditions fails. One that is NaN puts its option out, with an
// [ErrScore].
type Consideration[A any] struct {
	_   [0]*A // forbids a conversion to another agent's
	def consideration
}

type consideration struct {
	name      string
	input     callback.Source[float64]
	direct    callback.Direct
	ofTarget  any                                                 // in place of input, a callback.TargetSource[T, float64]
	amount    func(*erased.Builder) func(*erased.Context) float64 // in place of input, what compiles it
	low, high float64
	ranged    bool // low and high were given
	curve     Curve
	weight    weight
}

// A weight is a fixed number, times a callback's if there is one.
type weight struct {
	fixed float64
	from  callback.Source[float64]
}

func consider(name string, input callback.Source[float64], direct callback.Direct, ofTarget any) consideration {
	return consideration{name: name, input: input, direct: direct, ofTarget: ofTarget, high: 1, weight: weight{fixed: 1}}
}

// Consider makes a consideration from a function of the agent, such as a method:
//
//	utility.Consider("distance", (*Guard).Distance).Range(0, 500)
func Consider[A any](name string, input func(A) float64) Consideration[A] {
	return Consideration[A]{def: consider(name, callback.OfAgent(input), callback.Direct{Read: erased.OfAgent(input), Identity: run.Erase(input)}, nil)}
}

// ConsiderContext makes a consideration that can also read the clock and the
// blackboard. It may draw on [brain.Context.Rand], for a whim: it gets numbers
// of its own, new each frame, and the brain's generator does not move.
func ConsiderContext[A any](name string, input func(*brain.Context[A]) float64) Consideration[A] {
	return Consideration[A]{def: consider(name, callback.OfContext(input), callback.Direct{}, nil)}
}

// ConsiderAmount makes a consideration from an amount, and names it after that.
// A duration is in seconds, and so is its range.
func ConsiderAmount[A any, T ~int | ~int64](amount brain.Amount[A, T]) Consideration[A] {
	return Consideration[A]{def: considerAmount(erased.AmountOf(amount))}
}

func considerAmount[T ~int | ~int64](amount brain.Amount[erased.Agent, T]) consideration {
	k, unit := consideration{name: amount.String(), high: 1, weight: weight{fixed: 1}}, 1.0
	if _, ok := any(T(0)).(time.Duration); ok {
		unit = float64(time.Second)
	}
	k.amount = func(b *erased.Builder) func(*erased.Context) float64 {
		read := amount.Reader(b)
		return func(c *erased.Context) float64 { return float64(read(c)) / unit }
	}
	return k
}

// ConsiderTarget makes a consideration that is read for each target of an option
// made by [Targets.Option].
func ConsiderTarget[A any, T comparable](name string, input func(A, T) float64) Consideration[A] {
	return Consideration[A]{def: consider(name, callback.Source[float64]{}, callback.Direct{}, callback.OfTarget(input))}
}

// ConsiderTargetContext is ConsiderTarget for a function of the Context.
func ConsiderTargetContext[A any, T comparable](name string, input func(*brain.Context[A], T) float64) Consideration[A] {
	return Consideration[A]{def: consider(name, callback.Source[float64]{}, callback.Direct{}, callback.OfTargetContext(input))}
}

// Range gives the inputs that the curve sees as 0 and as 1. Those beyond are
// clamped. From may be the greater: Range(500, 0) makes a distance a nearness.
//
// If it is left out, and an input is below -0.5 or above 1.5, [Score.Why] and an
// observer's records say so.
func (k Consideration[A]) Range(from, to float64) Consideration[A] {
	k.def.low, k.def.high, k.def.ranged = from, to, true
	return k
}

// Curve gives the curve that turns the input into an output.
func (k Consideration[A]) Curve(c Curve) Consideration[A] {
	k.def.curve = c
	return k
}

// Weight multiplies the output by a number that is zero or more. In a [Product]
// that scales the whole score; to make a consideration matter less there, use
// [Curve.Between].
func (k Consideration[A]) Weight(w float64) Consideration[A] {
	k.def.weight.fixed = w
	return k
}

// WeightFrom also multiplies the output by a number from the agent, as
// [Option.WeightFrom] does the score.
func (k Consideration[A]) WeightFrom(w func(A) float64) Consideration[A] {
	k.def.weight.from = callback.OfAgent(w)
	return k
}

// WeightFromContext is WeightFrom for a function of the Context.
func (k Consideration[A]) WeightFromContext(w func(*brain.Context[A]) float64) Consideration[A] {
	k.def.weight.from = callback.OfContext(w)
	return k
}

// check reports the consideration's mistakes.
func (k *consideration) check(b *erased.Builder) {
	if k.name == "" {
		if k.amount == nil { // or else the amount reports it
			b.Errorf("a consideration has no name; make it with Consider, and give one")
		}
		return
	}
	what := "the consideration " + quote(k.name)
	if k.input.Missing() {
		b.Errorf("%s has no input; give a function", what)
	}
	if span := k.high - k.low; !finite(span) || !finite(buckets/span) {
		b.Errorf("%s has the range %v to %v; give two finite numbers that differ", what, k.low, k.high)
	}
	if k.curve.mistake != "" {
		b.Errorf("%s has the curve %v; %s", what, k.curve, k.curve.mistake)
	}
	k.weight.check(b, what)
}

func (w *weight) check(b *erased.Builder, of string) {
	if !usable(w.fixed) {
		b.Errorf("%s has the weight %v; use a finite number, zero or more", of, w.fixed)
	}
	if w.from.Missing() {
		b.Errorf("%s takes its weight from a nil function; give one", of)
	}
}

func usable(x float64) bool { return x >= 0 && finite(x) }
