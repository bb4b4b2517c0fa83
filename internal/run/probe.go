package run

// Probe times a brain that is Sampled. That flag keeps the brain on the careful path,
// where each stretch of work is put between [State.Charge] and [State.EndCharge]. Work that
// is not put there goes to the stretch around it.
type Probe interface {
	// Begin comes at the start of an Update or a Send. It may clear Sampled until End,
	// to time the call as a whole on the fast path.
	Begin(s *State)
	// End comes at the end of every call that is not all on the fast path, even after a panic.
	End(s *State)
	// Enter charges the time from now on to a node of the current program. It returns
	// what Leave needs to go back to the node before, or zero if there is nothing to do.
	Enter(s *State, id int32, visit Visit) (back int32)
	Leave(back int32)
}

// Visit says why the engine is at a node.
type Visit uint8

// The visits.
const (
	Working  Visit = iota // for any reason but the next two
	Updating              // to give it its frame
	Starting              // to begin a run

	// CountOnly is added to a visit that is to be counted and not timed. It needs no EndCharge.
	CountOnly Visit = 4
)

// Charge is [Probe.Enter] for a brain that may not be Sampled.
func (s *State) Charge(id int32, visit Visit) (back int32) {
	if s.Flags&Sampled == 0 {
		return 0
	}
	return enterProbe(s, id, visit)
}

// enterProbe is apart so that Charge can be inlined.
//
//go:noinline
func enterProbe(s *State, id int32, visit Visit) int32 { return s.Extra.Probe.Enter(s, id, visit) }

// EndCharge takes what Charge returned.
func (s *State) EndCharge(back int32) {
	if back != 0 {
		s.Extra.Probe.Leave(back)
	}
}

// beginProbe opens an Update or a Send.
func beginProbe(s *State) {
	if s.Flags&Sampled != 0 {
		s.Extra.Probe.Begin(s)
	}
}
