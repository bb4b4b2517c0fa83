// Package arena is the toy game in which Megaera fights: two bodies, four
// pillars and a bot. It knows nothing of her brain.
package arena

import (
	"math"
	"time"
)

// The fixed rate of the game.
const (
	FramesPerSecond = 60
	Tick            = time.Second / FramesPerSecond
)

// World is the whole state of the game. It has no pointers, so that assigning
// it takes a snapshot.
type World struct {
	Frame  int64
	Boss   Boss
	Player Player
	// Checksum covers both fighters over every frame so far.
	Checksum uint64 `json:",string"`
}

// NewWorld returns the world before the first frame.
func NewWorld() World {
	return World{
		Boss:     Boss{Position: Vec{13, 7}, Facing: Vec{-1, 0}, HP: 1, Stamina: MaxStamina, Doing: "waits"},
		Player:   Player{Position: Vec{4, 7}, Facing: Vec{1, 0}, HP: 1},
		Checksum: 14695981039346656037,
	}
}

// Begin plays the player's half of a frame, and returns the blow that hurt the
// boss in it, if any. Her brain comes next, and then End.
func (w *World) Begin(in Input) Act {
	b, p := &w.Boss, &w.Player
	w.Frame++
	blow := p.step(in, b.Position)
	if b.Shielded {
		blow = ""
	}
	b.HP = hurt(b.HP, acts[blow].damage)
	b.Breathe(3, Tick)

	if apart := p.Position.Minus(b.Position); apart.Length() < 2*BodyRadius && p.Act != Dodge {
		p.Position = slide(b.Position.Plus(apart.Unit().Times(2 * BodyRadius)))
	}
	b.Target, b.Distance = p.Position, p.Position.Minus(b.Position).Length()
	_, b.Covered = between(b.Position, p.Position, 0)
	return blow
}

// End lets the boss's attack land, and closes the frame.
func (w *World) End() {
	b, p := &w.Boss, &w.Player
	if p.Act != Dodge && b.strikes(p.Position) {
		p.HP, b.Attack.Landed = hurt(p.HP, b.Attack.Damage), true
	}
	for _, n := range [...]float64{
		b.Position.X, b.Position.Y, b.Facing.X, b.Facing.Y, b.HP, b.Stamina, b.Attack.Progress, b.Attack.Range, float64(b.Swings),
		p.Position.X, p.Position.Y, p.Facing.X, p.Facing.Y, p.HP, float64(p.ActFrames), float64(p.HeavyIn), float64(p.DodgeIn),
	} {
		w.Checksum = (w.Checksum ^ math.Float64bits(n)) * 1099511628211
		w.Checksum ^= w.Checksum >> 32
	}
}

// hurt keeps health to whole thousandths, so that nobody lives on a rounding error.
func hurt(hp, damage float64) float64 { return max(0, math.Round((hp-damage)*1000)/1000) }

// Winner returns "player" or "megaera", or nothing while both stand.
func (w *World) Winner() string {
	switch {
	case w.Boss.HP <= 0:
		return "player"
	case w.Player.HP <= 0:
		return "megaera"
	}
	return ""
}
