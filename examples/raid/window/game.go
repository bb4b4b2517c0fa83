package main

import (
	"errors"
	"image"
	"image/png"
	"os"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
	"github.com/wits/wits/world"
)

// game is the ebiten.Game.
type game struct {
	raid        *encounter.Encounter
	debugger    *debugger.Debugger
	debuggerURL string
	person      keep.ID // the raider that the keyboard moves
	paused      bool

	past   []world.Snapshot // the last ten seconds, each frame at its number modulo the length
	oldest int              // the earliest frame that it has

	effects []effect
	news    []headline

	until   int
	picture string
	drawn   *image.RGBA // the last frame, once that has been drawn
}

// begin starts a raid, in place of any other.
func (g *game) begin(seed uint64) error {
	raid, err := encounter.New(encounter.Options{Seed: seed})
	if err != nil {
		return err
	}
	if g.raid != nil {
		err = g.raid.Close()
	}
	g.raid, g.past, g.oldest, g.effects, g.news = raid, make([]world.Snapshot, 10*keep.Rate), 0, nil, nil
	return errors.Join(err, raid.Snapshot(&g.past[0]))
}

// attach lists each brain in the debugger. An imp has none until it is summoned.
func (g *game) attach() {
	for id := keep.Boss; id < keep.FirstVillager+keep.Villagers; id++ {
		debugger.Attach(g.debugger, id.String(), func() (*brain.Brain[*keep.Unit], *keep.Unit) {
			return g.raid.Mind(id), &g.raid.Keep.Units[id]
		})
	}
}

// Update plays a frame, or takes one back.
func (g *game) Update() error {
	if g.drawn != nil {
		return g.finish()
	}
	for id := keep.Nobody; id <= keep.Archer; id++ {
		if inpututil.IsKeyJustPressed(ebiten.KeyDigit0 + ebiten.Key(id)) {
			g.person = id
		}
	}
	g.paused = g.paused != inpututil.IsKeyJustPressed(ebiten.KeyP)
	switch proceed := g.debugger.Proceed(); {
	case inpututil.IsKeyJustPressed(ebiten.KeyN):
		return g.begin(g.raid.Keep.Seed + 1)
	case ebiten.IsKeyPressed(ebiten.KeyBackspace):
		return g.rewind()
	case !proceed || g.paused || g.raid.Keep.Winner != "" || g.closing():
		return nil
	}
	return g.step()
}

func (g *game) closing() bool {
	return g.until > 0 && (g.raid.Keep.Frame >= g.until || g.raid.Keep.Winner != "")
}

func (g *game) step() error {
	if err := g.raid.Step(g.order()); err != nil {
		return err
	}
	k := g.raid.Keep
	g.effects = slices.DeleteFunc(g.effects, func(e effect) bool { return e.age(k.Frame) >= 1 })
	for _, flash := range k.Flashes {
		g.effects = append(g.effects, effect{flash, k.Frame})
	}
	for _, line := range k.News {
		g.news = append(g.news, headline{line, k.Frame})
	}
	g.oldest = max(g.oldest, k.Frame-len(g.past)+1)
	return g.raid.Snapshot(&g.past[k.Frame%len(g.past)])
}

// rewind goes back two frames. Jobs and claims go back with the rest.
func (g *game) rewind() error {
	frame := max(g.oldest, g.raid.Keep.Frame-2)
	g.effects = slices.DeleteFunc(g.effects, func(e effect) bool { return e.frame > frame })
	g.news = slices.DeleteFunc(g.news, func(h headline) bool { return h.frame > frame })
	return g.raid.Restore(&g.past[frame%len(g.past)])
}

// order reads the keyboard. A raider attacks whatever is nearest, unless it is hiding.
func (g *game) order() keep.Order {
	if g.person == keep.Nobody {
		return keep.Order{}
	}
	held := func(keys ...ebiten.Key) float64 {
		if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
			return 1
		}
		return 0
	}
	return keep.Order{
		Raider: g.person,
		Move: keep.Vec{
			X: held(ebiten.KeyD, ebiten.KeyArrowRight) - held(ebiten.KeyA, ebiten.KeyArrowLeft),
			Y: held(ebiten.KeyS, ebiten.KeyArrowDown) - held(ebiten.KeyW, ebiten.KeyArrowUp),
		},
		Attack:  g.raid.Keep.Raiders[g.person].Hidden == 0,
		Special: ebiten.IsKeyPressed(ebiten.KeySpace),
	}
}

// Draw draws the raid, which it does not change.
func (g *game) Draw(screen *ebiten.Image) {
	c := canvas{screen}
	c.scene(g.raid, g.person)
	for _, e := range g.effects {
		c.effect(e, g.raid.Keep)
	}
	c.panel(g)
	if g.closing() && g.drawn == nil {
		g.drawn = image.NewRGBA(screen.Bounds())
		screen.ReadPixels(g.drawn.Pix)
	}
}

// Layout gives the size that Draw works in, whatever the window's.
func (g *game) Layout(int, int) (width, height int) { return screenWidth, screenHeight }

// finish writes any picture, and ends the game.
func (g *game) finish() error {
	if g.picture == "" {
		return ebiten.Termination
	}
	file, err := os.Create(g.picture)
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := errors.Join(encoder.Encode(file, g.drawn), file.Close()); err != nil {
		return err
	}
	return ebiten.Termination
}
