package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

type context = brain.Context[*Zombie]

// survivor is where the zombies' prey is. The game writes it between frames.
var survivor = brain.NewSharedKey[Vec]("survivor")

func within(name string, distance float32) brain.Condition[*Zombie] {
	return brain.IfContext(name, func(c *context) bool { return c.Agent.At.Within(survivor.Get(c), distance) })
}

// zombieBrain bites the survivor, or chases her, or wanders, until it is shot.
func (w *World) zombieBrain() (*brain.Definition[*Zombie], error) {
	bite := brain.Do("bite", func(c *context) { crowd.Later(c, w.bitten) })
	chase := brain.Action("chase", func(c *context) brain.Status {
		c.Agent.Step(survivor.Get(c), 3, c.Delta())
		return brain.Running
	})
	fall := brain.Do("fall", func(c *context) {
		crowd.Remove(c, crowd.Self(c), w.fallen)
		crowd.Spawn(c, c.Rand().Uint64(), w.risen)
	})
	return brain.Compile(bt.ReactiveSelector(
		bt.Guard(brain.If("shot", (*Zombie).Shot), fall),
		bt.Guard(within("in reach", 1.5), bt.Sequence(bite, bt.Wait[*Zombie](time.Second))),
		bt.Guard(within("in sight", sight), chase),
		brain.Task("wander", &Wander{}),
	), survivor)
}

// Wander shuffles to a spot nearby.
type Wander struct{ to Vec }

// Start picks the spot.
func (t *Wander) Start(c *context) { t.to = c.Agent.At.Near(c.Rand(), 5) }

// Update succeeds on getting there.
func (t *Wander) Update(c *context) brain.Status {
	if c.Agent.Step(t.to, 1, c.Delta()) {
		return brain.Success
	}
	return brain.Running
}
