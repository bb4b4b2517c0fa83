// Package run is the engine of a brain: it starts, updates, suspends and ends nodes,
// holds them for commit windows, and delivers events. It knows nothing of the agent's
// type, of names or of the blackboard.
//
// Package brain compiles a [Program], and puts the public types on a [State]. The paradigms
// call it too, where the public API would cost too much. It calls only the callbacks
// of the nodes, and the [Tracer].
//
// Nodes are numbered in preorder from the root, 0, so a subtree is a range.
package run

import "time"

// State is the header of one agent's brain.
type State struct {
	Mem   Memory
	Prog  *Program
	Mail  *Mail  // nil until an event is first queued or held
	Lane  *Lane  // nil unless the brain is in a crowd
	Extra *Extra // nil until it is needed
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
	Sampled                      // a profiler is timing the brain; see [Probe]
	Faulted                      // there is an error to return
	StopAsked                    // a callback asked for a stop
	Queued                       // the queue has events
	Deferred                     // there are held or kept events
	Delivering                   // an event is being offered
	Observed                     // an observer is attached
	Overridden                   // a result or a condition is forced
	Suspending                   // something may be suspended
	Holding                      // something is held in this call
	Awaiting                     // some node may be waiting to start
	Drained                      // events were delivered in mid-frame, and may have ended a caller
	Timed                        // a frame begins with watches to test, or delayed events to look at
	Counting                     // the Tally of this call is not zero
	Patched                      // the state being checked comes from another definition

	// Asleep says that a crowd is not updating the brain. Only a spare is ever Patched, so the two share a bit.
	Asleep = Patched

	// Careful is set whenever running a node is more than calling it.
	Careful = Delivering | Observed | Overridden | Suspending | Holding | Awaiting | Drained | Sampled

	// Panicked says that a callback panicked, and nothing has mended the brain. It has
	// that meaning only without Busy, and Counting only with it, so the two share a bit.
	Panicked = Counting
)

// Extra is what most brains never need. None of it is state: snapshots and saves leave it alone.
type Extra struct {
	Faults []Fault
	// Tracer is called while the brain is Observed.
	Tracer Tracer
	// Probe is nil except in a frame for which a profiler has picked the brain.
	Probe Probe
	// Results are those that nodes give instead of running, while the brain is Overridden.
	Results map[int]Status
	// Guide, if it is set, is called while the brain is Overridden.
	Guide Guide
	// Boards are those that the brain was given for itself, as a *[]*brain.Board, or nil.
	Boards any
	// Outdated says that runs have come through a reload, with their old settings.
	Outdated bool
	// Unrest is set while somebody asks why the brain is not idle.
	Unrest *Unrest
	// Owner is package brain's part.
	Owner any
}

// Extend returns the brain's Extra, making it if need be.
func (s *State) Extend() *Extra {
	if s.Extra == nil {
		s.Extra = new(Extra)
	}
	return s.Extra
}

// Forced reports whether a node's result is overridden, so that running it
// would not start it.
func (s *State) Forced(id int32) bool { return s.Flags&Overridden != 0 && forcedResult(s, id) != 0 }

func forcedResult(s *State, id int32) Status {
	index := int(id)
	if s.Prog.Entry != nil {
		index = s.Extra.Tracer.Index(s, id)
	}
	return s.Extra.Results[index]
}

// Begin marks a node as running and gives it fresh state. It calls nothing.
func (s *State) Begin(id int32) {
	s.SetRunning(id)
	if n := &s.Prog.Nodes[id]; len(n.Fresh) > 0 {
		refresh(s, id, n)
	}
}

func refresh(s *State, id int32, n *Node) {
	for _, slot := range n.Fresh {
		s.Reset(slot)
	}
	if len(n.Timers) > 0 {
		zero := s.Zero(id)
		for _, at := range n.Timers {
			*at.In(s) = zero
		}
		s.startTimers(n.Unpaused)
	}
}

// Release lets go of whatever a node's finished run refers to.
func (s *State) Release(id int32) {
	for _, slot := range s.Prog.Nodes[id].Refs {
		s.Ref(slot).Clear()
	}
}

// Forget ends a node's run with no callback, as if it had never begun.
func (s *State) Forget(id int32) {
	if s.Marks(s.Prog.SuspendedAt).Clear(id); s.Started(id) {
		s.ClearRunning(id)
		s.Release(id)
	} else if s.Running(id) {
		s.Unwait(id)
	}
}
