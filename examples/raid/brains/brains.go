// Package brains has the raid's brain files, and the words that the game offers to them.
package brains

import (
	"embed"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/examples/raid/keep"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/job"
	"github.com/wits/wits/load"
)

// Files are the brains, and in the folder "uses" the behaviour of each kind of place.
//
//go:embed *.yaml uses
var Files embed.FS

// What the brains share. These are only names: each encounter has its own pools and board.
var (
	FindPath  = job.New[keep.Trip, []keep.Vec]("find path")
	Attackers = claim.NewTokens("attackers")
	Spots     = claim.NewItems[keep.Spot]("spots")
	Places    = claim.NewItems[keep.Place]("places")
	Alarm     = brain.NewSharedKey[keep.Vec]("alarm")
)

// Registry returns what a file can use, besides the fields of a unit.
func Registry(uses *guest.Library[*keep.Unit]) *load.Registry[*keep.Unit] {
	r := load.NewRegistry[*keep.Unit]()
	load.Job(r, FindPath, keep.Trip{})
	load.Tokens(r, Attackers)
	load.Items(r, Spots)
	load.Items(r, Places)
	load.Library(r, "uses", uses)

	load.Type[keep.Vec](r, "vec")
	load.Type[keep.ID](r, "unit")
	load.Methods[keep.Unit](r, "Health", "Where", "Farthest", "AddsLeft", "Prey", "Flank")
	load.Targets(r, "raiders", (*keep.Unit).Raiders)
	load.TargetInput(r, "threat", (*keep.Unit).Threat)
	load.TargetInput(r, "need", (*keep.Unit).Need)
	r.If("sees raider", func(u *keep.Unit) bool { return u.Seen != keep.Nobody })
	load.IfWith(r, "near", goal{}, near)
	r.Events("hurt", "stunned", "kicked", "killed", "anim.hit", "anim.end")

	load.Task(r, "follow", &follow{})
	load.Task(r, "play", &play{Speed: 1})
	load.DoWith(r, "hit", keep.Blow{}, hit)
	load.DoWith(r, "blast", area{}, blast)
	load.DoWith(r, "say", line{}, say)
	r.Do("summon", does(keep.Summon))
	r.Do("enrage", does(keep.Enrage))
	r.Do("spark", does(keep.Spark))
	r.Do("forge", does(keep.Forge))
	r.Do("rest", does(keep.Rest))
	r.Do("drink", does(keep.Drink))
	return r
}
