// Package guest runs behaviours that are chosen while the game runs, as when an anvil, a
// weapon or a quest brings its own.
//
//	var uses guest.Library[*Villager]
//	using := brain.NewKey[string]("using")
//	def, err := brain.Compile(bt.Selector(guest.Run(&uses, using), wander), using)
//	mind := def.New(1)
//
//	err = uses.Add("anvil", bt.Sequence(heat, hammer, quench))
//	using.Set(mind, "anvil")
//
// A guest behaves as it would if it were compiled in. It shares its host's clock, generator,
// blackboard, events, windows and suspension, and is in the host's snapshots and saves.
package guest
