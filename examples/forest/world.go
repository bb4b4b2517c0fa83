package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// ID is a creature's place in the forest's list.
type ID int

// Species is what makes one creature's attack differ from another's. The forest
// is a single trail, and distances along it are in centimetres.
type Species struct {
	Blow                 string
	Speed, Reach, Damage int // speed is per second
	Stamina              int // the damage that it can take
}

var (
	wolfKind  = &Species{Blow: "bites", Speed: 600, Reach: 100, Damage: 1, Stamina: 6}
	hareKind  = &Species{Blow: "kicks", Speed: 400, Reach: 50, Damage: 1, Stamina: 2}
	robotKind = &Species{Blow: "zaps", Speed: 300, Reach: 800, Damage: 2, Stamina: 20}
)

// Creature is the agent.
type Creature struct {
	*Species
	ID       ID
	Name     string
	At, Hurt int
	forest   *Forest
}

// Forest is the world.
type Forest struct {
	Creatures []*Creature
	Now       time.Duration
	out       io.Writer
}

func newForest(hares int, rng *brain.Rand, out io.Writer) *Forest {
	f := &Forest{out: out}
	f.add(wolfKind, "the wolf", 0)
	f.add(robotKind, "the robot", 10_000)
	for i := range hares {
		f.add(hareKind, fmt.Sprint("hare ", i+1), 500+rng.IntN(4000))
	}
	return f
}

func (f *Forest) add(kind *Species, name string, at int) {
	f.Creatures = append(f.Creatures, &Creature{Species: kind, ID: ID(len(f.Creatures)), Name: name, At: at, forest: f})
}

// Find returns another creature of the same forest.
func (c *Creature) Find(id ID) *Creature { return c.forest.Creatures[id] }

// Down reports whether the creature is out of the story.
func (c *Creature) Down() bool { return c.Hurt >= c.Stamina }

func (c *Creature) distance(to *Creature) int { return max(c.At-to.At, to.At-c.At) }

// Reaches reports whether a blow would land.
func (c *Creature) Reaches(foe *Creature) bool { return c.distance(foe) <= c.Reach }

// Approach moves towards a foe for dt, and never past it.
func (c *Creature) Approach(foe *Creature, dt time.Duration) {
	step := min(c.distance(foe), int(time.Duration(c.Speed)*dt/time.Second))
	c.At += step * cmp.Compare(foe.At, c.At)
}

// Strike lands one blow.
func (c *Creature) Strike(foe *Creature) {
	c.Say(c.Blow + " " + foe.Name)
	if foe.Hurt += c.Damage; foe.Down() {
		foe.Say("is down")
	}
}

// Hop moves up to two metres either way.
func (c *Creature) Hop(rng *brain.Rand) { c.At += rng.IntN(401) - 200 }

// Smell returns the hares that are left, the nearest last.
func (c *Creature) Smell() []*Creature {
	var found []*Creature
	for _, other := range c.forest.Creatures {
		if other.Species == hareKind && !other.Down() {
			found = append(found, other)
		}
	}
	slices.SortStableFunc(found, func(a, b *Creature) int { return cmp.Compare(c.distance(b), c.distance(a)) })
	return found
}

// Say adds a line to the story.
func (c *Creature) Say(what string) {
	fmt.Fprintf(c.forest.out, "%5.1f s  %s %s\n", c.forest.Now.Seconds(), c.Name, what)
}
