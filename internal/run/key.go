package run

import (
	"unsafe"

	"github.com/wits/wits/internal/value"
)

// Key is a brain.Key with its type erased. Its methods do what those of a
// brain.Key do with the Context of s, and take and give the addresses of values.
type Key interface {
	// Type returns the type of the variable.
	Type() *value.Type
	// Shared reports whether it is a key for a board.
	Shared() bool
	// Box returns a value of that type in an interface.
	Box(p unsafe.Pointer) any
	// Get returns nil if the variable is not set.
	Get(s *State) unsafe.Pointer
	// Set clears the variable if from is nil.
	Set(s *State, from unsafe.Pointer)
	// Take is Set for what an interface holds. It reports false, and does nothing,
	// if that is of another type.
	Take(s *State, v any) bool
	// Push puts an item on the top of the variable, which must be a stack.
	Push(s *State, item unsafe.Pointer)
	// Pop sets another variable to the item, and reports whether there was one.
	Pop(s *State, to Key) bool
}
