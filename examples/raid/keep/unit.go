package keep

// ID is a unit's index in the world.
type ID int

// The units. Each kind that there are several of begins at its First.
const (
	Nobody ID = iota
	Tank
	Healer
	Rogue
	Mage
	Archer
	Boss
	FirstAdd
	FirstGuard    = FirstAdd + Adds
	FirstVillager = FirstGuard + Guards
	units         = FirstVillager + Villagers
)

// How many there are of each kind.
const (
	Adds      = 6
	Guards    = 3
	Villagers = 6
)

// IsRaider reports whether it is one of the five who attack the keep.
func (id ID) IsRaider() bool { return Tank <= id && id <= Archer }

// IsAdd reports whether it is one that the boss summons.
func (id ID) IsAdd() bool { return FirstAdd <= id && id < FirstGuard }

// IsGuard reports whether it is one that patrols the yard.
func (id ID) IsGuard() bool { return FirstGuard <= id && id < FirstVillager }

// IsVillager reports whether it is one that takes no part in the fight.
func (id ID) IsVillager() bool { return id >= FirstVillager }

var names = [units]string{
	"nobody", "Brann", "Isolde", "Wren", "Ossian", "Tamsin", "the Castellan",
	"imp 1", "imp 2", "imp 3", "imp 4", "imp 5", "imp 6",
	"Hob", "Garrick", "Maud", "Edda", "Col", "Perrin", "Sib", "Wystan", "Avice",
}

// String returns the unit's name.
func (id ID) String() string { return names[id] }

// Unit is anyone in the keep, and the agent of every brain.
//
// A brain changes only its own unit: it says what that means to do, and [World.Step]
// does it. What it reads of other units stands still until then. So brains can
// think in any order, on any number of workers.
type Unit struct {
	ID        ID
	At        Vec
	Facing    Vec
	HP, MaxHP int

	// What it senses.
	Seen   ID       // the nearest raider that a guard can see
	Events []string `wits:"reuse" load:"-"` // what has happened to it in this frame

	// What it means to do. Step clears the first four.
	Says     string
	Velocity Vec
	Blow     Blow
	Deeds    Deed
	Anim     Anim
	Path     []Vec `wits:"reuse" load:"-"` // the way that it is walking, for the window

	Post           Vec   // where it began
	Beat           []Vec `wits:"shared"` // the corners of a guard's round
	Tired, Thirsty int   // a villager's needs, in frames

	world *World `wits:"shared"`
}

// Blow is damage to a raider who is in reach of the unit, or to all in reach of its aim.
type Blow struct {
	Target ID
	Area   bool `load:"-"`
	Reach  float64
	Damage int
}

// Deed is something that a unit does to the world, other than moving and striking.
type Deed int

// The deeds, which are bits of a set.
const (
	Summon Deed = 1 << iota
	Enrage
	Spark
	Forge
	Rest
	Drink
)

// Alive reports whether it is in the world.
func (u *Unit) Alive() bool { return u.HP > 0 }

// Health returns the share of its hit points that it has left.
func (u *Unit) Health() float64 { return float64(u.HP) / float64(u.MaxHP) }

// Where returns the position of another unit.
func (u *Unit) Where(id ID) Vec { return u.world.Units[id].At }

// Walk has it head for a point during the next step, and stop there.
func (u *Unit) Walk(to Vec, speed float64) {
	u.Velocity = u.At.Toward(to).Times(min(speed, u.At.Distance(to)*Rate))
}

// Beyond appends the rest of a path to a slice: from the last corner that it can walk
// straight to, or all of it if there is none.
func (u *Unit) Beyond(rest, path []Vec) []Vec {
	for i := len(path) - 1; i > 0; i-- {
		if walkable(u.At, path[i]) || u.At.Distance(path[i-1]) < 0.2 {
			return append(rest, path[i:]...)
		}
	}
	return append(rest, path...)
}

func (u *Unit) tell(event string) { u.Events = append(u.Events, event) }
