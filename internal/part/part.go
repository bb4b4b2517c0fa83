// Package part is what package world needs of the things in a world: to split a restore
// or a load into a step that may fail and one that cannot. It also has what package profile needs of a crowd.
package part

import "github.com/wits/wits/brain"

// Part is a thing in a world.
type Part interface {
	// NewCopy returns room for the part's state.
	NewCopy() Copy
	Checksum() (uint64, error)
	Save(codecs []brain.Codec) ([]byte, error)
	// Load reads what Save wrote. After an error, nothing has changed.
	Load(data []byte, migrating bool, codecs []brain.Codec) (Loading, error)
}

// Mind is a part that runs callbacks: a brain or a crowd.
type Mind interface {
	// Ready returns an error in the middle of a call.
	Ready() error
	// Boards returns those that were last passed to its Share.
	Boards() []*brain.Board
}

// Copy is a part's state at one moment.
type Copy interface {
	Take() error
	// Check returns the reason why Restore cannot be called now, if there is one.
	Check() error
	Restore()
}

// Loading is a load that has succeeded so far. Either the part has changed already, for
// others to refer to, and there is an Undo; or else there is a Commit.
type Loading struct {
	Undo, Commit func()
	Reports      []Report
}

// Report is that of a migration. Member is a crowd's handle, or zero.
type Report struct {
	Member uint64
	brain.Report
}

// OfCrowd returns the Part of a *crowd.Crowd. Package crowd sets it, and so need export nothing.
var OfCrowd func(crowd any) Part
