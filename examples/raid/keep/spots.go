package keep

// Spot is one of the sides from which an add can come at its prey.
type Spot int

// Spots is how many there are.
const Spots = 8

var sides = [Spots]Vec{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0.7, 0.7}, {-0.7, -0.7}, {-0.7, 0.7}, {0.7, -0.7}}

// Ring is how far from their prey the adds wait for their turn.
const Ring = 2.2

// Flank returns the point at a distance from the prey, on one side.
func (w *World) Flank(s Spot, distance float64) Vec {
	return w.Units[w.Prey].At.Plus(sides[s].Times(distance))
}

// Flank is [World.Flank], for an add.
func (u *Unit) Flank(s Spot, distance float64) Vec { return u.world.Flank(s, distance) }

// Prey returns the raider whom the adds are after.
func (u *Unit) Prey() ID { return u.world.Prey }

// HasRoom reports whether no obstacle is in the way of a spot.
func (w *World) HasRoom(s Spot) bool { return walkable(w.Units[w.Prey].At, w.Flank(s, Ring)) }
