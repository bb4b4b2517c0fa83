// Package bt has the composites, decorators and leaves of behaviour trees.
//
//	def, err := brain.Compile(bt.ReactiveSelector(
//		bt.Guard(brain.If("sees player", (*Guard).Sees), bt.Cooldown(2*time.Second,
//			bt.Sequence(bt.Timeout(5*time.Second, chase), strike),
//		)),
//		bt.Forever(bt.Sequence(patrol, bt.Wait[*Guard](time.Second))),
//	))
//	mind := def.New(seed)                 // once for each guard
//	status, err := mind.Update(guard, dt) // once a frame
//
// A child can be any behaviour: a task, a condition, another tree, a machine, a
// reasoner or a planner. A node that finishes, or is aborted, first aborts the
// children that are still running, first to last.
//
// Each run of a node starts fresh. Only the cooldowns, [Once], [Limit] and
// [MemorySequence] remember anything from one run to the next.
//
// A leaf with no agent in its arguments needs the agent's type spelt out, as
// [Wait] does above.
package bt
