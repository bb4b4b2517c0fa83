package load

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
)

// Targets registers a list for a reasoner's option to be scored over, as by
// [utility.NewTargets]. The option's expressions can read the fields and
// methods of each target.
func Targets[A any, T comparable](r *Registry[A], name string, list func(A) []T) {
	registry.AddTargets(&r.core, name, list == nil, func(c *erased.Context) []T { return list(erased.TypedContext[A](c).Agent) })
}

// TargetsContext is [Targets] for a function of the Context.
func TargetsContext[A any, T comparable](r *Registry[A], name string, list func(*brain.Context[A]) []T) {
	registry.AddTargets(&r.core, name, list == nil, func(c *erased.Context) []T { return list(erased.TypedContext[A](c)) })
}

// TargetInput registers a number that is read for each target.
func TargetInput[A any, T comparable](r *Registry[A], name string, input func(A, T) float64) {
	r.core.Add(name, input == nil, registry.Entry{
		Role: catalogue.TargetInput, Target: reflect.TypeFor[T](),
		Value: formula.OfFloat(func(f formula.Frame) float64 {
			return input(erased.TypedContext[A](f.Context).Agent, registry.TargetOf[T](f))
		}),
	})
}

// TargetIf registers a test of each target.
func TargetIf[A any, T comparable](r *Registry[A], name string, holds func(A, T) bool) {
	r.core.Add(name, holds == nil, registry.Entry{
		Role: catalogue.TargetCondition, Target: reflect.TypeFor[T](),
		Value: formula.OfBool(func(f formula.Frame) bool {
			return holds(erased.TypedContext[A](f.Context).Agent, registry.TargetOf[T](f))
		}),
	})
}
