package machine

import "unsafe"

// Invariant: a StateOf is a State and a field of no size, and so is a TransitionOf a
// Transition, so a pointer to one is a sound pointer to the other.

// StateOf is a State that can join only those of the same type of agent. The
// fields are unexported because fsm.State shares them.
type StateOf[A any] struct {
	_     [0]*A
	state State
}

// TransitionOf is to a Transition what StateOf is to a State.
type TransitionOf[A any] struct {
	_          [0]*A
	transition Transition
}

// TypedState returns a state as one for agents of type A.
func TypedState[A any](s *State) *StateOf[A] { return (*StateOf[A])(unsafe.Pointer(s)) }

// Untyped undoes [TypedState]. Nil stays nil.
func (s *StateOf[A]) Untyped() *State {
	if s == nil {
		return nil
	}
	return &s.state
}

// TypedTransition returns a transition as one for agents of type A.
func TypedTransition[A any](t *Transition) *TransitionOf[A] {
	return (*TransitionOf[A])(unsafe.Pointer(t))
}

// Untyped undoes [TypedTransition].
func (t *TransitionOf[A]) Untyped() *Transition { return &t.transition }
