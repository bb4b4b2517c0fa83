package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
)

var (
	placeKey = brain.NewKey[Place]("place")
	partKey  = brain.NewKey[Part]("part")
)

// workerBrain names no place and no part, so it serves however many there come to be.
func workerBrain() brain.Behaviour[*Worker] {
	d := goap.NewDomain[*Worker]()
	place := goap.NewTargets(d, "places", placeKey, (*Worker).Places)
	part := goap.NewTargets(d, "parts", partKey, (*Worker).Parts)

	at := place.Holder("at").Sense((*Worker).At)
	lies := goap.NewRelation("lies", part, place).Sense((*Worker).Source)
	has := part.Bool("has").Sense((*Worker).Has)
	filled := d.Bool("orders filled").Sense(func(*Worker) bool { return false }) // there is always another

	place.Action("go").Gives(at.Set(place)).
		CostBy(goap.CostBetween(at, place, (*Worker).Distance)).Runs(brain.Action("walk", walk))
	part.Action("pick up").Needs(at.Is(lies), has.False()).Gives(has.Set()).
		Runs(work(300*time.Millisecond, func(c *brain.Context[*Worker]) { c.Agent.Take(partKey.Get(c)) }))
	place.Where("has a bench", (*Worker).HasBench).Action("craft").
		Needs(at.Is(place), has.True().ForAll()).Gives(has.Clear().ForAll(), filled.Set()).
		Runs(work(time.Second, func(c *brain.Context[*Worker]) { c.Agent.Craft() }))

	return goap.Planner(d, d.Goal("make a lantern", filled.True()))
}

func walk(c *brain.Context[*Worker]) brain.Status {
	if c.Agent.WalkTo(placeKey.Get(c), c.Delta()) {
		return brain.Success
	}
	return brain.Running
}

func work(takes time.Duration, finish func(*brain.Context[*Worker])) brain.Behaviour[*Worker] {
	return bt.Sequence(bt.Wait[*Worker](takes), brain.Do("finish", finish))
}
