// Package fsm has state machines whose states run behaviours.
//
//	patrol := fsm.NewState("patrol", walkTheWalls)
//	chase := fsm.NewState("chase", runAtPlayer).OnEnter(shout)
//	dead := fsm.NewState[*Guard]("dead", nil)
//
//	patrol.When(seesPlayer).GoTo(chase)
//	chase.OnFinish().GoTo(patrol)
//
//	guard := fsm.New(patrol, chase, dead)
//	guard.Any().On("killed").Force().GoTo(dead)
//
//	def, err := brain.Compile(guard)
//
// Each frame, a machine takes the first transition that is open, enters the new
// state, and updates its behaviour. So a behaviour that finishes is noticed on
// the next frame. Leaving a state aborts its behaviour, then calls its exit hook.
//
// A machine is itself a behaviour. Package hfsm adds nesting, history, parallel
// regions and final states, and package looplab connects github.com/looplab/fsm.
package fsm
