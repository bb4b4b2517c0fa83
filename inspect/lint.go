package inspect

import (
	"slices"

	"github.com/wits/wits/brain"
)

// Lint returns what a definition allows but probably does not mean, in the order
// of its nodes:
//
//   - a state that cannot be reached
//   - a transition or a branch that an earlier one shadows
//   - a behaviour that finishes in a state with no way out
//   - a transition that waits for a result which its state's behaviour never
//     gives, or for an event that has the name of a result
//   - a duration so short that it must lack its unit, as in Wait(2)
//   - an option that can never win
//   - a goal that nothing achieves
//   - a key that is read and never written
//   - a Pop of a shared stack, and claims that can deadlock
//
// A game's own nodes add to the list with [brain.Builder.Warnf].
func Lint(o *brain.Outline) []*brain.Error { return slices.Clone(o.Warnings) }
