package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
)

// soldierBrain is the one behaviour of the whole squad. The planner decides what
// to do and in which order, and a small tree says how to do each thing.
func soldierBrain() brain.Behaviour[*Soldier] {
	wait := bt.Wait[*Soldier]
	throw := brain.Commit(bt.Sequence( // once the pin is out, nothing interrupts
		act("pull pin", (*Soldier).PullPin), wait(time.Second), act("throw", (*Soldier).Throw)))
	burst := bt.Sequence(wait(600*time.Millisecond), bt.Repeat(3, act("shoot", (*Soldier).Shoot)))
	reload := bt.Sequence(wait(1500*time.Millisecond), act("load", (*Soldier).Load))
	sneak := bt.Sequence(runTo("swing wide", (*Soldier).Corner), runTo("close in", (*Soldier).Flank))

	d := goap.NewDomain[*Soldier]()
	place := d.Enum("place", "open", "cover", "flank", "rear").Sense((*Soldier).Place)
	grenades := d.Int("grenades").Sense((*Soldier).Grenades)
	loaded := d.Bool("loaded").Sense((*Soldier).Loaded)
	exposed := d.Bool("enemy exposed").Sense((*Soldier).HasShot)
	won := d.Bool("enemy down").Sense((*Soldier).Won)

	d.Action("take cover").Gives(place.Set("cover")).Runs(runTo("run", (*Soldier).Cover))
	d.Action("grenade").Needs(place.Is("cover"), grenades.AtLeast(1)).
		Gives(grenades.Add(-1), exposed.Set()).Cost(2).Runs(throw)
	d.Action("flank").Needs(place.Is("cover")).
		Gives(place.Set("flank"), exposed.Set()).CostFrom((*Soldier).FlankingRisk).Runs(sneak)
	d.Action("reload").Needs(place.IsNot("open")).Gives(loaded.Set()).Runs(reload)
	d.Action("fire").Needs(place.IsNot("open"), loaded.True(), exposed.True()).Gives(won.Set()).Runs(burst)
	d.Action("flee").Gives(place.Set("rear")).Cost(10).Runs(runTo("run", (*Soldier).Rear))

	afraid := brain.And(brain.If("timid", (*Soldier).Timid), brain.Not(brain.If("beside a leader", (*Soldier).Led)))
	return goap.Planner(d,
		d.Goal("escape", place.Is("rear")).If(afraid).Priority(1),
		d.Goal("win", won.True()).If(brain.Not(afraid)),
	)
}

func act(name string, do func(*Soldier)) brain.Behaviour[*Soldier] {
	return brain.Do(name, func(c *brain.Context[*Soldier]) { do(c.Agent) })
}

func runTo(name string, spot func(*Soldier) Vec) brain.Behaviour[*Soldier] {
	return brain.Action(name, func(c *brain.Context[*Soldier]) brain.Status {
		if c.Agent.MoveTo(spot(c.Agent), c.Delta()) {
			return brain.Success
		}
		return brain.Running
	})
}
