package main

import (
	"strconv"

	"github.com/wits/wits/examples/raid/keep"
)

// effect is a flash that is fading. Effects are the window's own, and not part of the raid.
type effect struct {
	keep.Flash
	frame int
}

// age returns how much of its life has passed.
func (e effect) age(now int) float64 {
	if e.Kind == "speech" {
		return float64(now-e.frame) / (3 * keep.Rate)
	}
	return float64(now-e.frame) / 36
}

var beams = map[string]colour{"bolt": ice, "arrow": paper, "heal": green}

func (c canvas) effect(e effect, k *keep.World) {
	age, from, to := e.age(k.Frame), pixels(e.From), pixels(e.To)
	burst := func(radius float64, fill colour) {
		c.disc(to, radius*min(1, 0.3+2*age), fill.faded(0.3*(1-age)))
		c.ring(to, radius*min(1, 0.3+2*age), 2, fill.faded(1-age))
	}
	switch e.Kind {
	case "speech":
		_, radius := look(e.By)
		c.label("“"+e.Text+"”", pixels(k.Units[e.By].At).Minus(xy(0, radius+34)), bold, paper.faded(4*(1-age)))
	case "slam":
		burst(2.2*tile, blood)
	case "inferno":
		burst(12*tile, fire)
	case "frost":
		burst(keep.FrostReach*tile, ice)
	case "summon":
		burst(tile, violet)
	case "kick":
		burst(1.5*tile, gold)
	case "spark":
		for i := range 6 {
			c.disc(to.Plus(xy(24, -8)).Plus(turned(xy(5+18*age, 0), float64(i)+0.4)), 1.8, gold.faded(1-age))
		}
	}
	if fill, ok := beams[e.Kind]; ok && age < 0.5 {
		c.line(from.Plus(to.Minus(from).Times(2*age)), to, 2, fill.faded(0.9-age))
	}
	if e.Amount > 0 {
		number, fill := strconv.Itoa(e.Amount), paper
		if e.Kind == "heal" {
			number, fill = "+"+number, green
		}
		c.label(number, to.Plus(xy(float64(e.frame%5*8-16), -34-22*age)), bold, fill.faded(2*(1-age)))
	}
}
