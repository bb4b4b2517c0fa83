package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

// body is the game's own part of a soldier, which travels as JSON.
type body struct {
	Place  float64 // on a ring road, on which each land has a length of 1
	Speed  float64 // in lands a second, and negative to go the other way
	Land   int     // the last that it has entered
	Wounds int
}

type soldier struct {
	body
	id   string
	here *land
}

type call = brain.Context[*soldier]

// foe is an id and not a handle, so it is good in any zone.
var foe = brain.NewKey[string]("foe")

// soldierBrain patrols, picks a fight, and charges. A charge often begins in one zone and
// lands from the next, on a foe that is by then in a third.
func soldierBrain() (*brain.Definition[*soldier], error) {
	pick := brain.Do("pick a foe", func(c *call) { foe.Set(c, soldierID(c.Rand().IntN(c.Agent.here.Agents))) })
	strike := brain.Do("strike", func(c *call) { c.Agent.here.note(c.Agent.here.zone.Send(foe.Get(c), "hit")) })
	bleed := brain.Do("bleed", func(c *call) { c.Agent.Wounds++; c.Agent.here.counts.Hits++ })
	restless := brain.If("restless", func(s *soldier) bool { return s.Place-float64(s.Land) > 0.8 })

	patrol := fsm.NewState("patrol", bt.Forever(bt.Wait[*soldier](time.Second)))
	charge := fsm.NewState("charge", bt.Sequence(pick, brain.Commit(bt.Sequence(bt.Wait[*soldier](time.Second), strike))))
	patrol.When(restless).GoTo(charge)
	charge.OnFinish().GoTo(patrol)
	patrol.On("hit").Interrupt(bleed)
	charge.On("hit").Interrupt(bleed)
	return brain.Compile(fsm.New(patrol, charge), foe)
}
