// Package brain is the contract that every paradigm of wits shares, and the
// state that each agent keeps.
//
// A [Behaviour] describes something that an agent can do. [Compile] checks one
// and turns it into a [Definition], which never changes and which any number of
// agents and goroutines can share. Each agent has a small [Brain] of its own:
//
//	def, err := brain.Compile(bt.Selector(
//		bt.Sequence(brain.If("sees player", (*Guard).Sees), brain.Task("chase", &Chase{})),
//		brain.Task("patrol", &Patrol{}),
//	))
//	mind := def.New(seed)                 // once for each guard
//	status, err := mind.Update(guard, dt) // once a frame
//
// The type parameter A is the game's own agent type. The agent is passed to
// each call and not kept, so it may live wherever the game likes.
//
// A run of a behaviour is a Start, any number of Updates and exactly one End,
// which is told whether the run succeeded, failed or was aborted. Children end
// before their parents, and each run starts with fresh state.
//
// The leaves are made with [Task], [Action], [Do] and [If]. Packages bt, fsm,
// hfsm, utility and goap have the behaviours that host others, and a game can
// write its own with [Builder] and [Node].
package brain
