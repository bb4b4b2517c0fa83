// Package crowd runs many agents of one definition, on several cores if need be.
//
//	horde, err := crowd.New(def, func(h crowd.Handle) *Zombie { return &zombies[h.Index()] },
//		crowd.Options[*Zombie]{Workers: 4})
//	h, err := horde.Spawn(seed) // for each zombie
//	err = horde.Update(dt)      // once a frame
//
// A crowd keeps its members' brains side by side in memory, and the game keeps
// the agents. A [Handle] joins the two. Members are in the order of their
// handles' indexes.
//
// The methods of [Crowd] are for the game, between frames. The functions that
// take a Context are for callbacks, on any worker: [Self], [Send], [Spawn],
// [Remove] and [Later]. What those ask for happens at the frame's end in the
// members' order, as do writes to a shared board. So long as a callback changes
// only its own agent, and reads nothing that another changes, the results do
// not depend on the number of workers.
package crowd
