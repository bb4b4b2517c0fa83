package fsm

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
)

// Transition describes a way out of a state. Finish it with GoTo, Do or an
// interruption. Taking it calls the exit hooks, then the effects, then the
// entry hooks, and then delivers the events that those sent.
//
// A transition that would abort an open [brain.Commit] window is held. If it is
// polled, it is tested afresh each frame and blocks the later ones that are not
// forced, unless they have only effects. If an event caused it, that is offered
// again when the window closes.
type Transition[A any] machine.TransitionOf[A]

func typed[A any](t *machine.Transition) *Transition[A] {
	return (*Transition[A])(machine.TypedTransition[A](t))
}

func (t *Transition[A]) engine() *machine.Transition { return (*machine.TransitionOf[A])(t).Untyped() }

// If adds a guard: the transition is open only while cond holds.
func (t *Transition[A]) If(cond brain.Condition[A]) *Transition[A] {
	t.engine().If(erased.ConditionOf(cond))
	return t
}

// GoTo sets where the transition leads. Going to its own state leaves that and
// enters it again. Several targets must lie in different parallel regions.
func (t *Transition[A]) GoTo(targets ...*State[A]) *Transition[A] {
	for _, target := range targets {
		t.engine().GoTo(target.engine())
	}
	return t
}

// Do adds an effect. A transition with effects and no target disturbs nothing,
// and if it is polled it is taken before the rest, which still have their turn.
func (t *Transition[A]) Do(effect func(*brain.Context[A])) *Transition[A] {
	t.engine().Do(erased.CallbackOf(effect))
	return t
}

// Force makes the transition fire at once, as for death: before any that is not
// forced, through open windows, while its state is suspended, and whatever inner
// states make of its event.
func (t *Transition[A]) Force() *Transition[A] {
	t.engine().Force()
	return t
}

// Unpaused has the delay of an After go on while its state is interrupted or suspended,
// as an enrage timer does. It fires once the state goes on, or at once if it is forced.
func (t *Transition[A]) Unpaused() *Transition[A] {
	t.engine().Unpaused()
	return t
}

// Internal keeps a transition from a group to a state inside it from leaving
// the group and entering it again.
func (t *Transition[A]) Internal() *Transition[A] {
	t.engine().Internal()
	return t
}

// Interrupt makes the transition suspend everything in its state and run a
// behaviour instead, as for a stun. When that finishes, the state resumes where
// it was, and is updated from the next frame. If it finishes in its first Update,
// the state goes on in that frame, and has lost no time. It does not wait for windows.
//
// Meanwhile only forced transitions fire in the state and those inside it. A
// forced interruption takes the place of the one in progress, except that one
// made by [State.When] does not take its own. If its condition holds
// when it finishes, the state stays suspended, and the next frame tests it again.
func (t *Transition[A]) Interrupt(behaviour brain.Behaviour[A]) *Transition[A] {
	t.engine().Interrupt(erased.BehaviourOf(behaviour))
	return t
}

// Restart makes an interruption abort the behaviours in its state instead of
// suspending them, so that they start afresh afterwards. The machine stays in the
// states that it was in. It then waits for open windows, unless it is forced.
func (t *Transition[A]) Restart() *Transition[A] {
	t.engine().Restart()
	return t
}
