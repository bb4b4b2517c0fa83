package run

import "unsafe"

// Draft is a program while it is being built.
type Draft struct {
	Infos []*Info // one for each node added so far
	Node  int32   // the node being built
	// Finish is called in order once every node is built and every slot has its
	// offset, unless there were mistakes.
	Finish []func(*Program)
}

// Info is what the paradigms and the core tell each other about a node beyond
// the public Node.
type Info struct {
	// Latches keeps a finished root running, so that it is not started again.
	Latches bool
	// Vigilant nodes hear events, and are updated once a frame, even while they
	// are suspended. They also hear events taken beneath them. Sorting that out
	// is then their own business.
	Vigilant bool
	// Passive nodes have no Update: their host starts and ends them by hand.
	Passive bool

	// Shortcut describes the node to a host that would rather do its work in
	// line than call it. The core drops it unless the node turns out to be Bare
	// and its Update to be the function that ShortcutOf identifies, since a
	// wrapper may have changed the node.
	Shortcut   any
	ShortcutOf unsafe.Pointer

	// The core sets the rest when the node is built.

	Update   any  // the node's func(*brain.Context[A]) brain.Status
	Bare     bool // it has no callback but Update and Check, and no per-run slot
	Windowed bool // it is a window, or has one beneath it
}

// DraftOf returns the Draft of a *brain.Builder, which is its first field.
func DraftOf[B any, P interface {
	*B
	Warnf(format string, args ...any)
}](b P) *Draft {
	return (*Draft)(unsafe.Pointer(b))
}

// Self returns the Info of the node being built.
func (d *Draft) Self() *Info { return d.Infos[d.Node] }

// Identity tells one func value from another. F must be a func type.
func Identity[F any](f F) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}
