package bt

import (
	"math"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// RandomSequence is a [Sequence] that takes its children in a random order, which
// is new for each run. No child runs twice in one run.
func RandomSequence[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](shuffled{"random sequence", brain.Success, erased.BehavioursOf(children)})
}

// RandomSelector is a [Selector] that takes its children in a random order, which
// is new for each run. No child runs twice in one run.
func RandomSelector[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](shuffled{"random selector", brain.Failure, erased.BehavioursOf(children)})
}

// Weighted is a child of a [WeightedSelector]. Make one with [Weight].
type Weighted[A any] struct {
	weight float64
	child  brain.Behaviour[A]
}

// Weight gives a child its share of the draws. With a weight of zero it never runs.
func Weight[A any](weight float64, child brain.Behaviour[A]) Weighted[A] {
	return Weighted[A]{weight, child}
}

// WeightedSelector is a [RandomSelector] that draws each child, from those that
// it has not tried in this run, with a chance in proportion to its weight.
func WeightedSelector[A any](choices ...Weighted[A]) brain.Behaviour[A] {
	var s weightedSelector
	for _, choice := range choices {
		s.children, s.weights = append(s.children, erased.BehaviourOf(choice.child)), append(s.weights, choice.weight)
	}
	return erased.TypedBehaviour[A](s)
}

type weightedSelector struct {
	children []erased.Behaviour
	weights  []float64
}

func (s weightedSelector) Build(b *erased.Builder) erased.Node {
	weights := s.weights
	total, spelt := 0.0, make([]string, len(weights))
	for i, w := range weights {
		if !(w >= 0) || math.IsInf(w, 0) {
			b.Errorf("the weight of child %d is %v; give a finite number, zero or more", i+1, w)
			w = 1
		}
		total, spelt[i] = total+w, formatFloat(w)
	}
	if len(weights) > 0 && (total == 0 || math.IsInf(total, 0)) {
		b.Errorf("the weights add up to %v; make the sum finite and more than zero", total)
	}
	n := buildDraw(b, "weighted selector", brain.Failure, s.children, weights)
	n.Params = []brain.Param{{Name: "weights", Value: strings.Join(spelt, " ")}}
	return n
}

// Chance draws once in each run. With probability p, from 0 to 1, it runs child
// and gives its result. Otherwise it fails.
func Chance[A any](p float64, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](chance{p, erased.BehaviourOf(child)})
}

type chance struct {
	p     float64
	child erased.Behaviour
}

func (odds chance) Build(b *erased.Builder) erased.Node {
	if !(odds.p >= 0 && odds.p <= 1) {
		b.Errorf("the probability is %v; give 0 to 1, as in 0.25 for one time in four", odds.p)
	}
	body, why := b.Add(odds.child), "lost a draw with a chance of "+formatFloat(odds.p)
	return claim(b, passing(b, body, refusing(b, body)), erased.Node{
		Kind: "chance", Params: []brain.Param{{Name: "probability", Value: formatFloat(odds.p)}},
		IdleFor: erased.WhileChildRuns,
		Refuses: func(c *erased.Context) bool { return odds.p == 0 || c.Refuses(body) },
		Update: func(c *erased.Context) brain.Status {
			if entering(c, body) && !odds.wins(c) {
				decline(c, why)
				return brain.Failure
			}
			return c.Run(body)
		},
	})
}

func (odds chance) wins(c *erased.Context) bool {
	s := run.Of(c)
	if s.Guide() != nil && odds.p > 0 && odds.p < 1 {
		if outcome, ok := run.Choose(s, run.Draw{Of: run.DrawChance}); ok {
			return brain.Status(outcome) == brain.Success
		}
	}
	return (*brain.Rand)(&s.Rand).Float64() < odds.p
}

type shuffled struct {
	kind     string
	onward   brain.Status
	children []erased.Behaviour
}

func (s shuffled) Build(b *erased.Builder) erased.Node {
	return buildDraw(b, s.kind, s.onward, s.children, slices.Repeat([]float64{1}, len(s.children)))
}
