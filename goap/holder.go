package goap

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/internal/value"
)

// A Term stands for a target at some point of a plan. A [Holder] or a [Relation] is the
// one that it holds, [Targets] are the action's own, and nil is none.
type Term[T comparable] interface{ term(T) model.Term }

func termOf[T comparable](t Term[T]) model.Term {
	if t == nil {
		return model.Term{}
	}
	return t.term(*new(T))
}

// A holding is what a Holder and a Relation share.
type holding[T comparable] struct {
	hook
	sensor model.Sensor
}

func (h *holding[T]) term(T) model.Term { return model.Term{Fact: h.sensor.Fact} }

// Is is the condition that the fact and t hold the same target, or with nil that the fact holds none.
func (h *holding[T]) Is(t Term[T]) Condition { return Condition{h.sensor.Same(termOf(t), false)} }

// IsNot is the opposite of Is.
func (h *holding[T]) IsNot(t Term[T]) Condition { return Condition{h.sensor.Same(termOf(t), true)} }

// Set is the effect of making the fact hold t. If that is another fact, the action needs it to hold a target.
func (h *holding[T]) Set(t Term[T]) Effect {
	return Effect{model.Effect{Fact: h.sensor.Fact, From: termOf(t)}}
}

// A Holder is a fact that holds one target, or none: where the agent is, or what is in
// its hand. With no sensor it starts as none. [Targets.Holder] makes one.
type Holder[A any, T comparable] struct {
	_ [0]*A // forbids a conversion to another agent's
	holding[T]
}

// Sense makes read the source of the fact's value. What is not listed counts as none.
func (h *Holder[A, T]) Sense(read func(A) T) *Holder[A, T] {
	h.sensor.Target = picker(agentOf[A], read, false)
	return h
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (h *Holder[A, T]) SenseContext(read func(*brain.Context[A]) T) *Holder[A, T] {
	h.sensor.Target = picker(contextOf[A], read, true)
	return h
}

func picker[S, T any](subject func(*run.State) S, read func(S) T, context bool) target.Callback {
	c := target.Callback{Given: true, Context: context}
	if read != nil {
		c.Pick = func(s *run.State, _, into value.Ref) { *value.Pointer[T](into) = read(subject(s)) }
	}
	return c
}

// A Relation is a [Holder] of a T for each of some other targets: where each item lies.
type Relation[A any, Of, T comparable] struct {
	_ [0]*A // forbids a conversion to another agent's
	_ [0]*Of
	holding[T]
}

// NewRelation adds a fact that, for each of some targets, holds one of others or none.
func NewRelation[A any, Of, T comparable](name string, each Targets[A, Of], holds Targets[A, T]) *Relation[A, Of, T] {
	r := &Relation[A, Of, T]{}
	r.hook = each.def.declare(&r.sensor, model.Fact{Name: name, Kind: model.TargetKind, Each: each.def.list, Holds: holds.def.list})
	r.sensor.Filtered = r.sensor.Filtered || holds.def.filters != nil
	return r
}

// Sense makes read the source of the fact's values. What is not listed counts as none.
func (r *Relation[A, Of, T]) Sense(read func(A, Of) T) *Relation[A, Of, T] {
	r.sensor.Target = relater(agentOf[A], read, false)
	return r
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (r *Relation[A, Of, T]) SenseContext(read func(*brain.Context[A], Of) T) *Relation[A, Of, T] {
	r.sensor.Target = relater(contextOf[A], read, true)
	return r
}

func relater[S, Of, T any](subject func(*run.State) S, read func(S, Of) T, context bool) target.Callback {
	c := target.Callback{Given: true, Context: context}
	if read != nil {
		c.Pick = func(s *run.State, of, into value.Ref) {
			*value.Pointer[T](into) = read(subject(s), *value.Pointer[Of](of))
		}
	}
	return c
}

// A Cost is one that reads targets, as they will be when the plan comes to the action. Give
// it to [Action.CostBy].
//
// It is read as [Action.CostFrom] is, but for every target, or pair, that a plan might give
// it. Where a Holder holds none, it is given what the sensor gave, so that travel can be
// counted from between places, or else the zero target. Where a Relation does, the action is unusable.
type Cost[A any] struct {
	_ [0]*A // forbids a conversion to another agent's
	hook
	def *model.Pricing
}

func newCost[A any](def model.Pricing) Cost[A] {
	def.Given = true
	return Cost[A]{hook: target.HookOf(&def.Callback), def: &def}
}

// CostOf returns a cost that reads one target.
func CostOf[A any, T comparable](t Term[T], cost func(A, T) float64) Cost[A] {
	return newCost[A](model.PricingOf(termOf(t), ofTarget(agentOf[A], cost), false))
}

// CostOfContext is CostOf for a function of the Context, which a Solver lacks.
func CostOfContext[A any, T comparable](t Term[T], cost func(*brain.Context[A], T) float64) Cost[A] {
	return newCost[A](model.PricingOf(termOf(t), ofTarget(contextOf[A], cost), true))
}

// CostBetween returns a cost that reads two targets, such as where the plan has got to and where the action goes.
func CostBetween[A any, F, T comparable](from Term[F], to Term[T], cost func(A, F, T) float64) Cost[A] {
	return newCost[A](pairPricing(from, to, agentOf[A], cost, false))
}

// CostBetweenContext is CostBetween for a function of the Context, which a Solver lacks.
func CostBetweenContext[A any, F, T comparable](from Term[F], to Term[T], cost func(*brain.Context[A], F, T) float64) Cost[A] {
	return newCost[A](pairPricing(from, to, contextOf[A], cost, true))
}

func pairPricing[S any, F, T comparable](from Term[F], to Term[T], subject func(*run.State) S, cost func(S, F, T) float64, context bool) model.Pricing {
	p := model.Pricing{From: termOf(from), To: termOf(to), Pair: true, Callback: target.Callback{Context: context}}
	if cost != nil {
		p.Cost = func(s *run.State, from, to value.Ref) float64 {
			return cost(subject(s), *value.Pointer[F](from), *value.Pointer[T](to))
		}
	}
	return p
}
