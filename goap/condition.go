package goap

import "github.com/wits/wits/goap/internal/model"

// A Condition is a test of one fact, made by one of the fact's methods. Unlike a
// [brain.Condition], it can be asked of a world that is only imagined. The zero
// Condition is an [ErrUnknownFact].
type Condition struct{ def model.Condition }

// An Effect is a change to one fact, made by one of the fact's methods. The zero
// Effect is an [ErrUnknownFact].
type Effect struct{ def model.Effect }

// ForAll returns the condition for all the targets that its fact is kept for, and not
// for the action's own. It holds while there are none.
func (c Condition) ForAll() Condition {
	c.def.All = true
	return c
}

// ForAll returns the effect on all the targets that its fact is kept for.
func (e Effect) ForAll() Effect {
	e.def.All = true
	return e
}

func appendConditions(list []model.Condition, conditions []Condition) []model.Condition {
	for _, c := range conditions {
		list = append(list, c.def)
	}
	return list
}

func appendEffects(list []model.Effect, effects []Effect) []model.Effect {
	for _, e := range effects {
		list = append(list, e.def)
	}
	return list
}
