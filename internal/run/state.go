// Package run holds the part of a brain that does not depend on the agent's
// type: which nodes are running, suspended or held, the clock and the queue of
// events. Package brain builds the public lifecycle on it, and the paradigms
// reach into it where a call through that lifecycle would cost too much.
//
// Nodes are numbered in preorder from the root, 0, so a subtree is a range.
package run

import (
	"time"
	"unsafe"
)

// State is the header of one agent's brain.
type State struct {
	Mem   unsafe.Pointer // the marks, then the slots, as Prog lays them out
	Prog  *Program
	Mail  *Mail // nil until an event is first queued or held
	Lane  *Lane // nil unless the brain is in a crowd
	Now   time.Duration
	Delta time.Duration
	Frame int64
	Rand  uint64
	Node  int32 // whose callback is executing
	Flags Flags
	// Pauses counts the game's own suspensions of the whole brain.
	Pauses uint16
}

// Flags say what is unusual about a brain, so that an ordinary frame tests one
// word and skips the rest.
type Flags uint16

// The flags.
const (
	Busy       Flags = 1 << iota // a call is in progress
	Panicked                     // a callback panicked, and nothing has mended the brain
	Faulted                      // there is an error to return
	StopAsked                    // a callback asked for a stop
	Queued                       // the queue has events
	Deferred                     // there are held events
	Delivering                   // an event is being offered
	Observed                     // an observer is attached
	Overridden                   // a result or a condition is forced
	Suspending                   // something may be suspended
	Holding                      // something is held in this call
	Awaiting                     // some node may be waiting to start
	Drained                      // events were delivered in mid-frame, and may have ended a caller
	Counting                     // the Tally of this call is not zero
	Patched                      // the state being checked comes from another definition

	// Careful is set whenever running a node is more than calling it.
	Careful = Delivering | Observed | Overridden | Suspending | Holding | Awaiting | Drained
)

// Of returns the State of a *brain.Context, which is its first field.
func Of[C any, P interface {
	*C
	Delta() time.Duration
}](c P) *State {
	return (*State)(unsafe.Pointer(c))
}

// OfBrain returns the State of a *brain.Brain, which begins with its Context.
func OfBrain[B any, P interface {
	*B
	Active() []int
}](b P) *State {
	return (*State)(unsafe.Pointer(b))
}

// At returns the address of the slot at an offset.
func (s *State) At(offset uintptr) unsafe.Pointer {
	return unsafe.Add(s.Mem, offset)
}

// Forced reports whether a node's result is overridden, so that running it
// would not start it.
func (s *State) Forced(id int32) bool { return s.Flags&Overridden != 0 && s.Prog.Forced(s, id) }

// Begin marks a node as running and gives it fresh state. It calls nothing.
func (s *State) Begin(id int32) {
	s.SetRunning(id)
	if n := &s.Prog.Nodes[id]; len(n.Fresh) > 0 {
		s.refresh(id, n)
	}
}

func (s *State) refresh(id int32, n *Node) {
	for _, slot := range n.Fresh {
		slot.Reset(s.At(slot.Offset))
	}
	if len(n.Timers) > 0 {
		s.RestartTimers(id)
	}
}

// Release lets go of whatever a node's finished run refers to.
func (s *State) Release(id int32) {
	for _, slot := range s.Prog.Nodes[id].Refs {
		slot.Type.Clear(s.At(slot.Offset))
	}
}
