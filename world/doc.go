// Package world snapshots, restores, checksums, saves and loads all the parts of a game
// in one call: its crowds, brains and boards, and its own state.
//
//	w, err := world.New(
//		world.State("game", &game),
//		world.Board("squad", squad),
//		world.Brain("boss", boss),
//		world.Crowd("adds", adds),
//	)
//	var past world.Snapshot
//	err = w.Snapshot(&past)
//	err = w.Restore(&past)
//
// Each call is all or nothing: after an error, every part is as it was. Pools of claims
// are on their boards, and jobs follow their brains, so neither is a part of its own.
package world
