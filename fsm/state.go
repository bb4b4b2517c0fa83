package fsm

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
)

// State describes a state of a machine.
//
// The transitions made by When, After, OnSuccess, OnFailure and OnFinish are
// polled: tested once a frame, forced ones first, then those of outer states, and
// then in the order in which they were made, until one is open.
type State[A any] machine.StateOf[A]

// NewState returns a state that runs a behaviour, or nothing if that is nil.
// The behaviour starts at its first Update, so a state that is only passed
// through calls just its hooks. Once finished, it is not run again until the
// state is entered again.
func NewState[A any](name string, behaviour brain.Behaviour[A]) *State[A] {
	return (*State[A])(machine.TypedState[A](machine.NewState(machine.Leaf, name, nil))).Runs(behaviour)
}

func (s *State[A]) engine() *machine.State { return (*machine.StateOf[A])(s).Untyped() }

// Runs replaces the state's behaviour. That of a group runs alongside those of
// the states inside it, and before them.
func (s *State[A]) Runs(behaviour brain.Behaviour[A]) *State[A] {
	s.engine().SetBehaviour(erased.BehaviourOf(behaviour))
	return s
}

// OnEnter adds a hook to call when the state is entered.
func (s *State[A]) OnEnter(hook func(*brain.Context[A])) *State[A] {
	s.engine().OnEnter(erased.CallbackOf(hook))
	return s
}

// OnExit adds a hook to call when the state is left, or its machine ends. By
// then its behaviour has ended.
func (s *State[A]) OnExit(hook func(*brain.Context[A])) *State[A] {
	s.engine().OnExit(erased.CallbackOf(hook))
	return s
}

// When adds a transition that is open while a condition holds. One that leads
// down to a state inside this one, as from [Machine.Any], is not open while the
// machine is there already.
//
// For as long as it then holds, it keeps the machine there: a polled transition
// that comes after it is not open, unless that is the target's own or leads to a
// final state at the top. One that leads out of this state is open too, unless
// this When is forced and another that holds would lead straight back.
func (s *State[A]) When(cond brain.Condition[A]) *Transition[A] {
	return s.add(machine.When).If(cond)
}

// After adds a transition that opens when the state has been active for d, not
// counting suspensions. If it does not leave the state, it fires every d,
// at most once a frame. If a guard makes it wait, it counts again from when it fires.
func (s *State[A]) After(d time.Duration) *Transition[A] {
	return typed[A](s.engine().After(erased.Fixed(d)))
}

// AfterFrom is [State.After] for a time that it reads when the state has been entered,
// after the entry hooks. If it fires and the state stays, it reads the time again.
func (s *State[A]) AfterFrom(d brain.Amount[A, time.Duration]) *Transition[A] {
	return typed[A](s.engine().After(erased.From(d)))
}

// OnSuccess adds a transition that opens once the state's behaviour has
// succeeded, or a group has reached a final state that succeeds.
func (s *State[A]) OnSuccess() *Transition[A] { return s.add(machine.OnSuccess) }

// OnFailure is like OnSuccess, for failure.
func (s *State[A]) OnFailure() *Transition[A] { return s.add(machine.OnFailure) }

// OnFinish is like OnSuccess, for either result.
func (s *State[A]) OnFinish() *Transition[A] { return s.add(machine.OnFinish) }

// On adds a transition that fires on any of the events. A name also matches the
// events that continue it after a dot, so "hit" matches "hit.heavy", and "*"
// matches all. An inner state's transition overrides an outer one's, unless the
// outer is forced.
func (s *State[A]) On(events ...string) *Transition[A] {
	return typed[A](s.engine().On(events...))
}

// KeepEvents has the state keep each of the events that nothing in it takes: its
// behaviour has not started or is suspended, an inner state that listens is not
// active, or a guard does not hold. It offers them again, oldest first, as soon as one
// can be heard by its transitions, its behaviour or the states inside it.
//
// Names match as for [State.On], and an event that nothing in the state ever listens
// for is not kept. One that is kept is hidden from the states around, as if it had been
// heard. Those that are left when the state is left are dropped, so to keep an event
// from one state to the next, keep it in their group or in [Machine.Any].
func (s *State[A]) KeepEvents(events ...string) *State[A] {
	s.engine().KeepEvents(events...)
	return s
}

func (s *State[A]) add(trigger machine.Trigger) *Transition[A] {
	return typed[A](s.engine().Add(trigger))
}
