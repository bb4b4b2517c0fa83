package load

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/registry"
)

// Task registers a [brain.Task]. The template's exported fields are its
// parameters, and their values in it are the defaults.
//
// A file gives a field a literal, or binds it to a variable or an expression,
// which is read into the field before each Start. A field that is a [brain.Key]
// takes a variable, and must be given one unless the template has a key there.
//
// A tag changes this: `load:"name"` renames a field, `load:"-"` hides it,
// `load:",required"` makes a file give it and `load:",optional"` lets a file
// leave a key out.
func Task[A, T any, P interface {
	*T
	Update(*brain.Context[A]) brain.Status
}](r *Registry[A], name string, template P) {
	e := registry.Entry{Role: catalogue.Action, Live: true, Behaviour: func(args registry.Arguments, _ []erased.Behaviour) erased.Behaviour {
		return registry.Bound(erased.BehaviourOf(brain.Task[A, T, P](name, args.Value.Interface().(P))), args)
	}}
	if template != nil {
		own := *template
		e.Template = reflect.ValueOf(&own)
	}
	r.core.Add(name, template == nil, e)
}

// DoWith is [Registry.Do] with parameters: the fields of defaults, as for a
// [Task]. Those that are bound are read at each call.
func DoWith[A, P any](r *Registry[A], name string, defaults P, do func(*brain.Context[A], P)) {
	r.core.AddWith(name, do == nil, &defaults, registry.Entry{Role: catalogue.Effect, Live: true, Effect: func(args registry.Arguments) func(*erased.Context) {
		get := registry.Getter[P](args)
		return func(c *erased.Context) { do(erased.TypedContext[A](c), get(c)) }
	}})
}

// IfWith registers a condition with parameters, as [DoWith] does an effect.
func IfWith[A, P any](r *Registry[A], name string, defaults P, holds func(*brain.Context[A], P) bool) {
	r.core.AddWith(name, holds == nil, &defaults, registry.Entry{Role: catalogue.Condition, Live: true, Holds: func(args registry.Arguments) func(*erased.Context) bool {
		get := registry.Getter[P](args)
		return func(c *erased.Context) bool { return holds(erased.TypedContext[A](c), get(c)) }
	}})
}

// BehaviourWith is [Registry.Behaviour] with parameters: the fields of defaults,
// as for a [Task]. Build is called while loading, so only a field that is a
// [brain.Key] can take a variable.
func BehaviourWith[A, P any](r *Registry[A], name string, defaults P, build func(P) brain.Behaviour[A]) {
	r.core.AddWith(name, build == nil, &defaults, registry.Entry{Role: catalogue.Action, Behaviour: func(args registry.Arguments, _ []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(build(registry.Fixed[P](args)))
	}})
}

// CompositeWith is [Registry.Composite] with parameters, as for [BehaviourWith].
func CompositeWith[A, P any](r *Registry[A], name string, defaults P, host func(P, ...brain.Behaviour[A]) brain.Behaviour[A]) {
	r.core.AddWith(name, host == nil, &defaults, registry.Entry{Role: catalogue.Composite, Behaviour: func(args registry.Arguments, children []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(host(registry.Fixed[P](args), erased.TypedBehaviours[A](children)...))
	}})
}

// DecoratorWith is [Registry.Decorator] with parameters, as for [BehaviourWith].
func DecoratorWith[A, P any](r *Registry[A], name string, defaults P, host func(P, brain.Behaviour[A]) brain.Behaviour[A]) {
	r.core.AddWith(name, host == nil, &defaults, registry.Entry{Role: catalogue.Decorator, Behaviour: func(args registry.Arguments, children []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(host(registry.Fixed[P](args), erased.TypedBehaviour[A](children[0])))
	}})
}
