package goap

import (
	"errors"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/target"
)

// A Domain describes the facts that an agent plans about and the actions that
// change them. The zero Domain is empty and ready for use. Mistakes in it are
// reported when it is compiled, by [brain.Compile] or [NewSolver]; changing it
// after that does not change what was compiled.
//
// A fact either has a sensor, and then is whatever the sensor says, or is kept
// by the planner: it starts each run as false, 0, the first value or what
// [Domain.Assume] says, and takes the effects of each action that succeeds.
type Domain[A any] struct {
	_   [0]*A // forbids a conversion to another agent's
	def model.Domain
}

// NewDomain returns an empty Domain.
func NewDomain[A any]() *Domain[A] { return &Domain[A]{} }

// Bool adds a fact that is true or false.
func (d *Domain[A]) Bool(name string) *Bool[A] {
	b := &Bool[A]{}
	d.def.Declare(&b.sensor, model.Fact{Name: name, Kind: model.BoolKind})
	return b
}

// Int adds a fact that is a whole number.
func (d *Domain[A]) Int(name string) *Int[A] {
	n := &Int[A]{}
	d.def.Declare(&n.sensor, model.Fact{Name: name, Kind: model.IntKind})
	return n
}

// Enum adds a fact that has one of the values.
func (d *Domain[A]) Enum(name string, values ...string) *Enum[A] {
	e := &Enum[A]{}
	d.def.Declare(&e.sensor, model.Fact{Name: name, Kind: model.EnumKind, Values: slices.Clone(values)})
	return e
}

// Assume gives facts that have no sensor their first values. One that is kept for each
// target has that value for all of them.
func (d *Domain[A]) Assume(effects ...Effect) *Domain[A] {
	d.def.Assumed = appendEffects(d.def.Assumed, effects)
	return d
}

// Action adds an action that costs 1, and so far needs and gives nothing.
// Of two that differ only in name, plans use the one added first.
func (d *Domain[A]) Action(name string) *Action[A] { return newAction[A](&d.def, name) }

func newAction[A any](d *model.Domain, name string) *Action[A] {
	a := &Action[A]{def: model.Action{Name: name, Cost: 1, Avoid: model.DefaultAvoid}}
	a.hook, a.def.Origin, d.Actions = target.HookOf(&a.def.Target), &a.origin, append(d.Actions, &a.def)
	return a
}

// An Action describes one step that a plan may take. [Domain.Action] makes one.
type Action[A any] struct {
	origin
	hook
	_   [0]*A // forbids a conversion to another agent's
	def model.Action
}

// Needs adds preconditions. All must hold, even two on one fact.
func (a *Action[A]) Needs(conditions ...Condition) *Action[A] {
	a.def.Needs = appendConditions(a.def.Needs, conditions)
	return a
}

// Gives adds effects, at most one on each fact.
func (a *Action[A]) Gives(effects ...Effect) *Action[A] {
	a.def.Gives = appendEffects(a.def.Gives, effects)
	return a
}

// Cost gives the action a fixed cost, which is finite and at least zero. An action has one
// cost: that of the last call of Cost, CostFrom, CostFromContext or CostBy.
func (a *Action[A]) Cost(cost float64) *Action[A] {
	a.def.Cost, a.def.Computed, a.def.Pricing = cost, model.Source[float64]{}, nil
	return a
}

// CostFrom makes cost the source of the action's cost. It is read when a search
// begins, if the action can matter to the goal. A Planner also reads it between
// the steps of a plan that has the action, and each frame while such a goal has
// no plan. Positive infinity means that the action is unusable for now; a
// negative cost or NaN is an [ErrCost].
func (a *Action[A]) CostFrom(cost func(A) float64) *Action[A] {
	a.def.Cost, a.def.Computed, a.def.Pricing = 1, model.FromAgent(cost), nil
	return a
}

// CostFromContext is CostFrom for a function of the Context, which a Solver lacks.
func (a *Action[A]) CostFromContext(cost func(*brain.Context[A]) float64) *Action[A] {
	a.def.Cost, a.def.Computed, a.def.Pricing = 1, model.FromContext(cost), nil
	return a
}

// CostBy gives the action a cost that reads targets. The zero Cost is nothing.
func (a *Action[A]) CostBy(cost Cost[A]) *Action[A] {
	a.def.Cost, a.def.Computed, a.def.Pricing = 0, model.Source[float64]{}, cost.def
	return a
}

// If makes the action usable only while cond holds. It is for what plans cannot
// change, such as whether there is a path; a plan that still needs the action is
// given up when cond stops holding. All of several conditions must hold.
func (a *Action[A]) If(cond brain.Condition[A]) *Action[A] {
	a.def.Usable = append(a.def.Usable, erased.ConditionOf(cond))
	return a
}

// RetryAfter is how long a Planner leaves the action out of its plans once it has
// failed. The default is a second. Like a cooldown, the time passes during a
// suspension and between the Planner's runs. Unless it is zero, the goal that was
// being pursued also tries all its other ways before it comes back to the action.
func (a *Action[A]) RetryAfter(d time.Duration) *Action[A] {
	a.def.Avoid, a.def.BackOff = d, model.BackOff{}
	return a
}

// BackOff takes the place of RetryAfter with a time that grows: first, and then twice as
// long after each failure in a row, up to most. A success starts the count again. An action
// of [Targets] has a count for each. Of BackOff and RetryAfter, the last call counts.
func (a *Action[A]) BackOff(first, most time.Duration) *Action[A] {
	a.def.BackOff = model.BackOff{First: first, Most: most, Given: true}
	return a
}

// Runs gives the behaviour that carries the action out. A [Planner] needs one
// for each action, and a [Solver] ignores it.
func (a *Action[A]) Runs(behaviour brain.Behaviour[A]) *Action[A] {
	a.def.Behaviour = erased.BehaviourOf(behaviour)
	return a
}

func compile[A any](d *Domain[A], goals []*Goal[A]) (*model.Model, []model.Mistake) {
	if d == nil {
		return nil, []model.Mistake{{Err: errors.New("the domain is nil; make one with NewDomain")}}
	}
	defs := make([]*model.Goal, len(goals))
	for i, g := range goals {
		if g != nil {
			defs[i] = &g.def
		}
	}
	return d.def.Compile(defs)
}
