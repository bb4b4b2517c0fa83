// Package hfsm adds nesting, history, parallel regions and final states to the
// machines of package fsm, whose states and transitions it uses.
//
//	p1 := fsm.NewState("phase 1", patternA).OnEnter(enrage)
//	p2 := fsm.NewState("phase 2", patternB)
//	fight := hfsm.Group("fight", p1, p2)
//	dead := hfsm.Final[*Boss]("dead").OnEnter(collapse)
//
//	p1.When(wounded).GoTo(p2)
//	fight.On("heavy hit").Interrupt(stagger)
//	fight.On("killed").Force().GoTo(dead)
//
//	def, err := brain.Compile(hfsm.New(fight, dead))
//
// Events, nesting, history and regions follow the W3C SCXML algorithm: states
// are left innermost first and last to first, then the effects are called, then
// states are entered outermost first and first to last.
package hfsm

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
)

// New is [fsm.New]: a machine that starts in the first of the states.
func New[A any](states ...*fsm.State[A]) *fsm.Machine[A] { return fsm.New(states...) }

// Group returns a state that is in one of its children at a time, at first the
// first. Its transitions lead out of any of them.
func Group[A any](name string, children ...*fsm.State[A]) *fsm.State[A] {
	return newState(machine.Group, name, children)
}

// Parallel returns a state that is in all of its regions at once. Each frame
// each region can take one polled transition, and the earlier wins a conflict.
// It has finished when every region has, and failed if any of them did.
func Parallel[A any](name string, regions ...*fsm.State[A]) *fsm.State[A] {
	return newState(machine.Parallel, name, regions)
}

// Final returns a state that finishes its group with Success, which opens the
// group's OnSuccess and OnFinish transitions and sends the machine the event
// "done.state." followed by the group's name.
//
// At the top level it finishes the machine, which takes no more transitions and
// gives its host Success. A machine with no host stays there until started anew.
func Final[A any](name string) *fsm.State[A] { return newState[A](machine.Final, name, nil) }

// Failed is like [Final], with Failure.
func Failed[A any](name string) *fsm.State[A] { return newState[A](machine.Failed, name, nil) }

// History returns a target, to list among the children of a group, that leads
// to the child that the group was in when it was last left. That child starts
// afresh. Until then it leads where its [Initial] transition does, or else where
// the group begins. The record outlives the machine's run.
func History[A any](name string) *fsm.State[A] { return newState[A](machine.History, name, nil) }

// DeepHistory is like [History], all the way down to the innermost states.
func DeepHistory[A any](name string) *fsm.State[A] {
	return newState[A](machine.DeepHistory, name, nil)
}

// Initial adds the transition by which a group, or [fsm.Machine.Any], begins
// somewhere other than in its first child, or the default of a history state.
// It can go to any states inside the group. Its effects are called after the
// group's entry hook.
func Initial[A any](s *fsm.State[A]) *fsm.Transition[A] {
	return (*fsm.Transition[A])(machine.TypedTransition[A](engine(s).Add(machine.Initial)))
}

// Eventless adds a transition of SCXML's eventless kind. It is tested after
// every event and transition as well as each frame, inner states first, and the
// machine takes any number in a row, so it suits a state that only chooses the
// next. More than 1,000 in a row are a fault, and so are some 30,000 in one call.
func Eventless[A any](s *fsm.State[A]) *fsm.Transition[A] {
	return (*fsm.Transition[A])(machine.TypedTransition[A](engine(s).Add(machine.Eventless)))
}

// In returns a condition that holds while a state is active. It can be used
// anywhere inside that state's machine, behaviours included.
func In[A any](s *fsm.State[A]) brain.Condition[A] {
	return erased.TypedCondition[A](machine.In(engine(s)))
}

func engine[A any](s *fsm.State[A]) *machine.State { return (*machine.StateOf[A])(s).Untyped() }

func newState[A any](kind machine.Kind, name string, children []*fsm.State[A]) *fsm.State[A] {
	inner := make([]*machine.State, len(children))
	for i, child := range children {
		inner[i] = engine(child)
	}
	return (*fsm.State[A])(machine.TypedState[A](machine.NewState(kind, name, inner)))
}
