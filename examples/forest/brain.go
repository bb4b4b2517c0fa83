package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

type (
	behaviour = brain.Behaviour[*Creature]
	context   = brain.Context[*Creature]
)

// The keys hold IDs, and not pointers, so that the brains can be saved.
var (
	enemy   = brain.NewKey[ID]("enemy") // the parameter of attackEnemy
	hares   = brain.NewKey[[]ID]("hares")
	prey    = brain.NewKey[ID]("prey")
	poacher = brain.NewSharedKey[ID]("poacher") // known to the whole forest
)

// attackEnemy is the subtree that all three species share. Each carries it out
// with its own speed, reach and blow. Binding says who the enemy is.
func attackEnemy(binding brain.Variable) behaviour {
	foe := func(c *context) *Creature { return c.Agent.Find(enemy.Get(c)) }
	down := brain.IfContext("enemy is down", func(c *context) bool { return foe(c).Down() })
	inReach := brain.IfContext("in reach", func(c *context) bool { return c.Agent.Reaches(foe(c)) })
	approach := brain.Do("approach", func(c *context) { c.Agent.Approach(foe(c), c.Delta()) })
	strike := brain.Do("strike", func(c *context) { c.Agent.Strike(foe(c)) })

	return bt.Subtree("attack enemy", bt.Sequence(
		bt.IsSet[*Creature](enemy),
		brain.Not(down),
		brain.Do("challenge", func(c *context) { c.Agent.Say("goes for " + foe(c).Name) }),
		bt.Timeout(30*time.Second, bt.ReactiveSelector(
			down,
			bt.Forever(bt.IfThenElse(inReach, bt.Cooldown(time.Second, strike), approach)),
		)),
	), binding)
}

// wolf stacks up the hares that it can smell, works through them, and naps.
func wolf() behaviour {
	sniff := brain.Do("sniff", func(c *context) {
		for _, hare := range c.Agent.Smell() {
			brain.Push(c, hares, hare.ID)
		}
	})
	return bt.Sequence(
		sniff,
		bt.UntilFailure(bt.Sequence(
			bt.Pop[*Creature](hares, prey),
			bt.Succeed(bt.Sequence( // one that gets away does not end the hunt
				attackEnemy(enemy.From(prey)),
				brain.Do("howl", func(c *context) { poacher.Set(c, c.Agent.ID) }),
			)),
		)),
		say("naps"),
		bt.Wait[*Creature](time.Minute),
	)
}

// hare has the same subtree, but never an enemy, so it fails at once and grazes.
func hare() behaviour {
	hop := brain.Do("hop", func(c *context) { c.Agent.Hop(c.Rand()) })
	return bt.Selector(
		attackEnemy(enemy),
		bt.Sequence(bt.RandomWait[*Creature](time.Second, 3*time.Second), hop),
	)
}

// robot stands guard until it hears of a poacher, and then deals with it.
func robot() behaviour {
	return bt.ReactiveSelector(
		bt.Guard(bt.IsSet[*Creature](poacher), bt.Sequence(
			attackEnemy(enemy.From(poacher)),
			bt.Clear[*Creature](poacher),
		)),
		bt.Sequence(say("stands guard"), bt.Forever(bt.Wait[*Creature](time.Minute))),
	)
}

func say(what string) behaviour {
	return brain.Do(what, func(c *context) { c.Agent.Say(what) })
}
