package run

// Window returns the first open commit window among the nodes in [from, to),
// or -1. A window is open while it runs and is not suspended. A site stands for
// those in its guest.
func (s *State) Window(from, to int32) int32 { return findWindow(s, from, to, true) }

// findWindow is Window, or unless open is set, the same for any window that is running.
func findWindow(s *State, from, to int32, open bool) int32 {
	windows, sites := s.Prog.Windows, s.Prog.Guests
	for id := s.NextOf(windows, from, to); id >= 0; id = s.NextOf(windows, id+1, to) {
		if !open || isOpen(s, id) {
			return id
		}
	}
	if sites == nil {
		return -1
	}
	for id := s.NextOf(sites, from, to); id >= 0; id = s.NextOf(sites, id+1, to) {
		found := false
		if inGuest(s, id, func() { found = findWindow(s, 0, s.Prog.Nodes[0].End, open) >= 0 }); found {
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
	return s.Prog.Windows != nil && child != 0 && hosts(s, child) && holdIfOpen(s, child)
}

func holdIfOpen(s *State, child int32) bool {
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
	held := s.Mail.Held
	for i, h := range held {
		if h.On == Kept || i > 0 && h.On == held[i-1].On && h.In == held[i-1].In {
			continue
		}
		was := s.Enter(h.In)
		if s.WindowIn(h.On) >= 0 {
			s.Hold(h.On)
		}
		s.Switch(was)
	}
}

// Barred returns the held node that keeps a node from starting, or -1. The
// nearest held node, open window or unbarred reaction above it decides. The root of a
// guest stands for the nodes around it.
func (s *State) Barred(id int32) int32 {
	if s.Flags&Holding == 0 {
		return -1
	}
	held := s.Marks(s.Prog.HeldAt)
	for ; id >= 0; id = s.Prog.Nodes[id].Parent {
		if s.Prog.Windows.Has(id) && isOpen(s, id) || s.Prog.Unbarred.Has(id) {
			return -1
		}
		if held.Has(id) {
			return id
		}
	}
	g := s.Guest()
	if g == nil {
		return -1
	}
	was := s.Switch(g.Site)
	by := s.Barred(g.Site.Node)
	s.Switch(was)
	return min(by, 0)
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
