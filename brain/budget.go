package brain

// Expansions returns how many more states this agent's searches may expand in this
// frame, out of a crowd's shared budget. With no budget it is [math.MaxInt]. A planner
// that is allowed too few keeps its place, and goes on in a later frame.
func (c *Context[A]) Expansions() int { return c.core.s.Allowance() }

// Expanded takes n states from [Context.Expansions]. Short says that the search wanted
// more than it was allowed, which gives the agent a share of the next frame's budget.
// The agent keeps its place in the turn until a search says otherwise, so one that is
// given up half way should call Expanded(0, false).
// An n below zero counts as zero, and one above the allowance as all of it.
func (c *Context[A]) Expanded(n int, short bool) {
	c.core.s.Spend(max(0, min(n, c.Expansions())), short)
}
