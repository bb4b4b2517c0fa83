package crowd

// Fill makes a crowd seem to have all the members and events that it can hold.
func (c *Crowd[A]) Fill() {
	c.core.count, c.core.post.waiting = maxMembers, make([]queuedEvent, maxWaiting)
}
