// Package keep is the toy game of the raid: its map, its units, the rules of the fight
// and the bots that play the raiders. It knows nothing of brains.
package keep

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// World is all that changes in the game. It must not be copied, since its units point to it.
type World struct {
	Seed    uint64
	Frame   int
	Winner  string // "raiders" or "boss", once there is one
	Units   [units]Unit
	Raiders [Archer + 1]Raider // by ID

	Prey    ID  // whom the adds are after
	Victim  ID  // whom the boss last swung at
	Woke    int // the frame on which the boss was first hurt
	Enraged bool
	Blades  int // how many the village has forged; each adds to the adds' damage
	Smashed [len(Places)]bool

	// What has happened in this frame.
	Summoned bool
	News     []string `wits:"reuse"`
	Flashes  []Flash  `wits:"reuse"`

	// MostAttackers is the most adds that have been clawing at once.
	MostAttackers int

	dice rand.PCG
}

// Flash is something for the window to show: a blow, a shot or a spell.
type Flash struct {
	Kind     string
	From, To Vec
	Amount   int
	By       ID // with Text, for speech
	Text     string
}

// Dawn is the frame on which raiders who have not won give up.
const Dawn = 10 * 60 * Rate

// New returns the keep as the raid begins. The seed decides the bots' skill and every roll.
func New(seed uint64) *World {
	w := &World{Seed: seed, Prey: Healer, Victim: Tank}
	w.dice.Seed(seed, 0x7261696421)
	for id := range units {
		w.Units[id] = Unit{ID: id, world: w}
	}
	for i, hp := range [...]int{420, 200, 220, 180, 200} {
		id := Tank + ID(i)
		w.place(id, Vec{5.5 - float64(i), 17.5 + float64(i%2)}, hp)
		w.Raiders[id] = Raider{Reflex: 20 + w.Roll(45)}
	}
	w.place(Boss, Vec{35.5, 11}, 8800)
	for i, beat := range beats {
		w.place(FirstGuard+ID(i), beat[0], 330).Beat = beat
	}
	for i, at := range [Villagers]Vec{{3.5, 8.5}, {5.5, 10.5}, {10.5, 7.5}, {2.5, 11.5}, {8.5, 2.5}, {5.5, 8.5}} {
		u := w.place(FirstVillager+ID(i), at, 50)
		u.Tired, u.Thirsty = w.Roll(40*Rate), w.Roll(40*Rate)
	}
	return w
}

var beats = [Guards][]Vec{
	{{17, 13.5}, {22, 11}, {16.5, 6.5}},
	{{22.5, 5.5}, {19.5, 1.5}, {14.5, 4.5}},
	{{22.5, 16.5}, {19, 19.5}, {23, 20}},
}

func (w *World) place(id ID, at Vec, hp int) *Unit {
	w.Units[id] = Unit{ID: id, At: at, Post: at, Facing: Vec{X: -1}, HP: hp, MaxHP: hp, world: w}
	return &w.Units[id]
}

// Raise brings an add into the world, by the hall's east wall.
func (w *World) Raise(id ID) {
	u := w.place(id, Vec{37.5, 3.5 + float64(3*(id-FirstAdd))}, 260)
	w.flash("summon", u.At, u.At, 0)
}

// Roll returns a number from 0 to n-1.
func (w *World) Roll(n int) int { return int(w.dice.Uint64() % uint64(n)) }

// Step plays a frame: the raiders' moves, and then what the brains meant to do.
// A person can give one raider's order, and bots give the rest.
func (w *World) Step(person Order) {
	w.Frame++
	w.Summoned, w.News, w.Flashes = false, w.News[:0], w.Flashes[:0]
	for id := range w.Units {
		w.Units[id].Events = w.Units[id].Events[:0]
	}
	for id := Tank; id <= Archer; id++ {
		switch {
		case !w.Units[id].Alive():
		case id == person.Raider:
			w.obey(person)
		default:
			w.obey(w.bot(id))
		}
	}
	attackers := 0
	for id := Boss; id < units; id++ {
		if u := &w.Units[id]; u.Alive() {
			w.act(u)
			if u.Anim.Clip == Claw {
				attackers++
			}
		}
	}
	w.MostAttackers = max(w.MostAttackers, attackers)
	w.sense()
	w.judge()
}

func (w *World) act(u *Unit) {
	u.move()
	u.animate()
	if u.ID.IsGuard() {
		w.jostle(u)
	}
	if u.Blow.Damage > 0 {
		w.land(u, u.Blow)
	}
	if u.ID.IsVillager() {
		u.Tired, u.Thirsty = u.Tired+1, u.Thirsty+1
	}
	if u.Says != "" {
		w.say("%v: %q", u.ID, u.Says)
		w.Flashes = append(w.Flashes, Flash{Kind: "speech", By: u.ID, Text: u.Says})
	}
	for deed := Summon; deed <= u.Deeds; deed <<= 1 {
		w.do(u, u.Deeds&deed)
	}
	u.Says, u.Blow, u.Deeds = "", Blow{}, 0
}

func (w *World) do(u *Unit, deed Deed) {
	switch deed {
	case Summon:
		w.Summoned = true
		w.say("%v summons imps, and sets them on %v", u.ID, w.Prey)
	case Enrage:
		if !w.Enraged {
			w.Enraged = true
			w.say("%v is enraged", u.ID)
		}
	case Spark:
		w.flash("spark", u.At, u.At, 0)
	case Forge:
		w.Blades++
	case Rest:
		u.Tired = 0
	case Drink:
		u.Thirsty = 0
	}
}

func (u *Unit) move() {
	if u.Velocity != (Vec{}) {
		u.At, u.Facing = slide(u.At, u.Velocity.Times(1.0/Rate)), Vec{}.Toward(u.Velocity)
	}
	u.Velocity = Vec{}
}

// jostle keeps a guard from standing on another.
func (w *World) jostle(u *Unit) {
	for id := FirstGuard; id < u.ID; id++ {
		if other := &w.Units[id]; other.Alive() && other.At.Distance(u.At) < 0.7 {
			u.At = slide(u.At, other.At.Toward(u.At).Times(0.03))
		}
	}
}

// sight is how far a guard can see.
const sight = 6

func (w *World) sense() {
	for id := FirstGuard; id < FirstVillager; id++ {
		if u := &w.Units[id]; u.Alive() {
			u.Seen = w.nearest(u.At, sight, func(r *Unit) bool { return r.ID.IsRaider() && w.Raiders[r.ID].Hidden == 0 })
		}
	}
}

// nearest returns the closest living unit of those that are in range, in sight and wanted.
func (w *World) nearest(from Vec, reach float64, wanted func(*Unit) bool) (found ID) {
	for id := Tank; id < FirstVillager; id++ {
		if u := &w.Units[id]; u.Alive() && wanted(u) {
			if d := from.Distance(u.At); d < reach && InSight(from, u.At) {
				found, reach = id, d
			}
		}
	}
	return found
}

func (w *World) judge() {
	standing := false
	for _, id := range [...]ID{Tank, Rogue, Archer, Mage, Healer} {
		if w.Units[id].Alive() {
			standing, w.Prey = true, id
		}
	}
	switch {
	case w.Winner != "":
	case !w.Units[Boss].Alive():
		w.Winner = "raiders"
	case !standing || w.Frame >= Dawn:
		w.Winner = "boss"
	}
}

func (w *World) say(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	w.News = append(w.News, strings.ToUpper(line[:1])+line[1:])
}

func (w *World) flash(kind string, from, to Vec, amount int) {
	w.Flashes = append(w.Flashes, Flash{Kind: kind, From: from, To: to, Amount: amount})
}
