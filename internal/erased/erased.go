// Package erased lets code that never looks at an agent be compiled once, here,
// instead of again in each package that names a type of agent.
//
// A Context, a Builder, a Node and a Condition are laid out alike for every
// agent, except that a Context ends with its agent. So such code can be written
// for [Agent], which takes no room, and be given the game's own. A behaviour or
// a callback that is converted still gets the Context of the game's type, as
// long as it is compiled into a definition of that type. So an exported type that
// holds anything erased must not be convertible to that of another agent.
package erased

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Agent stands for the game's type of agent.
type Agent struct{}

type (
	// Behaviour is a brain.Behaviour for any type of agent.
	Behaviour = brain.Behaviour[Agent]
	// Brain is a brain.Brain for any type of agent.
	Brain = brain.Brain[Agent]
	// Builder is a brain.Builder for any type of agent.
	Builder = brain.Builder[Agent]
	// Condition is a brain.Condition for any type of agent.
	Condition = brain.Condition[Agent]
	// Context is a brain.Context for any type of agent.
	Context = brain.Context[Agent]
	// Count is a brain.Amount that counts, for any type of agent.
	Count = brain.Amount[Agent, int]
	// Definition is a brain.Definition for any type of agent.
	Definition = brain.Definition[Agent]
	// Duration is a brain.Amount of time for any type of agent.
	Duration = brain.Amount[Agent, time.Duration]
	// Node is a brain.Node for any type of agent.
	Node = brain.Node[Agent]
)

// BehaviourOf erases the agent of a behaviour. Nil stays nil.
func BehaviourOf[A any](behaviour brain.Behaviour[A]) Behaviour {
	switch inner := any(behaviour).(type) {
	case nil:
		return nil
	case Behaviour:
		return inner
	case restored[A]:
		return inner.behaviour
	}
	return hidden[A]{behaviour}
}

// BehavioursOf is [BehaviourOf] for a list, of which it makes a copy.
func BehavioursOf[A any](behaviours []brain.Behaviour[A]) []Behaviour {
	all := make([]Behaviour, len(behaviours))
	for i, behaviour := range behaviours {
		all[i] = BehaviourOf(behaviour)
	}
	return all
}

// hidden is a behaviour of the game's as an erased one.
type hidden[A any] struct{ behaviour brain.Behaviour[A] }

func (h hidden[A]) Build(b *Builder) Node {
	return nodeOf(inline(typedBuilder[A](b), h.behaviour))
}

// inline keeps a conversion from counting towards the limit on nesting.
func inline[A any](b *brain.Builder[A], behaviour brain.Behaviour[A]) brain.Node[A] {
	run.DraftOf(b).Depth--
	n := b.Inline(behaviour)
	run.DraftOf(b).Depth++
	return n
}

// TypedBehaviour undoes [BehaviourOf].
func TypedBehaviour[A any](behaviour Behaviour) brain.Behaviour[A] {
	return restored[A]{behaviour: behaviour}
}

// TypedBehaviours undoes [BehavioursOf].
func TypedBehaviours[A any](behaviours []Behaviour) []brain.Behaviour[A] {
	all := make([]brain.Behaviour[A], len(behaviours))
	for i, behaviour := range behaviours {
		all[i] = TypedBehaviour[A](behaviour)
	}
	return all
}

// restored is an erased behaviour as one of the game's.
type restored[A any] struct {
	_         [0]*A // forbids a conversion to another agent's
	behaviour Behaviour
}

func (r restored[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return TypedNode[A](inline(BuilderOf(b), r.behaviour))
}
