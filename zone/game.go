package zone

import (
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

// Game keeps the agents of a zone. Its methods are called by Update and Close, between
// the crowd's frames. They may call the zone's other methods, and the crowd's.
// A panic in one is taken for an error of that agent.
type Game interface {
	// Arrive makes the agent of a new member, whose brain is loaded and has yet to run.
	// An error refuses it: one that was handed over goes back, one that was spawned here
	// is forgotten, and any other is set aside.
	Arrive(Arrival) error
	// Save returns the game's own part of an agent, for a checkpoint or a hand-off.
	// The zone copies it, so the game may use one buffer for all.
	Save(crowd.Handle) ([]byte, error)
	// Leave disposes of an agent that goes on elsewhere. Its runs get no End. It is not
	// called for one that the game has removed from the crowd.
	Leave(crowd.Handle)
}

// Arrival is an agent that has come to a zone.
type Arrival struct {
	ID     string
	Handle crowd.Handle
	// Data is what Game.Save returned, or what Spawn was given. The game may keep it, but not change it.
	Data  []byte
	Cause Cause
	// From names the zone that handed it over, did not take it, or died with it, if there is one.
	From string
	// Report is empty unless the brain was saved under another definition and has been migrated.
	Report brain.Report
}

// Cause says why an agent arrives.
type Cause uint8

const (
	// Spawned is an agent whose brain is new. If its zone dies before its first
	// checkpoint, it arrives in another as Spawned again.
	Spawned Cause = iota + 1
	// HandedOff is an agent from another zone's HandOff.
	HandedOff
	// Returned is an agent that is back, as it left, because its hand-off failed.
	Returned
	// Recovered is an agent from its last checkpoint, whose zone has died or closed, or had set it aside.
	Recovered
)

var causeNames = [...]string{Spawned: "spawned", HandedOff: "handed off", Returned: "returned", Recovered: "recovered"}

// String returns the cause in lower case.
func (c Cause) String() string {
	if c < Spawned || c > Recovered {
		return fmt.Sprintf("Cause(%d)", uint8(c))
	}
	return causeNames[c]
}
