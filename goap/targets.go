package goap

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/internal/value"
)

// hook is embedded under this name so that it is not exported.
type hook = target.Hook

// Targets are things that an action can be planned for, one by one: which place, which
// item. It is a value, and Where returns a changed copy.
//
// Targets are told apart with ==. Ids suit best; a brain that holds a pointer needs a
// codec to be saved. A target that leaves the list takes with it the plans that use it,
// and all that the planner has kept for it.
type Targets[A any, T comparable] struct {
	_ [0]*A // forbids a conversion to another agent's
	_ [0]*T
	hook
	def targets
}

// A targets is the part of a Targets that depends on neither type.
type targets struct {
	domain  *model.Domain
	list    *model.List
	filters []model.Condition
}

// NewTargets adds to a domain the targets that list gives, at most 10,000. Just before an
// action's behaviour starts, its target goes in key. The list is read with the sensors and
// not kept, so it can be the game's own slice. It must come in a repeatable order.
func NewTargets[A any, T comparable](d *Domain[A], name string, key brain.Key[T], list func(A) []T) Targets[A, T] {
	return newTargets(d, name, key, erased.OfAgent(list), false)
}

// NewTargetsContext is NewTargets for a function of the Context, which a Solver lacks.
func NewTargetsContext[A any, T comparable](d *Domain[A], name string, key brain.Key[T], list func(*brain.Context[A]) []T) Targets[A, T] {
	return newTargets(d, name, key, erased.OfContext(list), true)
}

func newTargets[A any, T comparable](d *Domain[A], name string, key brain.Key[T], list erased.Func[[]T], context bool) Targets[A, T] {
	l := d.def.DeclareList(name, target.Callback{Given: true, Context: context, Key: erased.KeyOf(key)})
	if list != nil {
		l.List = target.Func[T](list)
	}
	return Targets[A, T]{hook: target.HookOf(&l.Callback), def: targets{domain: &d.def, list: l}}
}

func agentOf[A any](s *run.State) A { return contextOf[A](s).Agent }

func contextOf[A any](s *run.State) *brain.Context[A] {
	return erased.TypedContext[A](erased.ContextOf(s))
}

// ofTarget erases a function of a target. Its first argument is what subject makes of a State.
func ofTarget[S, T, V any](subject func(*run.State) S, f func(S, T) V) func(*run.State, value.Ref) V {
	if f == nil {
		return nil
	}
	return func(s *run.State, t value.Ref) V { return f(subject(s), *value.Pointer[T](t)) }
}

// Where returns targets whose actions leave out those for which holds is false. It is
// a precondition that no action changes, and is read as a sensor is.
func (t Targets[A, T]) Where(name string, holds func(A, T) bool) Targets[A, T] {
	t.hook = t.def.where(name, target.Callback{Given: true, Test: ofTarget(agentOf[A], holds)})
	return t
}

// WhereContext is Where for a function of the Context, which a Solver lacks.
func (t Targets[A, T]) WhereContext(name string, holds func(*brain.Context[A], T) bool) Targets[A, T] {
	t.hook = t.def.where(name, target.Callback{Given: true, Context: true, Test: ofTarget(contextOf[A], holds)})
	return t
}

func (t *targets) where(name string, test target.Callback) hook {
	s := &model.Sensor{Target: test}
	t.domain.Declare(s, model.Fact{Name: name, Kind: model.BoolKind, Each: t.list, Filter: true})
	t.filters = append(slices.Clip(t.filters), s.Within(1, 1))
	return target.HookOf(&s.Target)
}

func (t *targets) declare(s *model.Sensor, f model.Fact) hook {
	s.Filtered = t.filters != nil
	t.domain.Declare(s, f)
	return target.HookOf(&s.Target)
}

// Action is [Domain.Action] for an action that a plan may take for any of the targets. In
// its conditions and effects, a fact that is kept for each of them means that of its
// target. When it fails, it is avoided for that target alone.
func (t Targets[A, T]) Action(name string) *Action[A] {
	a := newAction[A](t.def.domain, name)
	a.def.Over, a.def.Target.Key, a.def.Needs = t.def.list, t.def.list.Key, slices.Clone(t.def.filters)
	return a
}

// Bool adds a fact that is true or false for each target.
func (t Targets[A, T]) Bool(name string) *TargetBool[A, T] {
	b := &TargetBool[A, T]{}
	b.hook = t.def.declare(&b.sensor, model.Fact{Name: name, Kind: model.BoolKind, Each: t.def.list})
	return b
}

// Int adds a fact that is a whole number for each target.
func (t Targets[A, T]) Int(name string) *TargetInt[A, T] {
	n := &TargetInt[A, T]{}
	n.hook = t.def.declare(&n.sensor, model.Fact{Name: name, Kind: model.IntKind, Each: t.def.list})
	return n
}

// Holder adds a fact that holds one of the targets, or none.
func (t Targets[A, T]) Holder(name string) *Holder[A, T] {
	h := &Holder[A, T]{}
	h.hook = t.def.declare(&h.sensor, model.Fact{Name: name, Kind: model.TargetKind, Holds: t.def.list})
	return h
}

// Step returns the target of a step of a Solver's latest plan, and false if that is not one of these.
func (t Targets[A, T]) Step(s *Solver[A], step int) (T, bool) {
	if ref := s.solver.target(t.def.list, step); !ref.IsNil() {
		return *value.Pointer[T](ref), true
	}
	return *new(T), false
}

func (t Targets[A, T]) term(T) model.Term { return model.Term{List: t.def.list} }

// A TargetBool is a [Bool] for each target. [Targets.Bool] makes one.
type TargetBool[A any, T comparable] struct {
	_ [0]*T
	Bool[A]
	hook
}

// Sense makes read the source of the fact's values.
func (b *TargetBool[A, T]) Sense(read func(A, T) bool) *TargetBool[A, T] {
	b.sensor.Target = target.Callback{Given: true, Test: ofTarget(agentOf[A], read)}
	return b
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (b *TargetBool[A, T]) SenseContext(read func(*brain.Context[A], T) bool) *TargetBool[A, T] {
	b.sensor.Target = target.Callback{Given: true, Context: true, Test: ofTarget(contextOf[A], read)}
	return b
}

// A TargetInt is an [Int] for each target. [Targets.Int] makes one.
type TargetInt[A any, T comparable] struct {
	_ [0]*T
	Int[A]
	hook
}

// Sense makes read the source of the fact's values.
func (n *TargetInt[A, T]) Sense(read func(A, T) int) *TargetInt[A, T] {
	n.sensor.Target = target.Callback{Given: true, Count: ofTarget(agentOf[A], read)}
	return n
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (n *TargetInt[A, T]) SenseContext(read func(*brain.Context[A], T) int) *TargetInt[A, T] {
	n.sensor.Target = target.Callback{Given: true, Context: true, Count: ofTarget(contextOf[A], read)}
	return n
}
