package main

import (
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/wits/wits/examples/raid/keep"
)

// floors has two shades for each kind of open tile.
var floors = map[byte][2]colour{
	'.': {0x35553a, 0x38593d}, ',': {0x6e6046, 0x726449}, '+': {0x684c33, 0x6d5036},
	':': {0x4b4c55, 0x4f505a}, '_': {0x2f2b3b, 0x332f41}, '=': {0x5a2330, 0x5e2633},
}

// ground is the picture of the map, which never changes.
var ground = sync.OnceValue(func() *ebiten.Image {
	c := canvas{ebiten.NewImage(screenWidth, panelTop)}
	for _, layer := range []func(vec, int, int){c.floor, c.shadow, c.obstacle} {
		for y := range keep.Height {
			for x := range keep.Width {
				layer(pixels(xy(float64(x), float64(y))), x, y)
			}
		}
	}
	return c.Image
})

func (c canvas) floor(at vec, x, y int) {
	kind := keep.Ground[y][x]
	if under, ok := map[byte]byte{'T': '.', 'X': ':', 'O': '_'}[kind]; ok {
		kind = under
	}
	c.box(at, tile, tile, floors[kind][(x+y)%2])
	noise := float64((x*73 + y*151 + x*y*17) % 23)
	switch kind {
	case '.':
		tuft := at.Plus(xy(4+noise, 28-float64((x*7+y*13)%20)))
		c.line(tuft, tuft.Plus(xy(-2, -4)), 1, 0x4a7048)
		c.line(tuft, tuft.Plus(xy(2, -5)), 1, 0x4a7048)
	case ',':
		c.disc(at.Plus(xy(4+noise, 6+float64((x*11+y*5)%20))), 1.5, 0x84765a)
	case '+':
		for row := range 4 {
			c.box(at.Plus(xy(0, float64(8*row))), tile, 1, ink.faded(0.25))
		}
	case ':', '_':
		c.box(at, tile, 1, ink.faded(0.25))
		c.box(at, 1, tile, ink.faded(0.25))
	case '=':
		c.box(at.Plus(xy(0, float64(3+y%2*24))), tile, 2, gold.faded(0.35))
	}
}

func (c canvas) shadow(at vec, x, y int) {
	switch keep.Ground[y][x] {
	case '#', 'X':
		c.box(at.Plus(xy(4, 6)), tile, tile, ink.faded(0.35))
	case 'O', 'T':
		c.disc(at.Plus(xy(20, 22)), 17, ink.faded(0.35))
	}
}

func (c canvas) obstacle(at vec, x, y int) {
	centre := at.Plus(xy(tile/2, tile/2))
	switch keep.Ground[y][x] {
	case '#':
		c.box(at, tile, tile, 0x5d5a68)
		for row := range 2 {
			top := at.Plus(xy(0, float64(16*row+1)))
			joint := float64(8 + 15*row)
			c.box(top, joint, 14, 0x7c7889)
			c.box(top.Plus(xy(joint+2, 0)), tile-joint-2, 14, 0x7c7889)
		}
	case 'X':
		c.box(at.Plus(xy(1, 1)), 30, 30, 0x5c3f22)
		c.box(at.Plus(xy(4, 4)), 24, 24, wood)
		c.line(at.Plus(xy(4, 4)), at.Plus(xy(28, 28)), 3, 0x5c3f22)
	case 'O':
		c.disc(centre, 17, 0x5d5a68)
		c.disc(centre.Minus(xy(1, 1)), 13, 0x8b879a)
		c.ring(centre.Minus(xy(1, 1)), 8, 1.5, 0x6f6b7d)
	case 'T':
		c.disc(centre, float64(18+(x*3+y*5)%4), 0x1f3d2a)
		c.disc(centre.Minus(xy(3, 3)), 13, 0x2a5234)
		c.disc(centre.Minus(xy(6, 6)), 6, 0x37663f)
	}
}

// place draws a bed, an anvil or the well, beside where its user stands.
func (c canvas) place(p keep.Place, smashed bool) {
	at := pixels(p.At)
	switch {
	case p.Kind == "bed":
		c.box(at.Minus(xy(14, 24)), 28, 50, 0x4a3320)
		c.box(at.Minus(xy(12, 22)), 24, 14, paper)
		c.box(at.Minus(xy(12, 8)), 24, 32, 0x4f6d9a)
	case p.Kind == "well":
		c.disc(at.Plus(xy(26, 0)), 17, 0x7c7889)
		c.disc(at.Plus(xy(26, 0)), 11, 0x2f6188)
	case smashed:
		c.line(at.Plus(xy(14, -8)), at.Plus(xy(24, -2)), 7, 0x24242c)
		c.line(at.Plus(xy(27, 9)), at.Plus(xy(36, 2)), 6, 0x24242c)
	default:
		c.box(at.Plus(xy(20, 0)), 12, 12, 0x24242c)
		c.box(at.Plus(xy(14, -8)), 26, 10, 0x3c3d48)
		c.box(at.Plus(xy(14, -8)), 26, 2, steel)
	}
}
