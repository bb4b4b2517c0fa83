package erased

import (
	"fmt"
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Setting is a node's duration or count: a fixed one, or an amount that each run reads once.
type Setting[T ~int | ~int64] struct {
	Fixed  T
	Varies bool
	Amount brain.Amount[Agent, T]

	read func(*Context) T
	// kept is one more than what this run has read, or zero until it has. So a run that
	// comes through a reload with no such value reads it then.
	kept run.SlotOf[int64]
}

// Fixed returns a setting that does not vary.
func Fixed[T ~int | ~int64](value T) Setting[T] { return Setting[T]{Fixed: value} }

// From returns a setting that varies.
func From[A any, T ~int | ~int64](amount brain.Amount[A, T]) Setting[T] {
	return Setting[T]{Varies: true, Amount: AmountOf(amount)}
}

// Compile returns the setting for the node being built.
func (s Setting[T]) Compile(b *Builder) *Setting[T] {
	if s.Varies {
		s.read, s.kept = s.Amount.Reader(b), run.ReserveFor[int64](run.DraftOf(b), run.PerRun, "amount")
	}
	return &s
}

// Follows has what was read go through a reload as something else of its node does, where that has several.
func (s *Setting[T]) Follows(other run.Purpose) {
	if s.Varies {
		other.Role = "amount that " + other.Role
		s.kept.Purpose = &other
	}
}

// Get returns the value for this run. A negative amount counts as zero.
func (s *Setting[T]) Get(c *Context) T {
	if !s.Varies {
		return s.Fixed
	}
	return s.varying(c)
}

func (s *Setting[T]) varying(c *Context) T {
	kept := s.kept.In(run.Of(c))
	if *kept <= 0 {
		*kept = min(max(int64(s.read(c)), 0), math.MaxInt64-1) + 1
		if c.Observed() {
			c.Report(0, brain.Record{Kind: brain.Noted, Label: s.Amount.String(), Text: fmt.Sprint(T(*kept - 1))})
		}
	}
	return T(*kept - 1)
}

// Known reports whether Get would read nothing, and so change nothing.
func (s *Setting[T]) Known(c *Context) bool { return !s.Varies || *s.kept.In(run.Of(c)) > 0 }

// Left returns what is left of the value after some is spent, or zero if it is not yet known.
func (s *Setting[T]) Left(c *Context, spent T) T {
	if !s.Known(c) {
		return 0
	}
	return s.Get(c) - spent
}

// Peek is Get for a duration, and reads no amount. Until that is known, it returns about 146 years.
func (s *Setting[T]) Peek(c *Context) time.Duration {
	if !s.Known(c) {
		return run.Forever / 2
	}
	return time.Duration(s.Get(c))
}

// Forget has the next Get read the amount again.
func (s *Setting[T]) Forget(c *Context) {
	if s.Varies {
		*s.kept.In(run.Of(c)) = 0
	}
}

// Is reports whether the setting is fixed at a value.
func (s *Setting[T]) Is(value T) bool { return !s.Varies && s.Fixed == value }
