package explore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/internal/run"
)

// Search says what can happen to a brain, and what is claimed of it.
//
// From each state it tries a frame, each event and each move. So any number of events and moves
// can come between two frames, in any order. Within each of those it tries every value of the
// inputs that are read, every outcome of the library's own draws of chance, and both results of
// whatever stands in for the game's actions.
type Search[A any] struct {
	// Brain is explored from the state that it is in, and is left in it. Its observers are told nothing.
	Brain *brain.Brain[A]
	// Agent is given to the brain. If it is a pointer, what it points to is as one of State.
	Agent A
	// State has pointers to whatever else changes, such as the game's world or what a claim
	// remembers. Each is copied and compared as the fields of a [brain.Task] are. A pointer within
	// one must be tagged `wits:"shared"`: what it points to either never changes, or is listed too.
	State []any
	// Boards are those that the brain shares.
	Boards []*brain.Board

	// Delta is the time of a frame. Zero means 100 ms.
	Delta time.Duration
	// Tick, if it is set, moves the game's world on before each frame.
	Tick   func(dt time.Duration)
	Inputs []Input
	Events []brain.Event
	Moves  []Move
	// Reliable names the stand-ins for actions that are not to fail.
	Reliable []string
	// MostWaiting is how many events may wait in the brain at once, for a window to close or
	// to be heard. No event is sent that would make more. Zero means 3.
	MostWaiting int

	// Never must hold after no frame, event or move.
	Never []Claim
	// AlwaysReachable must each be able to come to hold, whatever has happened. There can be 64.
	AlwaysReachable []Claim
	// Note, if it is set, is called after the claims, to keep in State what they need to remember.
	Note func(*Moment)
	// BeforeEvent, if it is set, sees the brain as each event finds it, in a moment at which nothing has started.
	BeforeEvent func(*Moment)

	// Budget is how many states to visit, skipped ones included. Zero means five million.
	// A search also stops once the states that it has yet to try take about a gigabyte.
	Budget int
	// Progress, if it is set, is called every few thousand states.
	Progress func(Progress)
}

// Input is a variable of the brain's own that has any of some values whenever the brain looks.
// It can also keep a value that the brain has given it. Nil means not set.
type Input struct {
	Name   string
	Values []any
}

// Move is something that the game can do between frames. An error is a fault.
type Move struct {
	Name string
	Do   func() error
}

// Claim is a test of a brain, its agent or the rest of the state. It is called once after each
// frame, event and move, and may keep what it needs to remember in [Search.State].
type Claim struct {
	Name  string
	Holds func(*Moment) bool
}

// Moment is a brain just after a frame, an event or a move. A name is that of any number of
// nodes, or a path such as "phase 2/rod". One that the brain lacks ends the search with an error.
type Moment struct{ at guide.Moment }

// Running reports whether a node of that name is running and not suspended.
func (m *Moment) Running(name string) bool { return m.at.Running(name) }

// Suspended reports whether a node of that name is suspended.
func (m *Moment) Suspended(name string) bool { return m.at.Suspended(name) }

// Started reports whether a node of that name has just started, though it may have ended too.
func (m *Moment) Started(name string) bool { return m.at.Began(name) }

// Event returns the name of the event that has just been sent, or "".
func (m *Moment) Event() string { return m.at.Event }

// Delta returns the time of the frame that has just run, or zero after an event or a move.
func (m *Moment) Delta() time.Duration { return m.at.Delta }

// Progress is how far a search has got.
type Progress struct {
	// Visited counts against the Budget. Waiting are the states that have yet to be tried.
	Visited, Waiting, Budget int
	// Depth is the number of steps from the start that has been tried in full.
	Depth int
}

// Result is what a search found.
type Result struct {
	// Complete says that every state that can be reached was visited. Only then is a claim
	// that has no violation proved. If it is false, Gaps says why.
	Complete bool
	Gaps     []string
	// States counts those that were told apart. Skipped counts the further ones in which the brain
	// only waited for a deadline, and in which everything led where it had a frame earlier.
	States, Skipped int
	// Depth is the number of steps from the start that was tried in full.
	Depth int
	// Violations has a shortest for each claim and for each of the first twenty faults, shortest first.
	Violations []Violation
	// Unreached has the states, options and goals that never started although all around them
	// did, as indexes into the outline.
	Unreached []int
	// Crowded says that some event was not sent, because of [Search.MostWaiting].
	Crowded bool
}

// Kind is a sort of violation.
type Kind string

// The kinds.
const (
	Happens     Kind = "never"            // a claim of Search.Never holds
	Unreachable Kind = "always reachable" // a claim of Search.AlwaysReachable can no longer come to hold
	Fault       Kind = "fault"            // a call returned an error, or panicked
)

// Violation is something that goes wrong, and the steps that lead to it.
type Violation struct {
	Kind Kind
	// Claim is its place in its list, and Name is its name, or else the text of the fault.
	Claim int
	Name  string
	Steps []Step
}

// Step is a frame, an event or a move.
type Step struct {
	// Set has the inputs that change before it.
	Set []Setting
	// Event or Move is the one that it is. For a frame, neither has a name.
	Event brain.Event
	Move  Move
	// Draws are the outcomes that were chosen in it, in order. Those that make no difference are left to chance.
	Draws []Draw
}

// Setting is a value for an [Input].
type Setting struct {
	Name  string
	Value any
}

// Draw is the outcome of something that a node left to chance.
type Draw struct {
	Node int
	// Outcome is a [brain.Status] for a stand-in's result or for whether a chance came up, a
	// [brain.Child] that was picked, a [time.Duration], an int for a count, or a [brain.Rand]
	// for the seed of what the game's own code drew.
	Outcome any
}

// Run searches until it has visited every state, or its budget or the context has run out.
// Those two are no error, and give a result that is not complete.
func (s Search[A]) Run(ctx context.Context) (*Result, error) {
	w, err := s.world()
	if err != nil {
		return nil, fmt.Errorf("explore: %w", err)
	}
	result, err := w.explore(ctx)
	if err != nil {
		return nil, fmt.Errorf("explore: %w", err)
	}
	return result, nil
}

// Replay takes the brain and the rest of the state through some steps, from where they were when
// those were found. Its observers see them. It asks no claim, and returns the faults.
func (s Search[A]) Replay(steps []Step) error {
	w, err := s.world()
	if err != nil {
		return fmt.Errorf("explore: %w", err)
	}
	return w.replay(steps)
}

// world leaves the type of the agent behind, so that the search is compiled once.
func (s Search[A]) world() (*world, error) {
	if s.Brain == nil || s.Brain.Definition() == nil {
		return nil, errors.New("the search has no brain; give it one from Definition.New")
	}
	mind, agent := s.Brain, s.Agent
	return newWorld(&world{
		mind: mind, state: run.OfBrain(mind), outline: mind.Definition().Outline(),
		update: func(dt time.Duration) error { _, err := mind.Update(agent, dt); return err },
		send:   func(e brain.Event) error { return mind.SendValue(agent, e.Name, e.Value) },

		boards: s.Boards, delta: s.Delta, tick: s.Tick, events: s.Events, moves: s.Moves, mostWaiting: s.MostWaiting,
		never: s.Never, reachable: s.AlwaysReachable, before: s.BeforeEvent, after: s.Note, budget: s.Budget, progress: s.Progress,
	}, agent, s.State, s.Inputs, s.Reliable)
}
