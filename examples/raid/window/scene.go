package main

import (
	"math"

	"github.com/wits/wits/examples/raid/brains"
	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
)

var raiderColours = [...]colour{
	keep.Tank: 0x5b9bf0, keep.Healer: 0xf4f0e0, keep.Rogue: 0xe8d44d, keep.Mage: 0x5fe0d8, keep.Archer: 0x8fd463,
}

// look returns a unit's colour and its radius.
func look(id keep.ID) (colour, float64) {
	switch {
	case id.IsRaider():
		return raiderColours[id], 11
	case id.IsAdd():
		return violet, 9
	case id.IsGuard():
		return 0xc96a4a, 11
	case id.IsVillager():
		return 0xd9b48a, 9
	}
	return blood, 21
}

// scene draws the keep, with what the brains have claimed and where they are going.
func (c canvas) scene(e *encounter.Encounter, person keep.ID) {
	k := e.Keep
	c.DrawImage(ground(), nil)
	for i, p := range keep.Places {
		if c.place(p, k.Smashed[i]); !k.Smashed[i] && !brains.Places.IsFree(e.Board, p) {
			c.ring(pixels(p.At), 16, 1.5, gold.faded(0.8))
		}
	}
	for _, spot := range brains.Spots.All(e.Board) {
		if at := pixels(k.Flank(spot, keep.Ring)); !brains.Spots.IsFree(e.Board, spot) {
			c.disc(at, 14, violet.faded(0.15))
			c.ring(at, 14, 1.5, violet.faded(0.8))
		} else if e.Adds.Len() > 0 {
			c.ring(at, 14, 1, paper.faded(0.2))
		}
	}
	if at, raised := brains.Alarm.Lookup(e.Board); raised && e.Guards.Len() > 0 {
		c.ring(pixels(at), 16+float64(k.Frame%30)/2, 2, fire.faded(1-float64(k.Frame%30)/40))
	}
	for id := keep.Tank; int(id) < len(k.Units); id++ {
		c.beneath(&k.Units[id])
	}
	for id := keep.ID(len(k.Units) - 1); id > keep.Nobody; id-- {
		if u := &k.Units[id]; u.Alive() {
			c.unit(u, k, id == person)
		}
	}
}

// beneath draws what lies on the floor: a unit's path, its warning, or its remains.
func (c canvas) beneath(u *keep.Unit) {
	fill, radius := look(u.ID)
	at := pixels(u.At)
	if !u.Alive() {
		if u.MaxHP > 0 && !u.ID.IsAdd() {
			arm := radius * 0.6
			c.line(at.Minus(xy(arm, arm)), at.Plus(xy(arm, arm)), 3, fill.faded(0.6))
			c.line(at.Minus(xy(arm, -arm)), at.Plus(xy(arm, -arm)), 3, fill.faded(0.6))
		}
		return
	}
	for _, corner := range u.Path {
		to := pixels(corner)
		for along := 0.0; along < at.Distance(to); along += 9 {
			c.box(to.Plus(to.Toward(at).Times(along)).Minus(xy(1, 1)), 3, 3, fill.faded(0.7))
		}
		at = to
	}
	progress, aim := u.Anim.Progress(), pixels(u.Anim.Aim)
	if area := u.Anim.Warning() * tile; area > 0 {
		c.disc(aim, area, blood.faded(0.15))
		c.disc(aim, area*progress, blood.faded(0.3))
		c.ring(aim, area, 2, blood)
	}
	if u.Anim.Clip == keep.Inferno && progress < 1 {
		for i := range 4 {
			c.disc(aim, 24+progress*float64(18*(i+1)), fire.faded(0.13))
		}
	}
}

func (c canvas) unit(u *keep.Unit, k *keep.World, taken bool) {
	fill, radius := look(u.ID)
	at := pixels(u.At)
	if u.ID.IsRaider() && k.Raiders[u.ID].Hidden > 0 {
		c.ring(at, radius, 2, fill.faded(0.6))
		return
	}
	c.disc(at.Plus(xy(2, 4)), radius+1, ink.faded(0.4))
	switch {
	case taken:
		c.ring(at, radius+6, 2, paper)
	case u.Anim.Clip == keep.Claw, u.ID == keep.Boss && k.Enraged:
		c.disc(at, radius+8, fire.faded(0.35))
		c.ring(at, radius+4, 2, gold)
	}
	c.weapon(u, at, radius)
	if u.ID == keep.Boss || u.ID.IsAdd() {
		for _, side := range []float64{-1, 1} {
			c.line(at.Plus(xy(side*radius/2, -radius/2)), at.Plus(xy(side*radius*0.9, -radius*1.3)), radius/4, paper)
		}
	}
	if u.Anim.Clip == keep.Stunned && u.ID.IsAdd() {
		fill = ice
	}
	c.disc(at, radius+1.5, ink)
	c.disc(at, radius, fill)
	c.disc(at.Minus(xy(radius/4, radius/4)), radius*0.6, paper.faded(0.15))
	for _, turn := range []float64{-0.6, 0.6} {
		c.disc(at.Plus(turned(u.Facing, turn).Times(radius*0.55)), 1+radius/10, ink)
	}

	above := at.Minus(xy(0, radius*1.3+7))
	if u.HP < u.MaxHP && u.ID != keep.Boss {
		c.bar(above.Minus(xy(13, 0)), 26, 4, u.Health(), healthColour(u.ID))
	}
	switch u.Anim.Clip {
	case keep.Stunned:
		for i := range 3 {
			star := turned(xy(radius, 0), float64(k.Frame)/9+2.1*float64(i))
			c.disc(at.Plus(xy(star.X, star.Y/3-radius)), 2.5, gold)
		}
	case keep.Look:
		c.label("?", above.Minus(xy(0, 14)), bold, paper)
	case keep.Sleep:
		c.label("z Z", above.Plus(xy(12, -6)), bold, paper)
	}
	if u.ID.IsRaider() {
		c.label(u.ID.String(), at.Plus(xy(0, radius+2)), small, fill)
	}
}

// weapon draws back until the hit, and then follows through.
func (c canvas) weapon(u *keep.Unit, at vec, radius float64) {
	turn, length := 0.9, radius*1.9
	switch progress := u.Anim.Progress(); {
	case u.Anim.Clip == keep.Still || u.Anim.Clip >= keep.Roar:
		if u.ID.IsVillager() || u.ID.IsAdd() {
			return
		}
	case progress < 0.85:
		turn += progress
	default:
		turn, length = max(-0.6, 1.75-(progress-0.85)*12), radius*2.5
	}
	c.line(at, at.Plus(turned(u.Facing, turn).Times(length)), 1+radius/5, steel)
}

func healthColour(id keep.ID) colour {
	if id.IsRaider() {
		return green
	}
	return blood
}

func turned(v vec, radians float64) vec {
	sin, cos := math.Sincos(radians)
	return xy(v.X*cos-v.Y*sin, v.X*sin+v.Y*cos)
}
