package run

import "github.com/wits/wits/internal/value"

// Key is a brain.Key with its type erased. Its methods do what those of a
// brain.Key do with the Context of s.
type Key interface {
	// Type returns the type of the variable.
	Type() *value.Type
	// Shared reports whether it is a key for a board.
	Shared() bool
	// Interface returns a value of that type in an interface.
	Interface(v value.Ref) any
	// Slot returns the cell that the key always means at a node of a whole program, or nil
	// if that is on a board or may be a host's.
	Slot(p *Program, node int32) *Slot
	// Read returns nil if the variable is not set.
	Read(s *State) value.Ref
	// Write clears the variable if from is nil.
	Write(s *State, from value.Ref)
	// Take is Write for what an interface holds. It reports false, and does nothing,
	// if that is of another type.
	Take(s *State, v any) bool
	// Append puts an item on the top of the variable, which must be a stack.
	Append(s *State, item value.Ref)
	// Pop sets another variable to the item, and reports whether there was one.
	Pop(s *State, to Key) bool
}
