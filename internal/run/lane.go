package run

import "math"

// Lane is what a crowd lends to the brain that one of its workers is updating.
type Lane struct {
	// Left is how many more states this agent's searches may expand this frame.
	Left int
	// Starved records that a search wanted more than it was allowed.
	Starved bool
	// Writes are the changes to shared blackboards that wait for the frame's end.
	Writes []func()
}

// Allowance returns how many states a search may expand now. Outside a crowd
// there is no limit.
func (s *State) Allowance() int {
	if s.Lane == nil {
		return math.MaxInt
	}
	return s.Lane.Left
}

// Spend records that a search expanded n states, and whether it would have
// expanded more had Allowance let it.
func (s *State) Spend(n int, starved bool) {
	if l := s.Lane; l != nil {
		l.Left -= n
		l.Starved = l.Starved || starved
	}
}
