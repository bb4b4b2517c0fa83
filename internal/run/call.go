package run

// These are the parts of a call by the game, such as an Update or a Send. Its caller
// sets Busy, does some work, and ends with EndFrame or EndCall.

// UpdateCarefully runs the root of a brain that has some flag other than Busy.
func UpdateCarefully(s *State) Status {
	if beginProbe(s); s.Flags&Observed != 0 {
		s.Extra.Tracer.FrameStarted(s)
	}
	if s.Flags&Timed != 0 {
		testWatches(s)
		sendDue(s)
	}
	if s.Pauses > 0 && !s.Running(0) && s.Prog.PollsSuspended.Has(0) && !s.Prog.Guests.Has(0) {
		startRoot(s) // a machine must be in a state to test its forced transitions
	}
	reactEarly(s, "")
	holdForEvents(s)
	return runCarefully(s, 0)
}

// EndFrame ends an Update in which the root gave status, and returns the one that counts.
func EndFrame(s *State, status Status) Status {
	if s.Flags&Suspending != 0 {
		pollSuspended(s)
	}
	if conclude(s) {
		status = Aborted
	}
	if s.Flags&Observed != 0 {
		s.Extra.Tracer.FrameEnded(s, status)
	}
	release(s)
	return status
}

// EndCall ends any other call.
func EndCall(s *State) {
	conclude(s)
	release(s)
}

// conclude delivers what is left in the queue, and carries out a request to
// stop. It reports whether that aborted the root.
func conclude(s *State) (aborted bool) {
	drain(s)
	if s.Flags&StopAsked == 0 {
		return false
	}
	aborted = s.Running(0)
	Stop(s)
	return aborted
}

// release forgets what lasts only for a call, apart from its faults.
func release(s *State) {
	if s.Flags&Holding != 0 {
		EachRunning(s, func(s *State) { clear(s.Marks(s.Prog.HeldAt)) })
	}
	if s.Flags&(Suspending|Awaiting) != 0 {
		s.Recount()
	}
	s.Flags &^= Busy | Holding | Drained | Counting
	if s.Delta = 0; s.Extra != nil && s.Extra.Probe != nil {
		s.Extra.Probe.End(s)
	}
}

// Leave ends a call if a callback has panicked, and so left it in progress.
func Leave(s *State) {
	if s.Flags&Busy != 0 {
		EndInPanic(s)
	}
}

// EndInPanic ends a call in which a callback has panicked.
func EndInPanic(s *State) {
	if s.Home(); s.Flags&Delivering != 0 {
		s.Flags &^= Delivering
		Each(s, forgetOffer)
	}
	if s.Node = 0; s.Mail != nil {
		s.Mail.draining = false
	}
	release(s)
	s.Flags = s.Flags&^StopAsked | Panicked
	TakeFaults(s) // the panic is the news
}

func startRoot(s *State) {
	if start(s, 0); s.Pauses > 0 {
		freeze(s, 0)
	}
}

// Restart starts the root without updating it, and stops it first if need be.
func Restart(s *State) {
	if s.Running(0) {
		Stop(s)
	} else {
		halt(s) // the game may have sent a delayed event for the run to come
	}
	startRoot(s)
}

// Stop aborts whatever is running, and drops the events that were waiting.
func Stop(s *State) {
	halt(s)
	s.DropDelayed()
}

func halt(s *State) {
	if Abort(s, 0); s.Extra != nil {
		s.Extra.Outdated = false
	}
	s.Flags &^= StopAsked
	drain(s) // nobody is left to hear, but observers are told what is dropped
}
