package arena

import "time"

// MaxStamina is all the stamina that the boss can have.
const MaxStamina = 100

// Boss is Megaera's body. Her brain reads and changes it, and nothing else.
type Boss struct {
	Position, Facing Vec
	HP               float64 // from 1 down to 0
	Stamina          float64
	Enraged          bool // she moves faster
	Shielded         bool // she takes no damage

	// What she perceives, brought up to date each frame.
	Target   Vec     // where the player is
	Distance float64 // to the player
	Covered  bool    // a pillar stands between them

	Doing  string // in a word or two, for the timeline
	Attack Attack
	Swings int // how many attacks she has begun
}

// Stage is how far an attack has got.
type Stage string

// The stages. The hitbox is open during Hit.
const (
	WindUp   Stage = "wind-up"
	Hit      Stage = "hit"
	Recovery Stage = "recovery"
)

// Attack is the move that the boss is making. The zero Attack is none.
type Attack struct {
	Name     string
	Stage    Stage
	Progress float64       // through the stage, from 0 to 1
	Left     time.Duration // of the stage
	Range    float64
	Arc      float64 // the cosine of half its angle: 1 is a line, -1 is all round
	Travels  bool    // it rolls outward, and pillars stop it
	Damage   float64
	Landed   bool // an attack hurts only once
}

// Face turns the boss toward the player.
func (b *Boss) Face() {
	if toward := b.Target.Minus(b.Position).Unit(); toward != (Vec{}) {
		b.Facing = toward
	}
}

// MoveTo moves the boss for one frame, and reports whether she has arrived.
func (b *Boss) MoveTo(goal Vec, speed float64, dt time.Duration) bool {
	if b.Enraged {
		speed *= 1.25
	}
	step := float64(speed * dt.Seconds())
	if goal.Minus(b.Position).Length() <= step {
		b.Position = slide(goal)
		return true
	}
	b.Facing = steer(b.Position, goal)
	b.Position = slide(b.Position.Plus(b.Facing.Times(step)))
	return false
}

// Cover returns the nearest place that has a pillar between it and the player,
// and is not right beside the player.
func (b *Boss) Cover() (best Vec) {
	least := 2 * (Width + Height)
	for _, pillar := range Pillars {
		spot := slide(pillar.Plus(pillar.Minus(b.Target).Unit().Times(PillarRadius + 1.5*BodyRadius)))
		if far := spot.Minus(b.Position).Length(); far < least && spot.Minus(b.Target).Length() > 6 {
			best, least = spot, far
		}
	}
	return best
}

// Breathe gives back stamina at a rate a second.
func (b *Boss) Breathe(rate float64, dt time.Duration) {
	b.Stamina = min(MaxStamina, b.Stamina+float64(rate*dt.Seconds()))
}

// threatens reports whether a point is within the whole reach of her attack.
func (b *Boss) threatens(p Vec) bool {
	a, toward := &b.Attack, p.Minus(b.Position)
	if _, blocked := between(b.Position, p, 0); blocked && a.Travels {
		return false
	}
	return toward.Length() <= a.Range+BodyRadius && (toward.Length() < BodyRadius || toward.Unit().Dot(b.Facing) >= a.Arc-1e-9)
}

// strikes reports whether her hitbox covers a point in this frame.
func (b *Boss) strikes(p Vec) bool {
	a := &b.Attack
	if a.Stage != Hit || a.Landed || !b.threatens(p) {
		return false
	}
	past := float64(a.Range*a.Progress) - p.Minus(b.Position).Length()
	return !a.Travels || max(past, -past) <= BodyRadius
}
