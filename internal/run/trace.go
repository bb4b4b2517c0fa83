package run

// Tracer is told what the engine does to a brain that is Observed.
type Tracer interface {
	FrameStarted(s *State)
	FrameEnded(s *State, status Status)

	// Started and Resumed come before the node's callback, and the others after it.
	Started(s *State, id int32)
	Ended(s *State, id int32, how Status)
	Suspended(s *State, id int32)
	Resumed(s *State, id int32)

	// Held says that a node is not aborted because of a window, Barred that it is kept
	// from starting by one that is held, and Overridden that it gives a result instead.
	Held(s *State, id, window int32)
	Barred(s *State, id, by int32)
	Overridden(s *State, id int32, result Status)

	Sent(s *State, e Event)
	Taken(s *State, by int32, event string)
	Dropped(s *State, event string)

	Faulted(s *State, err error)

	// Index returns the number by which observers and overrides know a node of the current
	// guest. It is also called for a brain that is only Overridden.
	Index(s *State, id int32) int
}
