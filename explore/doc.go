// Package explore tries every order in which things can happen to a brain, and
// hands back a shortest one that breaks a claim:
//
//	search := explore.Search[*Boss]{
//		Brain: def.New(1), Agent: boss, Delta: 100 * time.Millisecond,
//		Events: []brain.Event{{Name: "stunned"}, {Name: "killed"}},
//		Moves:  []explore.Move{{Name: "wound", Do: func() error { boss.HP = 0.4; return nil }}},
//		Never: []explore.Claim{{Name: "casts while stunned", Holds: func(m *explore.Moment) bool {
//			return m.Running("cast") && m.Running("stun")
//		}}},
//	}
//	result, err := search.Run(ctx)
//
// It runs the real brain, by snapshot and restore, breadth first. It has no model of its
// own and knows no paradigm, so a game's own nodes are explored too. States that differ
// only in the clock are one state, so a brain with cooldowns has finitely many.
//
// Package playtest runs the same search from a designer's file.
package explore
