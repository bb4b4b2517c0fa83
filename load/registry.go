package load

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/formula"
)

// Registry holds what a game offers to its files, by name. What needs a type
// parameter of its own is registered by a function of this package, such as
// [Task], and the rest by a method.
//
// A mistake in registering is reported by each load. Once nothing more is being
// registered, any number of goroutines can load. The zero Registry is not
// usable; make one with [NewRegistry].
type Registry[A any] struct {
	_    [0]*A
	core registry
}

// NewRegistry returns a registry that has only the built-in types of variable.
func NewRegistry[A any]() *Registry[A] { return &Registry[A]{core: newRegistry(reflect.TypeFor[A]())} }

// Action registers a [brain.Action].
func (r *Registry[A]) Action(name string, update func(*brain.Context[A]) brain.Status) {
	r.core.add(name, update == nil, leaf(erased.BehaviourOf(brain.Action(name, update))))
}

// Do registers a [brain.Do], which can also be a state's hook or a transition's effect.
func (r *Registry[A]) Do(name string, do func(*brain.Context[A])) {
	r.core.add(name, do == nil, effectEntry(erased.CallbackOf(do)))
}

// Behaviour registers a behaviour built in Go, whose node takes the name.
func (r *Registry[A]) Behaviour(name string, behaviour brain.Behaviour[A]) {
	r.core.add(name, behaviour == nil, leaf(erased.BehaviourOf(behaviour)))
}

// If registers a [brain.If].
func (r *Registry[A]) If(name string, holds func(A) bool) {
	value := formula.OfBool(func(f formula.Frame) bool { return holds(agentOf[A](f)) })
	r.core.add(name, holds == nil, conditionEntry(erased.ConditionOf(brain.If(name, holds)), value))
}

// Condition registers any condition, under its own name. Unlike one from
// [Registry.If], it cannot be part of an expression that is not a condition.
func (r *Registry[A]) Condition(cond brain.Condition[A]) {
	r.core.add(cond.String(), false, conditionEntry(erased.ConditionOf(cond), formula.Value{}))
}

// Input registers a number for considerations, costs, scores and expressions.
func (r *Registry[A]) Input(name string, input func(A) float64) {
	r.core.add(name, input == nil, inputEntry(func(c *erased.Context) float64 { return input(erased.TypedContext[A](c).Agent) }))
}

// InputContext is [Registry.Input] for a function of the Context.
func (r *Registry[A]) InputContext(name string, input func(*brain.Context[A]) float64) {
	r.core.add(name, input == nil, inputEntry(run.As[func(*erased.Context) float64](run.Erase(input))))
}

// Composite registers a host of any number of children, whose node takes the name.
func (r *Registry[A]) Composite(name string, host func(children ...brain.Behaviour[A]) brain.Behaviour[A]) {
	r.core.add(name, host == nil, entry{role: roleComposite, behaviour: func(_ arguments, children []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(host(erased.TypedBehaviours[A](children)...))
	}})
}

// Decorator registers a host of one child, whose node takes the name.
func (r *Registry[A]) Decorator(name string, host func(child brain.Behaviour[A]) brain.Behaviour[A]) {
	r.core.add(name, host == nil, entry{role: roleDecorator, behaviour: func(_ arguments, children []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(host(erased.TypedBehaviour[A](children[0])))
	}})
}

// Describe gives a registered name a line of help, for the catalogue and for editors.
func (r *Registry[A]) Describe(name, help string) { r.core.describe(name, help) }
