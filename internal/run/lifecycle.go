package run

import "strconv"

// Run is brain.Context.Run.
func (s *State) Run(child int32) Status {
	switch host := s.Node; {
	case child <= host || child > s.Prog.Callbacks[host].Last: // hosts is too big to inline
		notAChild(s, child)
		return Failure
	case !s.Running(host):
		return runTooLate(s)
	case s.Flags&Careful != 0:
		return runCarefully(s, child)
	}
	return UpdateQuickly(s, child)
}

// runTooLate is Run for a host that has ended, whose child nothing would ever end.
func runTooLate(s *State) Status {
	if s.Flags&Drained == 0 {
		faultf(s, "a child was run after its host had ended; run children in Update")
	}
	return Running
}

// Abort is brain.Context.Abort.
func (s *State) Abort(child int32) {
	if child != 0 && hosts(s, child) {
		Abort(s, child)
	}
}

// Current is brain.Context.Current.
func (s *State) Current() int32 {
	return max(0, s.Next(s.Node+1, s.Prog.Callbacks[s.Node].Last+1))
}

// Refuses is brain.Context.Refuses.
func (s *State) Refuses(child int32) bool {
	if child == 0 || !hosts(s, child) || s.Running(child) {
		return false
	}
	if s.Forced(child) {
		return forcedResult(s, child) == Failure
	}
	refuses, host := s.Prog.Callbacks[child].Refuses, s.Node
	if refuses == nil {
		return false
	}
	s.Node = child
	refused := refuses(s)
	s.Node = host
	return refused
}

// hosts reports whether child lies beneath the current node, and faults if not.
func hosts(s *State, child int32) bool {
	if host := s.Node; child > host && child <= s.Prog.Callbacks[host].Last {
		return true
	}
	notAChild(s, child)
	return false
}

func notAChild(s *State, child int32) {
	faultf(s, "node %d is not one of its children; use a Child that Add returned to this Build", child)
}

// UpdateQuickly gives any node its frame, in a brain that has no Careful flag.
func UpdateQuickly(s *State, id int32) Status {
	n, host := &s.Prog.Callbacks[id], s.Node
	s.Node = id
	if !s.Running(id) {
		if s.SetRunning(id); n.Fresh {
			s.Begin(id)
		}
		if n.Start != nil {
			if n.Start(s); overtaken(s, id) {
				s.Node = host
				return Running
			}
		}
	}
	status := n.Update(s)
	if status != Running {
		status = Finish(s, id, n, status)
	}
	s.Node = host
	return status
}

func runCarefully(s *State, id int32) Status {
	if s.Flags&Delivering != 0 {
		faultf(s, "a child was run while an event was being delivered; note the event, and run the child in Update")
		return Running
	}
	if parent := s.Prog.Nodes[id].Parent; parent >= 0 && !s.Running(parent) || s.Suspended(id) {
		return Running
	}
	if s.Forced(id) {
		result := forcedResult(s, id)
		if Abort(s, id); s.Flags&Observed != 0 {
			s.Extra.Tracer.Overridden(s, id, result)
		}
		return result
	}
	fresh := !s.Started(id)
	if fresh {
		if by := s.Barred(id); by >= 0 && !s.Prog.Callbacks[id].Test {
			if s.Wait(id); s.Flags&Observed != 0 {
				s.Extra.Tracer.Barred(s, id, by)
			}
			return Running
		}
		if s.Running(id) {
			s.Unwait(id)
		}
	}
	status, back := Running, s.Charge(id, Updating)
	if fresh {
		start(s, id)
	}
	if !fresh || !overtaken(s, id) {
		status = UpdateQuickly(s, id)
	}
	s.EndCharge(back)
	return status
}

// overtaken reports whether an event has ended or suspended a node in the
// middle of one of its callbacks.
func overtaken(s *State, id int32) bool {
	return s.Flags&Drained != 0 && (!s.Running(id) || s.Suspended(id))
}

// start starts a node without updating it.
func start(s *State, id int32) {
	s.Charge(id, Starting|CountOnly)
	if s.Begin(id); s.Flags&(Observed|Overridden) != 0 {
		TraceStart(s, id)
	}
	callAs(s, id, s.Prog.Callbacks[id].Start)
}

// TraceStart reports a node that has begun, and whose Start comes next. If an
// observer panics, the node is forgotten, so that it gets no End either.
func TraceStart(s *State, id int32) {
	if p := s.Guide(); p != nil {
		p.Started(s, id)
	}
	if s.Flags&Observed == 0 {
		return
	}
	told := false
	defer func() {
		if !told {
			s.Forget(id)
		}
	}()
	s.Extra.Tracer.Started(s, id)
	told = true
}

// callAs calls one of a node's callbacks, if it has it.
func callAs(s *State, id int32, callback func(*State)) {
	if callback != nil {
		host, back := s.Node, s.Charge(id, Working)
		s.Node = id
		callback(s)
		s.EndCharge(back)
		s.Node = host
	}
}

// Finish ends the current node, whose Update has returned a status other than
// Running. It returns the status that counts.
func Finish(s *State, id int32, n *Callbacks, status Status) Status {
	if status != Success && status != Failure {
		RefuseStatus(s, status)
		status = Failure
	}
	if s.Flags&Drained != 0 && overtaken(s, id) {
		return Running
	}
	if id != 0 || !s.Prog.Latches {
		end(s, id, n, status)
	}
	return status
}

// RefuseStatus is the fault of an Update that returns none of the three that it may.
func RefuseStatus(s *State, status Status) {
	name := "aborted"
	if status != Aborted {
		name = "Status(" + strconv.Itoa(int(status)) + ")"
	}
	faultf(s, "Update returned %s; return Running, Success or Failure", name)
}

// Abort ends the run of any node, if it has one.
func Abort(s *State, id int32) {
	switch {
	case !s.Running(id):
	case !s.Started(id):
		s.Forget(id)
	default:
		host, back := s.Node, s.Charge(id, Working)
		s.Node = id
		end(s, id, &s.Prog.Callbacks[id], Aborted)
		s.EndCharge(back)
		s.Node = host
	}
}

// end ends the run of the current node, children first.
func end(s *State, id int32, n *Callbacks, how Status) {
	if n.Unwind != nil {
		n.Unwind(s)
	}
	if n.Last > id {
		for child := s.Next(id+1, n.Last+1); child >= 0; child = s.Next(child+1, n.Last+1) {
			Abort(s, child)
		}
	}
	// The marks go first, so that an End that panics is not called again.
	s.ClearRunning(id)
	if s.Flags&(Suspending|Holding) != 0 {
		s.Marks(s.Prog.SuspendedAt).Clear(id)
		if s.Flags&Holding != 0 {
			s.Marks(s.Prog.HeldAt).Clear(id)
		}
	}
	if n.End != nil {
		n.End(s, how)
	}
	if n.refs {
		s.Release(id)
	}
	if s.Flags&Observed != 0 {
		s.Extra.Tracer.Ended(s, id, how)
	}
}
