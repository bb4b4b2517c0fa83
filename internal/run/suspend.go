package run

import (
	"errors"
	"math"
)

// Suspended reports whether a node is frozen, by its host or from further up.
func (s *State) Suspended(id int32) bool { return s.Flags&Suspending != 0 && suspended(s, id) }

func suspended(s *State, id int32) bool {
	if s.Pauses > 0 {
		return true
	}
	marks := s.Marks(s.Prog.SuspendedAt)
	for ; id >= 0; id = s.Prog.Nodes[id].Parent {
		if marks.Has(id) {
			return true
		}
	}
	g := s.Guest()
	if g == nil {
		return false
	}
	was := s.Switch(g.Site)
	is := suspended(s, g.Site.Node)
	s.Switch(was)
	return is
}

// Suspend is brain.Context.Suspend.
func (s *State) Suspend(child int32) {
	if child == 0 || !hosts(s, child) || !s.Running(child) {
		return
	}
	frozen := s.Suspended(child)
	s.Marks(s.Prog.SuspendedAt).Set(child)
	s.Flags |= Suspending
	if !frozen {
		freeze(s, child)
	}
}

// Resume is brain.Context.Resume.
func (s *State) Resume(child int32) {
	if child == 0 || !hosts(s, child) || !s.Marks(s.Prog.SuspendedAt).Has(child) {
		return
	}
	s.Marks(s.Prog.SuspendedAt).Clear(child)
	if !s.Suspended(child) {
		thaw(s, child)
		holdForEvents(s) // its windows are open again
	}
}

// Pause suspends the whole brain.
func Pause(s *State) {
	if s.Pauses == math.MaxUint16 {
		faultf(s, "the brain is suspended %d times over; match each Suspend with a Resume", s.Pauses)
		return
	}
	s.Flags |= Suspending
	if s.Pauses++; s.Pauses == 1 && s.Running(0) {
		freeze(s, 0)
	}
}

// Unpause undoes one [Pause].
func Unpause(s *State) {
	if s.Pauses == 0 {
		s.Fault(s.Node, errors.New("the brain is not suspended; match each Resume with a Suspend"))
		return
	}
	if s.Pauses--; s.Pauses == 0 && s.Running(0) {
		thaw(s, 0)
	}
}

// freeze tells a subtree that it is suspended, children first, and stops its timers.
func freeze(s *State, id int32) {
	eachAwakeChild(s, id, freeze)
	if !s.Started(id) {
		return
	}
	for _, at := range s.Prog.Nodes[id].Timers {
		*at.In(s) = ^s.Elapsed(*at.In(s))
	}
	s.startTimers(s.Prog.Nodes[id].Unpaused)
	callAs(s, id, s.Prog.Callbacks[id].Suspend)
	if s.Flags&Observed != 0 {
		s.Extra.Tracer.Suspended(s, id)
	}
}

// thaw tells a subtree that it goes on, parents first, and lets its timers count on.
func thaw(s *State, id int32) {
	if s.Started(id) {
		if s.Flags&Observed != 0 {
			s.Extra.Tracer.Resumed(s, id)
		}
		// The children have not been told yet, so to this callback they must
		// still look frozen, or one that it resumed would be told twice.
		marks := s.Marks(s.Prog.SuspendedAt)
		marks.Set(id)
		callAs(s, id, s.Prog.Callbacks[id].Resume)
		marks.Clear(id)
		s.startTimers(s.Prog.Nodes[id].Timers)
	}
	eachAwakeChild(s, id, thaw)
}

// eachAwakeChild visits the running children that their host has not suspended.
func eachAwakeChild(s *State, id int32, visit func(*State, int32)) {
	if s.Prog.Guests.Has(id) {
		inGuest(s, id, func() { visit(s, 0) })
	}
	end := s.Prog.Nodes[id].End
	for child := s.Next(id+1, end); child >= 0; child = s.Next(s.Prog.Nodes[child].End, end) {
		if !s.Marks(s.Prog.SuspendedAt).Has(child) {
			visit(s, child)
		}
	}
}

// pollSuspended lets the suspended machines test their forced transitions.
func pollSuspended(s *State) {
	polling, end := s.Prog.PollsSuspended, int32(len(s.Prog.Nodes))
	for id := s.NextOf(polling, 0, end); id >= 0; id = s.NextOf(polling, id+1, end) {
		if s.Prog.Guests.Has(id) {
			inGuest(s, id, func() { pollSuspended(s) })
		} else if s.Started(id) && s.Suspended(id) {
			s.Node = id
			back := s.Charge(id, Working)
			s.Prog.Callbacks[id].Update(s)
			s.EndCharge(back)
		}
	}
	s.Node = 0
}
