package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

const ms = time.Millisecond

// Her moves, which every paradigm chooses among. Once a strike has begun she is
// committed to it: only a stun or death gets in its way.
var (
	rod = attack(3, &Strike{
		Move: "rod", WindUp: 450 * ms, Hit: 100 * ms, Recovery: 400 * ms,
		Range: 3.2, Arc: 0.9, Damage: 0.05, Stamina: 10,
	})
	tail = attack(2.4, &Strike{
		Move: "tail", WindUp: 600 * ms, Hit: 150 * ms, Recovery: 550 * ms,
		Range: 2.4, Arc: -1, Damage: 0.08, Stamina: 20,
	})
	wave = attack(8, &Strike{
		Move: "wave", WindUp: 750 * ms, Hit: 600 * ms, Recovery: 350 * ms,
		Range: 10, Arc: 0.7, Travels: true, Damage: 0.1, Stamina: 30,
	})

	dash      = brain.Task("dash", &Dash{Speed: 11})
	rest      = brain.Commit(brain.Task("rest", &Pose{Doing: "rests", For: 1200 * ms, Stamina: 60}))
	stagger   = brain.Task("stagger", &Pose{Doing: "staggers", For: 800 * ms})
	transform = brain.Task("transition", &Pose{Doing: "transforms", For: 1500 * ms, Stamina: 70, Shielded: true})
)

func attack(from float64, strike *Strike) brain.Behaviour[*Boss] {
	return brain.Named(strike.Move, bt.Sequence(
		brain.Task("approach", &Approach{Range: from}),
		brain.Commit(brain.Task("strike", strike)),
	))
}
