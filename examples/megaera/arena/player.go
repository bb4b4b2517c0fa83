package arena

// Input is what the player asks for in one frame.
type Input struct {
	Move                Vec
	Light, Heavy, Dodge bool
}

// Act is what the player is busy with. The zero Act is nothing.
type Act string

// The acts.
const (
	Light Act = "light"
	Heavy Act = "heavy"
	Dodge Act = "dodge"
)

// PlayerReach is how far from the boss the player's blows land.
const PlayerReach = 2.0

// HeavyCooldown is the frames from one heavy blow, which stuns, to the next.
const HeavyCooldown = 480

// acts gives the timing of each act, in frames.
var acts = map[Act]struct {
	lands, lasts, cooldown int
	damage                 float64
}{
	Light: {lands: 9, lasts: 27, damage: 0.02},
	Heavy: {lands: 30, lasts: 48, cooldown: HeavyCooldown, damage: 0.05},
	Dodge: {lasts: 18, cooldown: 54},
}

// Player is the hero's body.
type Player struct {
	Position, Facing Vec
	HP               float64 // from 1 down to 0
	Act              Act
	ActFrames        int // since the act began
	// The frames until each can be done again.
	HeavyIn, DodgeIn int
}

// step plays one frame, and returns the blow that lands in it, if any.
func (p *Player) step(in Input, boss Vec) Act {
	p.HeavyIn, p.DodgeIn = max(0, p.HeavyIn-1), max(0, p.DodgeIn-1)
	if p.ActFrames++; p.ActFrames >= acts[p.Act].lasts {
		p.Act, p.ActFrames = "", 0
	}
	move, toward := in.Move.Unit(), boss.Minus(p.Position)
	switch {
	case in.Dodge && p.DodgeIn == 0 && p.Act != Heavy:
		p.Act, p.ActFrames, p.DodgeIn = Dodge, 0, acts[Dodge].cooldown
		if p.Facing = move; move == (Vec{}) {
			p.Facing = toward.Unit().Times(-1)
		}
	case p.Act != "":
	case in.Heavy && p.HeavyIn == 0:
		p.Act, p.HeavyIn = Heavy, acts[Heavy].cooldown
	case in.Light:
		p.Act = Light
	}

	switch p.Act {
	case Dodge:
		p.Position = slide(p.Position.Plus(p.Facing.Times(10.0 / FramesPerSecond)))
	case "":
		p.Facing = toward.Unit()
		p.Position = slide(p.Position.Plus(move.Times(4.5 / FramesPerSecond)))
	default:
		if p.Facing = toward.Unit(); p.ActFrames == acts[p.Act].lands && toward.Length() <= PlayerReach {
			return p.Act
		}
	}
	return ""
}
