package keep

import "math"

// The size of the ground, in tiles.
const (
	Width  = 40
	Height = 22
)

// Ground is the map: the village, the yard and the hall, from west to east. A wall is #,
// a pillar O, a crate X and a tree T. Grass, road, boards, flags and carpet are open.
var Ground = [Height]string{
	"TTTTTTTTTTTTT###########################",
	"T######.T...T#::::::::::#______________#",
	"T#++++#......#::XX::::::#______________#",
	"T#++++#......#::XX::::X:#______________#",
	"T#++++#......#::::::::::#___O___O___O__#",
	"T##++##......#::::::::::#______________#",
	"T..,,......T.#::::::::::#______________#",
	"T..,,,,,,....#::::###:::#______________#",
	"T......,,....#::::#:::::#___O___O___O__#",
	"T.T....,,....#::::#:::::#______________#",
	"T......,,,,,,,::::::::::_==============#",
	"T......,,,,,,,::::::::::_==============#",
	"T......,,....#::::::::::#______________#",
	"T..TT..,,....#::::::X:::#___O___O___O__#",
	"T...T..,,.+++#:::::XX:::#______________#",
	"T......,,.+++#::::::::::#______________#",
	"T......,,.+++#::X:::::::#______________#",
	",,,,,,,,,.+++#::X:::::::#___O___O___O__#",
	",,,,,,,,,.####:::::::XX:#______________#",
	"T...........T#::::::::::#______________#",
	"TT...T...T.TT#::::::::::#______________#",
	"TTTTTTTTTTTTT###########################",
}

// tile is a square of the ground.
type tile struct{ x, y int }

func tileAt(p Vec) tile { return tile{int(math.Floor(p.X)), int(math.Floor(p.Y))} }

func (t tile) centre() Vec { return Vec{float64(t.x) + 0.5, float64(t.y) + 0.5} }

func (t tile) open() bool {
	if t.x < 0 || t.x >= Width || t.y < 0 || t.y >= Height {
		return false
	}
	c := Ground[t.y][t.x]
	return c != '#' && c != 'O' && c != 'X' && c != 'T'
}

// girth is how far a body keeps from an obstacle.
const girth = 0.3

// Fits reports whether a body can stand at a point. It allows a little more than a path
// does, so that rounding never stops a body that is following one.
func Fits(p Vec) bool { return misses(p, p, girth-2e-9) }

// InSight reports whether no obstacle lies between two points.
func InSight(from, to Vec) bool { return misses(from, to, 0) }

// walkable reports whether a body can go straight from one point to another.
func walkable(from, to Vec) bool { return misses(from, to, girth-1e-9) }

// misses reports whether a line keeps a margin from every obstacle.
func misses(from, to Vec, margin float64) bool {
	first := tileAt(Vec{min(from.X, to.X) - margin, min(from.Y, to.Y) - margin})
	last := tileAt(Vec{max(from.X, to.X) + margin, max(from.Y, to.Y) + margin})
	for y := first.y; y <= last.y; y++ {
		for x := first.x; x <= last.x; x++ {
			if !(tile{x, y}).open() {
				inX, outX := crossing(from.X, to.X, x, margin)
				inY, outY := crossing(from.Y, to.Y, y, margin)
				if max(inX, inY) < min(outX, outY) {
					return false
				}
			}
		}
	}
	return true
}

// crossing returns the shares of the way along one axis at which a line enters
// and leaves a row or a column that it meets.
func crossing(from, to float64, n int, margin float64) (in, out float64) {
	if from == to {
		return 0, 1
	}
	a, b := (float64(n)-margin-from)/(to-from), (float64(n+1)+margin-from)/(to-from)
	return max(0, min(a, b)), min(1, max(a, b))
}

// slide moves a body by a step, or by the part of it that runs along an obstacle.
func slide(at, step Vec) Vec {
	for _, part := range [...]Vec{step, {X: step.X}, {Y: step.Y}} {
		if next := at.Plus(part); part != (Vec{}) && Fits(next) {
			return next
		}
	}
	return at
}
