package arena

// The size of the arena and of what stands in it, in metres.
const (
	Width        = 20.0
	Height       = 14.0
	PillarRadius = 0.9
	BodyRadius   = 0.5
)

// Pillars are the cover.
var Pillars = [...]Vec{{5, 3.5}, {15, 3.5}, {5, 10.5}, {15, 10.5}}

// slide returns where a body ends up that tries to stand at p.
func slide(p Vec) Vec {
	for _, pillar := range Pillars {
		if out := p.Minus(pillar); out.Length() < PillarRadius+BodyRadius {
			p = pillar.Plus(out.Unit().Times(PillarRadius + BodyRadius))
		}
	}
	return Vec{min(max(p.X, BodyRadius), Width-BodyRadius), min(max(p.Y, BodyRadius), Height-BodyRadius)}
}

// between returns a pillar that comes within a margin of the line from a to b.
func between(a, b Vec, margin float64) (pillar Vec, ok bool) {
	way := b.Minus(a)
	forward := way.Unit()
	for _, pillar := range Pillars {
		along, aside := pillar.Minus(a).Dot(forward), pillar.Minus(a).Dot(forward.Left())
		if along > 0 && along < way.Length() && max(aside, -aside) < PillarRadius+margin {
			return pillar, true
		}
	}
	return Vec{}, false
}

// steer returns the direction to take from a to b, round a pillar if need be.
func steer(a, b Vec) Vec {
	forward := b.Minus(a).Unit()
	pillar, blocked := between(a, b, BodyRadius)
	if !blocked {
		return forward
	}
	side := forward.Left()
	if side.Dot(pillar.Minus(a)) > 0 {
		side = side.Times(-1)
	}
	return pillar.Plus(side.Times(PillarRadius + 2*BodyRadius)).Minus(a).Unit()
}
