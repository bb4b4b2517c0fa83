package run

import "sync/atomic"

// MaxGuestDepth is how deep guests can nest.
const MaxGuestDepth = 32

// Entry is what a program has if it was compiled to be a guest.
type Entry struct {
	Name string
	// Heard is all that its nodes listen for, suspended or not.
	Heard []Mention

	// Outdated is set once it has been replaced or removed.
	Outdated atomic.Bool

	// Package brain sets the next two.

	// Holds reports whether a guest of this program is running, or has any state at all.
	Holds func(*State, *Guest) bool
	// Replace reloads a guest of another program as one of this, and returns that. Its site
	// must be the current node.
	Replace func(*State, *Guest) *Guest

	self Offset[*Guest]
}

// Library is a set of programs that have an [Entry], by name.
type Library interface {
	// Find returns the program of a name, or nil.
	Find(name string) *Program
	// Missing returns the error for a name that has no program.
	Missing(name string) error
	// Changes counts the times that a program has been added, replaced or removed.
	Changes() uint32
}
