package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/utility"
)

// Targets registers a list for a reasoner's option to be scored over, as by
// [utility.NewTargets]. The option's expressions can read the fields and
// methods of each target.
func Targets[A any, T comparable](r *Registry[A], name string, list func(A) []T) {
	addTargets(&r.core, name, list == nil, func(c *erased.Context) []T { return list(erased.TypedContext[A](c).Agent) })
}

// TargetsContext is [Targets] for a function of the Context.
func TargetsContext[A any, T comparable](r *Registry[A], name string, list func(*brain.Context[A]) []T) {
	addTargets(&r.core, name, list == nil, func(c *erased.Context) []T { return list(erased.TypedContext[A](c)) })
}

func addTargets[T comparable](r *registry, name string, missing bool, list targetsOf[T]) {
	r.add(name, missing, entry{role: roleTargets, target: ensureType[T](r).goType, targets: list})
}

// TargetInput registers a number that is read for each target.
func TargetInput[A any, T comparable](r *Registry[A], name string, input func(A, T) float64) {
	r.core.add(name, input == nil, entry{
		role: roleTargetInput, target: reflect.TypeFor[T](),
		value: formula.OfFloat(func(f formula.Frame) float64 { return input(agentOf[A](f), *(*T)(f.Target)) }),
	})
}

// TargetIf registers a test of each target.
func TargetIf[A any, T comparable](r *Registry[A], name string, holds func(A, T) bool) {
	r.core.add(name, holds == nil, entry{
		role: roleTargetCondition, target: reflect.TypeFor[T](),
		value: formula.OfBool(func(f formula.Frame) bool { return holds(agentOf[A](f), *(*T)(f.Target)) }),
	})
}

// targetList is a list of targets with their type erased. Its methods return a
// consideration and an option, but do not say so: a type that a Registry leads
// to is compiled again in the game's package, and these lead to all of utility.
type targetList interface {
	scoring(in access) any // a targetScoring
}

type targetScoring interface {
	consider(name string, input func(formula.Frame) float64) utility.Consideration[erased.Agent]
	option(key brain.Variable, filters []filter, name string, do erased.Behaviour, considerations []utility.Consideration[erased.Agent]) *utility.Option[erased.Agent]
}

type filter struct {
	name  string
	holds func(formula.Frame) bool
}

type targetsOf[T comparable] func(*erased.Context) []T

func (list targetsOf[T]) scoring(in access) any { return scoringOf[T]{list, in} }

type scoringOf[T comparable] struct {
	list targetsOf[T]
	in   access
}

func (s scoringOf[T]) consider(name string, input func(formula.Frame) float64) utility.Consideration[erased.Agent] {
	return utility.ConsiderTargetContext(name, ofTarget[T](s.in, input))
}

func (s scoringOf[T]) option(key brain.Variable, filters []filter, name string, do erased.Behaviour, considerations []utility.Consideration[erased.Agent]) *utility.Option[erased.Agent] {
	targets := utility.NewTargetsContext(keyOf[T](key), s.list)
	for _, f := range filters {
		targets = targets.WhereContext(f.name, ofTarget[T](s.in, f.holds))
	}
	return targets.Option(name, do, considerations...)
}

func ofTarget[T, R any](in access, get func(formula.Frame) R) func(*erased.Context, T) R {
	spares := new(spares[T])
	return func(c *erased.Context, target T) R {
		f, p := in.frame(c), spares.lend(target)
		f.Target = unsafe.Pointer(p)
		result := get(f)
		spares.reclaim(p)
		return result
	}
}

// listedBy returns the targets that a variable lists, or nil if they are not of
// a type that stands in for the game's.
func listedBy(list brain.Variable) targetList {
	switch key := list.(type) {
	case brain.Key[[]string]:
		return targetsIn(key)
	case brain.Key[[]int]:
		return targetsIn(key)
	case brain.Key[[]float64]:
		return targetsIn(key)
	case brain.Key[[]bool]:
		return targetsIn(key)
	}
	return nil
}

func targetsIn[T comparable](key brain.Key[[]T]) targetsOf[T] {
	return func(c *erased.Context) []T { return key.Get(c) }
}
