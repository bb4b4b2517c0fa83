package keep

import "time"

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
	Seen   ID       // the nearest raider in sight
	Events []string `wits:"reuse" load:"-"` // what has happened to it in this frame

	// What it means to do. Step clears the first three.
	Velocity Vec
	Blow     Blow
	Deed     Deed
	Anim     Anim
	Path     []Vec `wits:"reuse" load:"-"` // the way that it is walking, for the window

	Post           Vec // where it stands when it has nothing to do
	Tired, Thirsty int // a villager's needs, in frames

	world *World `wits:"shared"`
}

// Blow is damage to one raider, if that is in reach, or to all near a point.
type Blow struct {
	Target ID
	Centre Vec
	Reach  float64
	Damage int
}

// Deed is something that a unit does to the world, other than moving and striking.
type Deed int

// The deeds.
const (
	NoDeed Deed = iota
	Summon
	Enrage
	Forge
	Rest
	Drink
)

// Anim is an animation that is playing.
type Anim struct {
	Clip        string // a name in Clips
	Time, Speed int    // in hundredths of a frame, and those in a frame
	Aim         Vec
}

// Clip gives the frames on which an animation sends "anim.hit" and "anim.end".
// One that has neither is a pose.
type Clip struct {
	Hit, End int
	Area     float64 // the radius of the warning that is shown at its aim
}

// Clips are the animations.
var Clips = map[string]Clip{
	"cleave":  {Hit: 36, End: 84},
	"slam":    {Hit: 66, End: 96, Area: 2.2},
	"inferno": {Hit: 150, End: 170},
	"claw":    {Hit: 30, End: 54},
	"thrust":  {Hit: 24, End: 66},
	"hammer":  {Hit: 30, End: 48},
	"roar":    {}, "stunned": {}, "look": {}, "cower": {}, "sleep": {}, "drink": {},
}

// Progress returns how near the animation is to its hit, which is at 1.
func (a Anim) Progress() float64 { return float64(a.Time) / float64(100*max(1, Clips[a.Clip].Hit)) }

// Alive reports whether it is in the world.
func (u *Unit) Alive() bool { return u.HP > 0 }

// Health returns the share of its hit points that it has left.
func (u *Unit) Health() float64 { return float64(u.HP) / float64(u.MaxHP) }

// Where returns the position of another unit.
func (u *Unit) Where(id ID) Vec { return u.world.Units[id].At }

// World returns the world that it is in, to read.
func (u *Unit) World() *World { return u.world }

// Walk has it head for a point during the next step, and stop there.
func (u *Unit) Walk(to Vec, speed float64) {
	u.Velocity = u.At.Toward(to).Times(min(speed, u.At.Distance(to)*Rate))
}

func (u *Unit) tell(event string) { u.Events = append(u.Events, event) }

func (u *Unit) animate() {
	if u.Anim.Clip == "" {
		return
	}
	clip, before := Clips[u.Anim.Clip], u.Anim.Time
	u.Anim.Time += u.Anim.Speed
	passes := func(frame int) bool { return before < 100*frame && 100*frame <= u.Anim.Time }
	if passes(clip.Hit) {
		u.tell("anim.hit")
	}
	if passes(clip.End) {
		u.tell("anim.end")
	}
}

// Rate is the number of frames in a second.
const Rate = 60

// Tick is the length of a frame.
const Tick = time.Second / Rate
