package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/examples/raid/brains"
	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
)

// headline is a line of the story.
type headline struct {
	text  string
	frame int
}

// row returns the top left corner of a line in one of the panel's columns.
func row(x float64, line int) vec { return xy(x, float64(panelTop+8+17*line)) }

func (c canvas) panel(g *game) {
	k := g.raid.Keep
	c.box(xy(0, panelTop), screenWidth, screenHeight-panelTop, ink)
	c.party(k, g.person)
	c.threat(k)
	c.pools(g.raid)
	for i, h := range g.news[max(0, len(g.news)-5):] {
		c.write(keep.Clock(h.frame), row(880, i), plain, grey)
		c.write(h.text, row(916, i), plain, paper.faded(max(0.55, 1-float64(k.Frame-h.frame)/600)))
	}
	keys := "1–5 take a raider    0 give it back    WASD move    Space special    Backspace rewind    P pause    N next seed"
	c.write(keys, row(14, 5).Plus(xy(0, 4)), small, grey)
	if g.debuggerURL != "" {
		c.writeLeftOf("debugger at "+g.debuggerURL, row(screenWidth-14, 5).Plus(xy(0, 4)), small, grey)
	}
	if k.Woke > 0 {
		c.boss(g.raid)
	}
	if verdict := map[string]string{"raiders": "The raiders win", "boss": "The Castellan wins"}[k.Winner]; verdict != "" {
		c.box(xy(0, panelTop/2-40), screenWidth, 80, ink.faded(0.8))
		c.label(verdict, xy(screenWidth/2, panelTop/2-22), large, gold)
	}
}

func (c canvas) party(k *keep.World, person keep.ID) {
	for id := keep.Tank; id <= keep.Archer; id++ {
		line := int(id - keep.Tank)
		if id == person {
			c.box(row(8, line), 324, 16, paper.faded(0.15))
		}
		c.write(fmt.Sprintf("%d  %v", id, id), row(14, line), bold, raiderColours[id])
		c.bar(row(92, line).Plus(xy(0, 4)), 140, 9, k.Units[id].Health(), green)
		ready := grey.faded(0.5)
		if k.Raiders[id].Special == 0 && k.Units[id].Alive() {
			ready = gold
		}
		c.write(keep.SpecialOf(id), row(242, line), plain, ready)
	}
}

func (c canvas) threat(k *keep.World) {
	boss := &k.Units[keep.Boss]
	table := slices.SortedStableFunc(slices.Values(boss.Raiders()), func(a, b keep.ID) int {
		return cmp.Compare(boss.Threat(b), boss.Threat(a))
	})
	c.write("Threat", row(360, 0), bold, paper)
	for line, id := range table {
		c.bar(row(412, line).Plus(xy(0, 4)), 130, 9, boss.Threat(id)/max(1, boss.Threat(table[0])), raiderColours[id])
		c.write(id.String(), row(550, line), plain, raiderColours[id])
	}
}

func (c canvas) pools(e *encounter.Encounter) {
	tokens, spots, places, jobs := brains.Attackers, brains.Spots, brains.Places, e.Paths.Stats()
	for line, item := range [...][2]string{
		{"Attack tokens", fmt.Sprintf("%d held, %d waiting", tokens.Held(e.Board), tokens.Waiting(e.Board))},
		{"Flanking spots", fmt.Sprintf("%d held, %d free", spots.Held(e.Board), spots.Free(e.Board))},
		{"Village places", fmt.Sprintf("%d held, %d free", places.Held(e.Board), places.Free(e.Board))},
		{"Paths", fmt.Sprintf("%d found, %d pending", jobs.Done, jobs.Pending)},
		{"Blades forged", fmt.Sprint(e.Keep.Blades)},
	} {
		c.write(item[0], row(620, line), bold, paper)
		c.write(item[1], row(724, line), plain, grey)
	}
}

// boss draws his bar over the hall, with the phase that his brain is in.
func (c canvas) boss(e *encounter.Encounter) {
	const width = 13 * tile
	u, at := &e.Keep.Units[keep.Boss], xy(25.5*tile, 6)
	var states []string
	for _, phase := range [...]string{"phase 1", "phase 2", "phase 3"} {
		if e.Boss.Running(phase) {
			states = append(states, phase)
		}
	}
	if e.Keep.Enraged {
		states = append(states, "enraged")
	}
	c.box(at.Minus(xy(10, 6)), width+20, 40, ink.faded(0.9))
	c.write("The Castellan", at, bold, paper)
	c.writeLeftOf(strings.Join(append(states, keep.Clock(e.Keep.Frame-e.Keep.Woke)), ",  "), at.Plus(xy(width, 0)), plain, gold)
	c.bar(at.Plus(xy(0, 19)), width, 9, u.Health(), blood)
	if progress := u.Anim.Progress(); u.Anim.Clip == keep.Inferno && progress < 1 {
		over := pixels(u.At).Minus(xy(0, 42))
		c.bar(over.Minus(xy(36, 0)), 72, 6, progress, fire)
		c.label("inferno", over.Minus(xy(0, 18)), bold, gold)
	}
}
