package brain

// Forecast says, with no brain to hand, what one of an older definition may lose when it is
// moved to this one by [Brain.Reload] or [Brain.Migrate]: the runs that would start afresh if they
// were in progress, and the variables, cooldowns and timers that would be forgotten. It names only
// the outermost of the runs. A node's own Check may refuse more, as a planner does with a plan
// that no longer works.
//
// Alike reports whether the two have the same nodes and names of variables. If they do, and
// nothing is lost, [Brain.Load] takes old saves as they are.
func (d *Definition[A]) Forecast(old *Definition[A]) (lost []Fate, alike bool) {
	return d.core.forecast(&old.core)
}

func (d *definition) forecast(old *definition) ([]Fate, bool) {
	lost, alike := d.schema().Forecast(old.schema(), func(node int32) bool { return old.outline.Nodes[node].Role != RoleCondition })
	return fatesOf(lost), alike
}
