package fsm

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
)

// Machine is a behaviour that is in one of its states at a time. It keeps
// running unless it reaches a final state from package hfsm.
type Machine[A any] struct {
	root *State[A]
}

// New returns a machine that starts in the first of the states. Transitions
// can be added before or after, until the machine is compiled.
func New[A any](states ...*State[A]) *Machine[A] {
	children := make([]*machine.State, len(states))
	for i, s := range states {
		children[i] = s.engine()
	}
	return &Machine[A]{(*State[A])(machine.TypedState[A](machine.NewState(machine.Group, "", children)))}
}

// Any returns the state that encloses all the others. Its transitions lead out
// of whichever state the machine is in, and are polled before that state's own.
// Its hooks are called when the machine starts and ends.
func (m *Machine[A]) Any() *State[A] {
	if m.root == nil {
		*m = *New[A]()
	}
	return m.root
}

// Build makes the machine a [brain.Behaviour].
func (m *Machine[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	root := m.root
	if root == nil {
		root = New[A]().root
	}
	return erased.TypedNode[A](machine.Build(erased.BuilderOf(b), root.engine()))
}
