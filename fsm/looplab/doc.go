// Package looplab connects wits to github.com/looplab/fsm.
//
// [Table] turns a table of its events into a machine of ours, which can be
// saved, suspended and debugged like any other:
//
//	door := looplab.Table[*Door]("closed", events).
//		Runs("opening", swing).
//		Callback("enter_open", creak)
//
// [Follow] lets a live machine that the game already owns choose an agent's
// behaviour, and [Fire] lets that behaviour fire the machine's events:
//
//	guard := looplab.Follow(events, (*Guard).Machine).
//		Runs("patrol", bt.Sequence(walk, looplab.Fire[*Guard]("tire"))).
//		Runs("rest", nap)
package looplab
