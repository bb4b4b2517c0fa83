package utility

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility/internal/callback"
)

// Targets describes the things that an option can be scored for, one by one:
// which enemy, which cover. It is a value, and Where returns a changed copy.
//
// Targets are told apart with ==. Ids suit best; a brain that holds a pointer
// needs a codec to be saved.
type Targets[A any, T comparable] struct {
	_            [0]*A // forbids a conversion to another agent's
	def          targets[T]
	reservations Reservations[A, T]
}

type targets[T comparable] struct {
	key     brain.Key[T]
	list    callback.Source[[]T]
	names   []string // of the filters
	filters []callback.TargetSource[T, bool]
	// If they are reserved, that filter tests it, and taken says why it does not hold.
	reserved int
	taken    callback.TargetSource[T, string]
	mistake  string
}

func (t *targets[T]) where(name string, holds callback.TargetSource[T, bool]) {
	t.names, t.filters = append(slices.Clip(t.names), name), append(slices.Clip(t.filters), holds)
}

// NewTargets returns the targets that list gives, the chosen one of which goes
// in key. The list is only read, and not kept, so it can be the game's own slice
// or a buffer that is filled anew. It must come in a repeatable order.
func NewTargets[A any, T comparable](key brain.Key[T], list func(A) []T) Targets[A, T] {
	return Targets[A, T]{def: targets[T]{key: key, list: callback.OfAgent(list)}}
}

// NewTargetsContext is NewTargets for a function of the Context.
func NewTargetsContext[A any, T comparable](key brain.Key[T], list func(*brain.Context[A]) []T) Targets[A, T] {
	return Targets[A, T]{def: targets[T]{key: key, list: callback.OfContext(list)}}
}

// Where vetoes the targets for which holds is false, before any input is read
// for them.
func (t Targets[A, T]) Where(name string, holds func(A, T) bool) Targets[A, T] {
	t.def.where(name, callback.OfTarget(holds))
	return t
}

// WhereContext is Where for a function of the Context.
func (t Targets[A, T]) WhereContext(name string, holds func(*brain.Context[A], T) bool) Targets[A, T] {
	t.def.where(name, callback.OfTargetContext(holds))
	return t
}

// Reservations keep agents from choosing the same target. Package claim provides them.
type Reservations[A any, T comparable] interface {
	// IsFree reports whether the agent could reserve a target, or has.
	IsFree(c *brain.Context[A], target T) bool
	// WhyNot says what stands in the way of one that is not free. It is only for explanations.
	WhyNot(c *brain.Context[A], target T) string
	// Hold returns a behaviour that reserves the target in key while it runs another.
	Hold(key brain.Key[T], behaviour brain.Behaviour[A]) brain.Behaviour[A]
}

// Reserve vetoes the targets that are not free, as Where would, and has each option
// hold the one that it runs with.
func (t Targets[A, T]) Reserve(r Reservations[A, T]) Targets[A, T] {
	if r == nil || t.reservations != nil {
		t.def.mistake = "the targets must be reserved once, with Reservations that are not nil; use claim.Targets or claim.Among"
		return t
	}
	t.reservations, t.def.reserved, t.def.taken = r, len(t.def.filters), callback.OfTargetContext(r.WhyNot)
	return t.WhereContext("is free", r.IsFree)
}

// Option is [NewOption] for an option that competes with the score of its best
// target, the first listed of equals. With no target it is out. The key is set
// to the winner just before behaviour starts, and stays set afterwards.
//
// A change of target is a change of option: the newcomer must beat the margin
// and the least running time, and then behaviour is aborted and started again.
// When behaviour fails, only its target sits out, so each has its turn, however
// many there are. The failed ones are back when the option is not running, and its
// cooldown and then its RetryAfter have passed since the last of them.
func (t Targets[A, T]) Option(name string, behaviour brain.Behaviour[A], considerations ...Consideration[A]) *Option[A] {
	if t.reservations != nil {
		behaviour = t.reservations.Hold(t.def.key, behaviour)
	}
	o := NewOption(name, behaviour, considerations...)
	o.def.targets = t.def.compile
	return o
}
