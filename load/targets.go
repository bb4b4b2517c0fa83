package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/utility"
)

// Targets registers a list for a reasoner's option to be scored over, as by
// [utility.NewTargets]. The option's expressions can read the fields and
// methods of each target.
func Targets[A any, T comparable](r *Registry[A], name string, list func(A) []T) {
	r.add(name, list == nil, entry[A]{role: roleTargets, target: ensureType[T](r).goType, targets: targetsOf[A, T]{list: list}})
}

// TargetsContext is [Targets] for a function of the Context.
func TargetsContext[A any, T comparable](r *Registry[A], name string, list func(*brain.Context[A]) []T) {
	r.add(name, list == nil, entry[A]{role: roleTargets, target: ensureType[T](r).goType, targets: targetsOf[A, T]{listContext: list}})
}

// TargetInput registers a number that is read for each target.
func TargetInput[A any, T comparable](r *Registry[A], name string, input func(A, T) float64) {
	in := newAccess[A]()
	r.add(name, input == nil, entry[A]{
		role: roleTargetInput, target: reflect.TypeFor[T](),
		value: formula.OfFloat(func(f formula.Frame) float64 { return input(in.agent(f), *(*T)(f.Target)) }),
	})
}

// TargetIf registers a test of each target.
func TargetIf[A any, T comparable](r *Registry[A], name string, holds func(A, T) bool) {
	in := newAccess[A]()
	r.add(name, holds == nil, entry[A]{
		role: roleTargetCondition, target: reflect.TypeFor[T](),
		value: formula.OfBool(func(f formula.Frame) bool { return holds(in.agent(f), *(*T)(f.Target)) }),
	})
}

// targetList is a list of targets with their type erased.
type targetList[A any] interface {
	consider(name string, input func(formula.Frame) float64) utility.Consideration[A]
	option(key brain.Variable, filters []filter, name string, do brain.Behaviour[A], considerations []utility.Consideration[A]) *utility.Option[A]
}

type filter struct {
	name  string
	holds func(formula.Frame) bool
}

// targetsOf has one of its two functions.
type targetsOf[A any, T comparable] struct {
	list        func(A) []T
	listContext func(*brain.Context[A]) []T
}

func (targetsOf[A, T]) consider(name string, input func(formula.Frame) float64) utility.Consideration[A] {
	return utility.ConsiderTargetContext(name, ofTarget[A, T](input))
}

func (t targetsOf[A, T]) option(key brain.Variable, filters []filter, name string, do brain.Behaviour[A], considerations []utility.Consideration[A]) *utility.Option[A] {
	targets := utility.NewTargetsContext(keyOf[T](key), t.listContext)
	if t.list != nil {
		targets = utility.NewTargets(keyOf[T](key), t.list)
	}
	for _, f := range filters {
		targets = targets.WhereContext(f.name, ofTarget[A, T](f.holds))
	}
	return targets.Option(name, do, considerations...)
}

func ofTarget[A, T, R any](get func(formula.Frame) R) func(*brain.Context[A], T) R {
	in, spares := newAccess[A](), new(spares[T])
	return func(c *brain.Context[A], target T) R {
		f, p := in.frame(c), spares.lend(target)
		f.Target = unsafe.Pointer(p)
		result := get(f)
		spares.reclaim(p)
		return result
	}
}

// listedBy returns the targets that a variable lists, or nil if they are not of
// a type that stands in for the game's.
func listedBy[A any](list brain.Variable) targetList[A] {
	switch key := list.(type) {
	case brain.Key[[]string]:
		return targetsIn[A](key)
	case brain.Key[[]int]:
		return targetsIn[A](key)
	case brain.Key[[]float64]:
		return targetsIn[A](key)
	case brain.Key[[]bool]:
		return targetsIn[A](key)
	}
	return nil
}

func targetsIn[A any, T comparable](key brain.Key[[]T]) targetList[A] {
	return targetsOf[A, T]{listContext: func(c *brain.Context[A]) []T { return key.Get(c) }}
}
