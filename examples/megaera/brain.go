package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

// paradigms are the ways in which a phase, counted from 0, can choose its moves.
var paradigms = map[string]func(phase int) brain.Behaviour[*Boss]{"bt": tree, "utility": reasoner, "goap": planner}

// megaera returns her whole brain, with a paradigm for each phase.
func megaera(phases [3]string) brain.Behaviour[*Boss] {
	moves := func(phase int) brain.Behaviour[*Boss] { return paradigms[phases[phase]](phase) }

	waiting := fsm.NewState[*Boss]("waiting", nil)
	p1 := fsm.NewState("phase 1", moves(0)).OnEnter(enrage)
	p2 := fsm.NewState("phase 2", bt.Sequence(transform, moves(1)))
	p3 := fsm.NewState("phase 3", bt.Sequence(dash, moves(2)))
	fight := hfsm.Group("fight", p1, p2, p3)
	dead := hfsm.Final[*Boss]("dead").OnEnter(collapse)

	waiting.On("hit").GoTo(fight)
	p1.When(brain.If("hp < 0.66", func(b *Boss) bool { return b.HP < 0.66 })).GoTo(p2)
	p2.When(brain.If("hp < 0.33", func(b *Boss) bool { return b.HP < 0.33 })).GoTo(p3)
	fight.On("hit.heavy").Interrupt(stagger)
	fight.On("killed").Force().GoTo(dead)

	return hfsm.New(waiting, fight, dead)
}

// tree runs the phase's pattern so many times over, and then rests.
func tree(phase int) brain.Behaviour[*Boss] {
	pattern := [...]brain.Behaviour[*Boss]{
		bt.Repeat(3, brain.Named("pattern A", bt.Sequence(rod, tail, wave))),
		bt.Repeat(2, brain.Named("pattern B", bt.Sequence(wave, rod, tail))),
		bt.Repeat(5, brain.Named("pattern C", bt.Sequence(tail, wave, rod))),
	}
	return bt.Forever(bt.Sequence(pattern[phase], rest))
}

var (
	distance = utility.Consider("distance", func(b *Boss) float64 { return b.Distance })
	stamina  = utility.Consider("stamina", func(b *Boss) float64 { return b.Stamina })
	exposed  = brain.If("!covered", func(b *Boss) bool { return !b.Covered })
)

// reasoner makes whichever move suits the moment.
func reasoner(int) brain.Behaviour[*Boss] {
	return utility.Reasoner(
		utility.NewOption("rod", rod, distance.Range(9, 2).Curve(utility.Linear(0.7, 0.3)), stamina.Range(5, 25)).Weight(0.7),
		utility.NewOption("tail", tail, distance.Range(5, 1).Curve(utility.Logistic(10, 0.6)), stamina.Range(15, 45)).Cooldown(2*time.Second),
		utility.NewOption("wave", wave, distance.Range(1, 5), stamina.Range(25, 55)).If(exposed).Cooldown(3*time.Second),
		utility.NewOption("take cover", bt.Sequence(dash, rest), stamina.Range(40, 10)).Cooldown(4*time.Second),
		utility.NewOption("rest", rest, stamina.Range(25, 0)).Weight(0.5),
	).Margin(0.15)
}

// planner works out the cheapest string of moves that would wound the player.
func planner(int) brain.Behaviour[*Boss] {
	d := goap.NewDomain[*Boss]()
	near := d.Bool("near").Sense(func(b *Boss) bool { return b.Distance < 4 })
	covered := d.Bool("covered").Sense(func(b *Boss) bool { return b.Covered })
	breath := d.Int("stamina").Sense(func(b *Boss) int { return int(b.Stamina) })
	damage := d.Int("damage")

	d.Action("close in").Gives(near.Set(), covered.Clear()).Cost(2).Runs(brain.Task("approach", &Approach{Range: 3}))
	d.Action("step out").Gives(covered.Clear()).Runs(brain.Task("approach", &Approach{Range: 8}))
	d.Action("rod").Needs(near.True(), breath.AtLeast(10)).Gives(damage.Add(5), breath.Add(-10)).Cost(2).Runs(rod)
	d.Action("tail").Needs(near.True(), breath.AtLeast(20)).Gives(damage.Add(8), breath.Add(-20)).Cost(2.5).Runs(tail)
	d.Action("wave").Needs(near.False(), covered.False(), breath.AtLeast(30)).Gives(damage.Add(10), breath.Add(-30)).Cost(2).Runs(wave)
	d.Action("take cover").Gives(covered.Set(), near.Clear()).Runs(bt.Cooldown(5*time.Second, dash))
	d.Action("rest in cover").Needs(covered.True()).Gives(breath.Add(70)).Runs(rest)
	d.Action("rest").Gives(breath.Add(70)).Cost(6).Runs(rest)

	return bt.Forever(goap.Planner(d, d.Goal("wound the player", damage.AtLeast(20))).Finishes())
}
