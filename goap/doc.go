// Package goap is goal-oriented action planning: the game says what each action
// needs and gives, and the agent works out the cheapest way to a goal.
//
//	d := goap.NewDomain[*Settler]()
//	axe := d.Bool("has axe").Sense((*Settler).HasAxe)
//	wood := d.Int("wood").Sense((*Settler).Wood)
//
//	d.Action("fetch axe").Gives(axe.Set()).Cost(2).Runs(fetchAxe)
//	d.Action("chop").Needs(axe.True()).Gives(wood.Add(2)).Runs(chop)
//	d.Action("gather").Gives(wood.Add(1)).Cost(3).Runs(gather)
//
//	def, err := brain.Compile(goap.Planner(d, d.Goal("stock up", wood.AtLeast(4))))
//
// A [Domain] holds the facts and the actions. [Planner] is the behaviour that
// chooses among goals, runs a plan and plans again as the world changes. A
// [Solver] finds the same plans with no brain, and says why when there is none.
//
// [NewTargets] lets an action range over things that the game lists, such as places.
//
// A plan is always valid, and is the cheapest unless [Goal.Within] allows more.
// Searches are bounded by a count of states and never by time, so the same
// inputs give the same plan on every machine.
//
// A domain can have 100,000 facts and 100,000 actions, and be used with 1,000
// goals at once.
package goap
