package run

import "slices"

// Gate is the Shortcut of a decorator that may keep running for a while and yet never
// start its child, as a claim does that another agent wins. A host need not count
// such a run as an attempt.
type Gate struct {
	// StayedShut is scratch. The decorator sets it as a run ends, and the host that
	// reads it clears it.
	StayedShut SlotOf[bool]
	// ByKey says that its Refuses reads a variable.
	ByKey bool
}

// RefusesByKey reports whether the Refuses of the child that was added last may read a
// variable. If so, a host that sets one before the child starts cannot go by it.
func (d *Draft) RefusesByKey(child int32) bool {
	return child > 0 && slices.ContainsFunc(d.Infos[child:], func(info *Info) bool {
		gate, _ := info.Shortcut.(Gate)
		return gate.ByKey || info.Site != nil
	})
}

// Router is a Shortcut that knows what its node does when a child fails.
type Router interface {
	// OnFailure reports whether the node then fails too, and whether it instead goes on to
	// later children, one of which it would have aborted had the child kept running.
	OnFailure(child int32) (fails, spares bool)
}
