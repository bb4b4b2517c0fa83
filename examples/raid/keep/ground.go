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

// Fits reports whether a body can stand at a point.
func Fits(p Vec) bool {
	a, b := tileAt(p.Minus(Vec{girth, girth})), tileAt(p.Plus(Vec{girth, girth}))
	return a.open() && b.open() && tile{a.x, b.y}.open() && tile{b.x, a.y}.open()
}

// InSight reports whether no obstacle lies between two points.
func InSight(from, to Vec) bool {
	return all(from, to, func(p Vec) bool { return tileAt(p).open() })
}

// walkable reports whether a body can go straight from one point to another.
func walkable(from, to Vec) bool { return all(from, to, Fits) }

// all tests points along a line, four to a tile.
func all(from, to Vec, holds func(Vec) bool) bool {
	line := to.Minus(from)
	n := int(line.Length()*4) + 1
	for i := 1; i <= n; i++ {
		if !holds(from.Plus(line.Times(float64(i) / float64(n)))) {
			return false
		}
	}
	return true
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
