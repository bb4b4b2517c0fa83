package run

import "time"

// Elapsed returns the time that a timer has counted.
func (s *State) Elapsed(m Mark) time.Duration {
	if m < 0 {
		return ^m
	}
	return s.Now - m
}

// Zero returns a timer of a node that has counted nothing yet.
func (s *State) Zero(id int32) Mark {
	if s.Suspended(id) {
		return ^Mark(0)
	}
	return s.Now
}

// AddToTimers makes those of a node's timers that stand still count some more.
func (s *State) AddToTimers(id int32, d time.Duration) {
	for _, at := range s.Prog.Nodes[id].Timers {
		if m := at.In(s); *m < 0 {
			*m = ^min(s.Elapsed(*m)+d, s.Now)
		}
	}
}

// startTimers lets timers count on from where they stand.
func (s *State) startTimers(timers []Offset[Mark]) {
	for _, at := range timers {
		*at.In(s) = s.Now - s.Elapsed(*at.In(s))
	}
}

// Refund gives the time that it did not count to a suspended child, which may be
// zero, and to all that will resume with it.
func (s *State) Refund(child int32, d time.Duration) {
	if child != 0 {
		refund(s, child, d)
	}
}

func refund(s *State, child int32, d time.Duration) {
	if !s.Started(child) {
		return
	}
	s.AddToTimers(child, d)
	inGuest(s, child, func() { refund(s, 0, d) })
	end, suspended := s.Prog.Nodes[child].End, s.Marks(s.Prog.SuspendedAt)
	for id := s.Next(child+1, end); id >= 0; id = s.Next(s.Prog.Nodes[id].End, end) {
		if !suspended.Has(id) {
			refund(s, id, d)
		}
	}
}
