package main

import (
	"bytes"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/wits/wits/examples/raid/keep"
)

// The screen, in pixels: the ground, and a panel below it.
const (
	tile         = 32
	screenWidth  = keep.Width * tile
	panelTop     = keep.Height * tile
	screenHeight = panelTop + 116
)

// colour is 0xRRGGBB, with its transparency in the byte above.
type colour uint32

const (
	ink    colour = 0x14121a
	paper  colour = 0xf1ebdd
	grey   colour = 0x9a94a6
	track  colour = 0x322e3d
	gold   colour = 0xffcf5a
	fire   colour = 0xff7a33
	blood  colour = 0xd6403f
	ice    colour = 0x9fe3ff
	green  colour = 0x74d67a
	violet colour = 0xb06be0
	steel  colour = 0xb9c2cc
	wood   colour = 0x8a6238
)

// faded returns the colour with an opacity from 0 to 1.
func (c colour) faded(opacity float64) colour {
	return c&0xffffff | colour(255*(1-min(max(opacity, 0), 1)))<<24
}

func (c colour) RGBA() (r, g, b, a uint32) {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: ^uint8(c >> 24)}.RGBA()
}

type vec = keep.Vec

func xy(x, y float64) vec { return vec{X: x, Y: y} }

// pixels converts a point of the world.
func pixels(p vec) vec { return p.Times(tile) }

// canvas draws shapes and text, in pixels.
type canvas struct{ *ebiten.Image }

func (c canvas) box(at vec, width, height float64, fill colour) {
	vector.FillRect(c.Image, float32(at.X), float32(at.Y), float32(width), float32(height), fill, false)
}

// bar is a box that is filled by a share from 0 to 1.
func (c canvas) bar(at vec, width, height, share float64, fill colour) {
	c.box(at, width, height, track)
	c.box(at, width*min(max(share, 0), 1), height, fill)
}

func (c canvas) disc(at vec, radius float64, fill colour) {
	vector.FillCircle(c.Image, float32(at.X), float32(at.Y), float32(radius), fill, true)
}

func (c canvas) ring(at vec, radius, width float64, stroke colour) {
	vector.StrokeCircle(c.Image, float32(at.X), float32(at.Y), float32(radius), float32(width), stroke, true)
}

func (c canvas) line(from, to vec, width float64, stroke colour) {
	vector.StrokeLine(c.Image, float32(from.X), float32(from.Y), float32(to.X), float32(to.Y), float32(width), stroke, true)
}

var (
	small = face(goregular.TTF, 12)
	plain = face(goregular.TTF, 13)
	bold  = face(gobold.TTF, 13)
	large = face(gobold.TTF, 36)
)

func face(font []byte, size float64) text.Face {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(font))
	if err != nil {
		panic(err) // the fonts are compiled in
	}
	return &text.GoTextFace{Source: source, Size: size}
}

// write draws text with its top left corner at a point.
func (c canvas) write(s string, at vec, f text.Face, fill colour) {
	var o text.DrawOptions
	o.GeoM.Translate(float64(int(at.X)), float64(int(at.Y)))
	o.ColorScale.ScaleWithColor(fill)
	text.Draw(c.Image, s, f, &o)
}

// writeLeftOf draws text with its top right corner at a point.
func (c canvas) writeLeftOf(s string, at vec, f text.Face, fill colour) {
	c.write(s, at.Minus(xy(text.AdvanceAt(s, len(s), f), 0)), f, fill)
}

// label draws text that is centred below a point, with a shadow.
func (c canvas) label(s string, at vec, f text.Face, fill colour) {
	width := text.AdvanceAt(s, len(s), f)
	at.X = min(max(at.X-width/2, 4), screenWidth-width-4)
	c.write(s, at.Plus(xy(1, 1)), f, ink|fill&0xff000000)
	c.write(s, at, f, fill)
}
