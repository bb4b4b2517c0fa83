package brain

// Run gives a child its frame: it starts the child if need be, updates it, and
// ends it if it has finished.
//
// A child that is suspended, or that a hold keeps from starting, is left alone
// and counts as Running. So does any child once an event has ended or suspended
// the host in the middle of its Update.
func (c *Context[A]) Run(child Child) Status { return Status(c.core.s.Run(int32(child))) }

// Abort ends a child's run at once, whatever windows it has open. It does
// nothing to a child that is not running, or to the zero Child.
func (c *Context[A]) Abort(child Child) { c.core.s.Abort(int32(child)) }

// TryAbort aborts a child unless it has an open window, and reports whether it
// is out of the way. If not, the child is held as by [Context.Hold]: go on
// running it, and decide afresh next frame.
func (c *Context[A]) TryAbort(child Child) bool { return c.core.tryAbort(int32(child)) }

func (c *core) tryAbort(child int32) bool {
	if c.s.HoldIfOpen(child) {
		return false
	}
	c.s.Abort(child)
	return true
}

// Hold reports whether a child has an open window. If so, then for the rest of
// this call nothing beneath the child starts outside an open window, so that a
// string of windows cannot keep the host waiting for ever.
func (c *Context[A]) Hold(child Child) bool { return c.core.s.HoldIfOpen(int32(child)) }

// Held reports whether a hold further up keeps the current node from starting
// children. A host that would abort one child to start another should then go
// on with the one that it has.
func (c *Context[A]) Held() bool { return c.core.s.Barred(c.core.s.Node) >= 0 }

// Refuses reports whether a child that is not running says that it would fail at
// once. See [Node.Refuses]. A decorator that gives its child's failure can ask this
// in its own Refuses.
func (c *Context[A]) Refuses(child Child) bool { return c.core.s.Refuses(int32(child)) }

// Running reports whether a child has started and not yet ended.
func (c *Context[A]) Running(child Child) bool { return c.core.started(int32(child)) }

func (c *core) started(child int32) bool {
	return child > 0 && int(child) < len(c.s.Prog.Nodes) && c.s.Started(child)
}

// Current returns the first child for which the last Run gave Running and that
// has not been aborted since, or zero. A host that runs one child at a time can
// use it for its cursor, and need no slot.
func (c *Context[A]) Current() Child { return Child(c.core.s.Current()) }
