package main

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
)

const (
	speed     = 5.0 // metres a second
	earshot   = 40.0
	magazine  = 6
	flushTime = 3 * time.Second
	burstGap  = 700 * time.Millisecond
)

// Vec is a place on the field, in metres. The squad advances along X.
type Vec struct{ X, Y float64 }

func (v Vec) distance(to Vec) float64 {
	dx, dy := to.X-v.X, to.Y-v.Y
	return math.Sqrt(float64(dx*dx) + float64(dy*dy))
}

// Field is a squad's assault on a machine-gun nest, which can be hit only from
// its flank or while a grenade has flushed its crew out.
type Field struct {
	squad     []*Soldier
	nest      int // its health
	flushed   time.Duration
	nextBurst time.Duration
	dice      *brain.Rand
}

// Soldier is the agent. What sets one apart from another is all here, and none
// of it in the brain.
type Soldier struct {
	field          *Field
	name           string
	leader, timid  bool
	lane           float64
	at             Vec
	health, rounds int
	grenades       int
}

func newField(seed uint64, withLeader bool) *Field {
	f := &Field{nest: 30, dice: brain.NewRand(seed), squad: []*Soldier{
		{name: "grenadier", lane: 3, grenades: 2},
		{name: "scout", lane: -6, rounds: magazine},
		{name: "grunt", lane: -2, rounds: magazine, timid: true},
	}}
	if withLeader {
		f.squad = append(f.squad, &Soldier{name: "sergeant", lane: 1, rounds: magazine, grenades: 1, leader: true})
	}
	for _, s := range f.squad {
		s.field, s.at, s.health = f, Vec{0, s.lane}, 3
	}
	return f
}

// advance lets the nest fire, and returns whoever that brings down.
func (f *Field) advance(dt time.Duration) *Soldier {
	f.flushed = max(0, f.flushed-dt)
	if f.nextBurst -= dt; f.nextBurst > 0 || f.flushed > 0 || f.nest <= 0 {
		return nil
	}
	f.nextBurst = burstGap
	s := f.squad[f.dice.IntN(len(f.squad))]
	chance := map[string]float64{"open": 0.6, "flank": 0.3, "cover": 0.1}[s.Place()]
	if s.health > 0 && f.dice.Float64() < chance {
		if s.health--; s.health == 0 {
			return s
		}
	}
	return nil
}

// Cover is the soldier's own stretch of wall.
func (s *Soldier) Cover() Vec { return Vec{12, s.lane} }

// Corner is on the way from Cover to Flank.
func (s *Soldier) Corner() Vec { return Vec{18, s.Flank().Y} }

// Flank is beside the nest.
func (s *Soldier) Flank() Vec { return Vec{30, s.lane + math.Copysign(10, s.lane)} }

// Rear is out of the fight.
func (s *Soldier) Rear() Vec { return Vec{-15, s.lane} }

// Place names where the soldier is.
func (s *Soldier) Place() string {
	switch s.at {
	case s.Cover():
		return "cover"
	case s.Flank():
		return "flank"
	case s.Rear():
		return "rear"
	}
	return "open"
}

// Grenades counts those on the soldier's belt.
func (s *Soldier) Grenades() int { return s.grenades }

// Loaded reports whether the rifle can fire.
func (s *Soldier) Loaded() bool { return s.rounds > 0 }

// HasShot reports whether the nest can be hit from here.
func (s *Soldier) HasShot() bool { return s.Place() == "flank" || s.field.flushed > 0 }

// Won reports whether the nest is silenced.
func (s *Soldier) Won() bool { return s.field.nest <= 0 }

// Timid reports whether the soldier needs a leader in order to fight.
func (s *Soldier) Timid() bool { return s.timid }

// Led reports whether a leader is alive and within earshot.
func (s *Soldier) Led() bool {
	for _, other := range s.field.squad {
		if other.leader && other.health > 0 && s.at.distance(other.at) <= earshot {
			return true
		}
	}
	return false
}

// FlankingRisk grows with the soldier's wounds.
func (s *Soldier) FlankingRisk() float64 { return 9 / float64(s.health) }

// MoveTo runs towards a spot, and reports whether the soldier is there.
func (s *Soldier) MoveTo(to Vec, dt time.Duration) bool {
	step, left := speed*dt.Seconds(), s.at.distance(to)
	if step >= left {
		s.at = to
		return true
	}
	s.at.X += (to.X - s.at.X) * step / left
	s.at.Y += (to.Y - s.at.Y) * step / left
	return false
}

// PullPin takes a grenade from the belt.
func (s *Soldier) PullPin() { s.grenades-- }

// Throw hurts the nest's crew and flushes them out.
func (s *Soldier) Throw() {
	s.field.nest -= 2
	s.field.flushed = flushTime
}

// Load changes the magazine.
func (s *Soldier) Load() { s.rounds = magazine }

// Shoot fires one round.
func (s *Soldier) Shoot() {
	if s.rounds--; s.field.dice.Float64() < 0.5 {
		s.field.nest--
	}
}
