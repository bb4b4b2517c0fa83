package part

import "github.com/wits/wits/internal/run"

// Seats is what package profile needs of a crowd: its members by index, with none of them woken.
type Seats interface {
	// Seats returns one more than the highest index, and what the members run. It gives
	// an error to a member's callback.
	Seats() (n int, prog *run.Program, err error)
	// StateAt returns nil for a seat that is free.
	StateAt(index int) *run.State
	HandleAt(index int) uint64

	// SampleBy has each Update call a sampler before any member's turn, or with nil none.
	SampleBy(Sampler)
	// DueAt is StateAt for a sampler. It also returns nil for a member that will sleep through the frame.
	DueAt(index int) *run.State
}

// Sampler picks the members that are to be profiled in a frame.
type Sampler interface{ Pick(n int, seats Seats) }

// SeatsOf returns those of a *crowd.Crowd. Package crowd sets it.
var SeatsOf func(crowd any) Seats
