package brain

import "github.com/wits/wits/internal/run"

// Run gives a child its frame: it starts the child if need be, updates it, and
// ends it if it has finished.
//
// A child that is suspended, or that a hold keeps from starting, is left alone
// and counts as Running. So does any child once an event has ended or suspended
// the host in the middle of its Update.
func (c *Context[A]) Run(child Child) Status { return c.core.Run(child) }

func (c *core) Run(child Child) Status {
	switch host := c.s.Node; {
	case int32(child) <= host || int32(child) > c.def.nodes[host].last: // hosts is too big to inline
		c.stranger(child)
		return Failure
	case !c.s.Running(host):
		return c.tooLate()
	case c.s.Flags&run.Careful != 0:
		return c.runCarefully(int32(child))
	}
	return c.run(int32(child))
}

// tooLate is Run for a host that has ended, whose child nothing would ever end.
func (c *core) tooLate() Status {
	if c.s.Flags&run.Drained == 0 {
		c.faultf("a child was run after its host had ended; run children in Update")
	}
	return Running
}

// Abort ends a child's run at once, whatever windows it has open. It does
// nothing to a child that is not running, or to the zero Child.
func (c *Context[A]) Abort(child Child) { c.core.Abort(child) }

func (c *core) Abort(child Child) {
	if child != 0 && c.hosts(child) {
		c.abort(int32(child))
	}
}

// TryAbort aborts a child unless it has an open window, and reports whether it
// is out of the way. If not, the child is held as by [Context.Hold]: go on
// running it, and decide afresh next frame.
func (c *Context[A]) TryAbort(child Child) bool { return c.core.TryAbort(child) }

func (c *core) TryAbort(child Child) bool {
	if c.Hold(child) {
		return false
	}
	c.Abort(child)
	return true
}

// Hold reports whether a child has an open window. If so, then for the rest of
// this call nothing beneath the child starts outside an open window, so that a
// string of windows cannot keep the host waiting for ever.
func (c *Context[A]) Hold(child Child) bool { return c.core.Hold(child) }

func (c *core) Hold(child Child) bool {
	s := &c.s
	if s.Prog.Windows == nil || child == 0 || !c.hosts(child) {
		return false
	}
	window := s.WindowIn(int32(child))
	if window < 0 {
		return false
	}
	s.Hold(int32(child))
	if c.Observed() {
		c.Report(child, Record{Kind: Held, Other: int(window)})
	}
	return true
}

// Held reports whether a hold further up keeps the current node from starting
// children. A host that would abort one child to start another should then go
// on with the one that it has.
func (c *Context[A]) Held() bool { return c.core.Held() }

func (c *core) Held() bool { return c.s.Barred(c.s.Node) >= 0 }

// Refuses reports whether a child that is not running says that it would fail at
// once. See [Node.Refuses]. A decorator that gives its child's failure can ask this
// in its own Refuses.
func (c *Context[A]) Refuses(child Child) bool { return c.core.Refuses(child) }

func (c *core) Refuses(child Child) bool {
	s, id := &c.s, int32(child)
	if child == 0 || !c.hosts(child) || s.Running(id) {
		return false
	}
	if s.Forced(id) {
		return c.ext.overrides.Results[int(id)] == Failure
	}
	refuses, host := c.def.nodes[id].refuses, s.Node
	if refuses == nil {
		return false
	}
	s.Node = id
	refused := refuses(c)
	s.Node = host
	return refused
}

// Running reports whether a child has started and not yet ended.
func (c *Context[A]) Running(child Child) bool { return c.core.Running(child) }

func (c *core) Running(child Child) bool {
	return child > 0 && int(child) < len(c.def.nodes) && c.s.Started(int32(child))
}

// Current returns the first child for which the last Run gave Running and that
// has not been aborted since, or zero. A host that runs one child at a time can
// use it for its cursor, and need no slot.
func (c *Context[A]) Current() Child { return c.core.Current() }

func (c *core) Current() Child {
	s := &c.s
	return Child(max(0, s.Next(s.Node+1, c.def.nodes[s.Node].last+1)))
}

// hosts reports whether child lies beneath the current node, and faults if not.
func (c *core) hosts(child Child) bool {
	if host := c.s.Node; int32(child) > host && int32(child) <= c.def.nodes[host].last {
		return true
	}
	c.stranger(child)
	return false
}

func (c *core) stranger(child Child) {
	c.faultf("node %d is not one of its children; use a Child that Add returned to this Build", child)
}

// run is Run for a brain in which nothing is unusual.
func (c *core) run(id int32) Status {
	s, n := &c.s, &c.def.nodes[id]
	host := s.Node
	s.Node = id
	if !s.Running(id) {
		if s.SetRunning(id); n.fresh {
			s.Begin(id)
		}
		if n.start != nil {
			if n.start(c); c.overtaken(id) {
				s.Node = host
				return Running
			}
		}
	}
	status := n.update(c)
	if status != Running {
		status = c.finish(id, n, status)
	}
	s.Node = host
	return status
}

func (c *core) runCarefully(id int32) Status {
	s := &c.s
	if s.Flags&run.Delivering != 0 {
		c.faultf("a child was run while an event was being delivered; note the event, and run the child in Update")
		return Running
	}
	if parent := s.Prog.Nodes[id].Parent; parent >= 0 && !s.Running(parent) || s.Suspended(id) {
		return Running
	}
	if forced := c.forcedResult(id); forced != 0 {
		return forced
	}
	if !s.Started(id) {
		if by := s.Barred(id); by >= 0 && !c.def.nodes[id].test {
			s.Wait(id)
			c.notify(Record{Kind: Declined, Node: int(id), Other: int(by), Text: "kept from starting by a hold"})
			return Running
		}
		if s.Running(id) {
			s.Unwait(id)
		}
		if c.begin(id); c.overtaken(id) {
			return Running
		}
	}
	return c.run(id)
}

// overtaken reports whether an event has ended or suspended a node in the
// middle of one of its callbacks.
func (c *core) overtaken(id int32) bool {
	return c.s.Flags&run.Drained != 0 && (!c.s.Running(id) || c.s.Suspended(id))
}

// begin starts a node without updating it.
func (c *core) begin(id int32) {
	s := &c.s
	s.Begin(id)
	c.notify(Record{Kind: Started, Node: int(id)})
	c.callAs(id, c.def.nodes[id].start)
}

// callAs calls one of a node's callbacks, if it has it.
func (c *core) callAs(id int32, callback func(*core)) {
	if callback != nil {
		host := c.s.Node
		c.s.Node = id
		callback(c)
		c.s.Node = host
	}
}

// finish ends the current node, whose Update has returned status.
func (c *core) finish(id int32, n *node, status Status) Status {
	if status != Success && status != Failure {
		c.faultf("Update returned %v; return Running, Success or Failure", status)
		status = Failure
	}
	if c.s.Flags&run.Drained != 0 && c.overtaken(id) {
		return Running
	}
	if id != 0 || !c.def.latches {
		c.end(id, n, status)
	}
	return status
}

func (c *core) abort(id int32) {
	s := &c.s
	switch {
	case !s.Running(id):
	case !s.Started(id):
		s.Unwait(id)
		s.Marks(s.Prog.SuspendedAt).Clear(id)
	default:
		host := s.Node
		s.Node = id
		c.end(id, &c.def.nodes[id], Aborted)
		s.Node = host
	}
}

// end ends the run of the current node, children first.
func (c *core) end(id int32, n *node, how Status) {
	s := &c.s
	if n.unwind != nil {
		n.unwind(c)
	}
	if n.last > id {
		for child := s.Next(id+1, n.last+1); child >= 0; child = s.Next(child+1, n.last+1) {
			c.abort(child)
		}
	}
	// The marks go first, so that an End that panics is not called again.
	s.ClearRunning(id)
	if s.Flags&(run.Suspending|run.Holding) != 0 {
		s.Marks(s.Prog.SuspendedAt).Clear(id)
		if s.Flags&run.Holding != 0 {
			s.Marks(s.Prog.HeldAt).Clear(id)
		}
	}
	if n.end != nil {
		n.end(c, how)
	}
	if n.refs {
		s.Release(id)
	}
	if c.Observed() {
		c.notify(Record{Kind: Ended, Node: int(id), Status: how})
	}
}
