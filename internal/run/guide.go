package run

import (
	"time"

	"github.com/wits/wits/internal/value"
)

// Guide is how the explorer, or a test that replays what it found, decides what a brain
// leaves to chance and learns what the brain depends on. A brain that has one is Overridden.
type Guide interface {
	// Started comes before the Start of a node.
	Started(s *State, id int32)
	// Touch comes before each use of one of the brain's own variables.
	Touch(cell *Slot)
	// Timed says that a stopwatch, or for nil the clock, is read by something that
	// cannot tell apart the times past a limit, which may be [Forever].
	Timed(stopwatch *Slot, limit time.Duration)
	// Choose returns the outcome of a draw by the current node, or false to leave it to the brain.
	Choose(s *State, d Draw) (outcome int64, ok bool)
}

// Draw is a point at which a brain could go several ways.
type Draw struct {
	Of          DrawKind
	Least, Most int64   // of a time or a count
	Among       []int32 // for a child
}

// DrawKind says what the outcome of a [Draw] is.
type DrawKind uint8

// The kinds of draw.
const (
	DrawResult DrawKind = iota + 1 // the Success or Failure of a stand-in for the game's code
	DrawChance                     // Success to go ahead, or Failure
	DrawChild                      // a node
	DrawTime
	DrawCount
	DrawSeed // a state for the generator, from which the game's own code is about to draw
)

// Guide returns the brain's, or nil.
func (s *State) Guide() Guide {
	if s.Flags&Overridden == 0 {
		return nil
	}
	return s.Extra.Guide
}

// Choose is [Guide.Choose], for a brain that may have none.
func Choose(s *State, d Draw) (outcome int64, ok bool) {
	if p := s.Guide(); p != nil {
		return p.Choose(s, d)
	}
	return 0, false
}

// Between draws a time or a count from least to most, both included. Neither is negative.
func Between[T ~int | ~int64](s *State, least, most T) T {
	if s.Flags&Overridden != 0 {
		d := Draw{Of: DrawCount, Least: int64(least), Most: int64(most)}
		if _, isTime := any(least).(time.Duration); isTime {
			d.Of = DrawTime
		}
		if outcome, ok := Choose(s, d); ok {
			return T(outcome)
		}
	}
	return least + T(Below(&s.Rand, uint64(most-least)+1))
}

// StubResult returns the result of a stand-in for the game's code, which has had its time.
func StubResult(s *State) Status {
	if outcome, ok := Choose(s, Draw{Of: DrawResult}); ok {
		return Status(outcome)
	}
	return Success
}

// Generator returns the brain's generator, for draws that a Guide cannot list.
func Generator(s *State) *uint64 {
	if s.Flags&Overridden != 0 {
		reseed(s)
	}
	return &s.Rand
}

func reseed(s *State) {
	if seed, ok := Choose(s, Draw{Of: DrawSeed}); ok {
		s.Rand = uint64(seed)
		s.Rand = Random(&s.Rand)
	}
}

// NoteTime is [Guide.Timed], for a brain that may have none.
func NoteTime(s *State, stopwatch *Slot, limit time.Duration) {
	if s.Flags&Overridden != 0 && s.Extra.Guide != nil {
		s.Extra.Guide.Timed(stopwatch, limit)
	}
}

// ReadClock returns s, for its Now or its Frame to be read by what has no [Slot.Digest].
func ReadClock(s *State, limit time.Duration) *State {
	NoteTime(s, nil, limit)
	return s
}

// Digest is a hash of what a brain's future depends on, between frames. See [Slot.Digest].
type Digest struct {
	value.Hash
	// Delta is the time of each frame.
	Delta time.Duration
}

// Time adds a time that acts as zero below that, and as most above.
func (d *Digest) Time(t, most time.Duration) { d.Uint(uint64(max(0, min(t, most)))) }

// Nothing is the [Slot.Digest] of what matters only within a frame.
func Nothing(*State, *Digest) {}

// Last returns the slot that was reserved last.
func (d *Draft) Last() *Slot { return d.Slots[len(d.Slots)-1] }
