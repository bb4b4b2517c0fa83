package run

// Window returns the first open commit window among the nodes in [from, to),
// or -1. A window is open while it runs and is not suspended.
func (s *State) Window(from, to int32) int32 {
	windows := s.Prog.Windows
	for id := s.NextOf(windows, from, to); id >= 0; id = s.NextOf(windows, id+1, to) {
		if isOpen(s, id) {
			return id
		}
	}
	return -1
}

// WindowIn returns the first open window at or beneath a node, or -1.
func (s *State) WindowIn(id int32) int32 { return s.Window(id, s.Prog.Nodes[id].End) }

func isOpen(s *State, window int32) bool { return s.Started(window) && !s.Suspended(window) }

// Hold marks a node as held until the end of this call. The program must have
// a window.
func (s *State) Hold(id int32) {
	s.Marks(s.Prog.HeldAt).Set(id)
	s.Flags |= Holding
}

// HoldIfOpen is brain.Context.Hold.
func (s *State) HoldIfOpen(child int32) bool {
	if s.Prog.Windows == nil || child == 0 || !hosts(s, child) {
		return false
	}
	window := s.WindowIn(child)
	if window < 0 {
		return false
	}
	if s.Hold(child); s.Flags&Observed != 0 {
		s.Extra.Tracer.Held(s, child, window)
	}
	return true
}

// holdForEvents holds the nodes whose open windows keep an event waiting.
func holdForEvents(s *State) {
	if s.Flags&Deferred == 0 {
		return
	}
	last := int32(-1)
	for _, h := range s.Mail.Held {
		if h.On != last && h.On != Kept && s.WindowIn(h.On) >= 0 {
			s.Hold(h.On)
		}
		last = h.On
	}
}

// Barred returns the held node that keeps a node from starting, or -1. The
// nearest held node, open window or unbarred reaction above it decides.
func (s *State) Barred(id int32) int32 {
	if s.Flags&Holding == 0 {
		return -1
	}
	held := s.Marks(s.Prog.HeldAt)
	for ; id >= 0; id = s.Prog.Nodes[id].Parent {
		if s.Prog.Windows.Has(id) && isOpen(s, id) || s.Prog.Unbarred.Has(id) {
			break
		}
		if held.Has(id) {
			return id
		}
	}
	return -1
}

// Wait marks a node that was barred from starting as its host's choice all the
// same, so that the host comes back to it.
func (s *State) Wait(id int32) {
	s.SetRunning(id)
	s.Marks(s.Prog.WaitingAt).Set(id)
	s.Flags |= Awaiting
}

// Unwait takes back Wait.
func (s *State) Unwait(id int32) {
	s.ClearRunning(id)
	s.Marks(s.Prog.WaitingAt).Clear(id)
}
