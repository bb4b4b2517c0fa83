package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
)

type context = brain.Context[*Zombie]

// survivor is where the zombies' prey is. The game writes it between frames.
var survivor = brain.NewSharedKey[Vec]("survivor")

func within(name string, distance float32) brain.Condition[*Zombie] {
	return brain.IfContext(name, func(c *context) bool { return c.Agent.At.Within(survivor.Get(c), distance) })
}

// lurk twitches every second or so, and hunts only between a noise and losing the survivor.
// While it lurks it tests no condition, so its crowd can let it sleep.
func (w *World) lurk() brain.Behaviour[*Zombie] {
	twitch := brain.Do("twitch", func(c *context) { c.Agent.At = c.Agent.At.Near(c.Rand(), 0.5) })
	lurking := fsm.NewState("lurking", bt.Forever(bt.Sequence(bt.RandomWait[*Zombie](time.Second, 3*time.Second), twitch)))
	hunting := fsm.NewState("hunting", bt.KeepRunning(w.hunt()))
	lurking.On("noise").GoTo(hunting)
	hunting.When(brain.Not(within("in earshot", nearby))).GoTo(lurking)
	return fsm.New(lurking, hunting)
}

// hunt bites the survivor, or chases her, or wanders, until it is shot.
func (w *World) hunt() brain.Behaviour[*Zombie] {
	bite := brain.Do("bite", func(c *context) { crowd.Later(c, w.bitten) })
	chase := brain.Action("chase", func(c *context) brain.Status {
		c.Agent.Step(survivor.Get(c), 3, c.Delta())
		return brain.Running
	})
	fall := brain.Do("fall", func(c *context) {
		crowd.Remove(c, crowd.Self(c), w.fallen)
		crowd.Spawn(c, c.Rand().Uint64(), w.risen)
	})
	return bt.ReactiveSelector(
		bt.Guard(brain.If("shot", (*Zombie).Shot), fall),
		bt.Guard(within("in reach", 1.5), bt.Sequence(bite, bt.Wait[*Zombie](time.Second))),
		bt.Guard(within("in sight", sight), chase),
		brain.Task("wander", &Wander{}),
	)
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
