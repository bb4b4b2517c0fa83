package goap

import (
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
)

// A Bool is a fact that is true or false. [Domain.Bool] makes one.
type Bool[A any] struct {
	_      [0]*A // forbids a conversion to another agent's
	sensor model.Sensor
}

// Sense makes read the source of the fact's value.
func (b *Bool[A]) Sense(read func(A) bool) *Bool[A] {
	b.sensor.Boolean = model.FromAgent(read)
	return b
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (b *Bool[A]) SenseContext(read func(*brain.Context[A]) bool) *Bool[A] {
	b.sensor.Boolean = model.FromContext(read)
	return b
}

func (b *Bool[A]) fact() *model.Fact {
	if b == nil {
		return nil
	}
	return b.sensor.Fact
}

// True is the condition that the fact is true.
func (b *Bool[A]) True() Condition { return Condition{b.fact().Within(1, 1)} }

// False is the condition that the fact is false.
func (b *Bool[A]) False() Condition { return Condition{b.fact().Outside(1, 1)} }

// Set is the effect of making the fact true.
func (b *Bool[A]) Set() Effect { return Effect{b.fact().Set(1)} }

// Clear is the effect of making the fact false.
func (b *Bool[A]) Clear() Effect { return Effect{b.fact().Set(0)} }

// An Int is a fact that counts something. [Domain.Int] makes one.
type Int[A any] struct {
	_      [0]*A // forbids a conversion to another agent's
	sensor model.Sensor
}

// Sense makes read the source of the fact's value.
func (n *Int[A]) Sense(read func(A) int) *Int[A] {
	n.sensor.Integer = model.FromAgent(read)
	return n
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (n *Int[A]) SenseContext(read func(*brain.Context[A]) int) *Int[A] {
	n.sensor.Integer = model.FromContext(read)
	return n
}

func (n *Int[A]) fact() *model.Fact {
	if n == nil {
		return nil
	}
	return n.sensor.Fact
}

// Is is the condition that the fact equals x.
func (n *Int[A]) Is(x int) Condition { return Condition{n.fact().Within(int64(x), int64(x))} }

// IsNot is the condition that the fact differs from x.
func (n *Int[A]) IsNot(x int) Condition { return Condition{n.fact().Outside(int64(x), int64(x))} }

// AtLeast is the condition that the fact is x or more.
func (n *Int[A]) AtLeast(x int) Condition { return Condition{n.fact().Within(int64(x), math.MaxInt64)} }

// Below is the condition that the fact is less than x.
func (n *Int[A]) Below(x int) Condition { return Condition{n.fact().Outside(int64(x), math.MaxInt64)} }

// AtMost is the condition that the fact is x or less.
func (n *Int[A]) AtMost(x int) Condition { return Condition{n.fact().Within(math.MinInt64, int64(x))} }

// Above is the condition that the fact is more than x.
func (n *Int[A]) Above(x int) Condition { return Condition{n.fact().Outside(math.MinInt64, int64(x))} }

// Set is the effect of making the fact x.
func (n *Int[A]) Set(x int) Effect { return Effect{n.fact().Set(int64(x))} }

// Add is the effect of adding x, which may be negative, to the fact.
func (n *Int[A]) Add(x int) Effect {
	return Effect{n.fact().Add(int64(x))}
}

// An Enum is a fact that has one of a few named values. [Domain.Enum] makes one.
type Enum[A any] struct {
	_      [0]*A // forbids a conversion to another agent's
	sensor model.Sensor
}

// Sense makes read the source of the fact's value. A name that is not one of
// the values is an [ErrUnknownFact] from the call that read it.
func (e *Enum[A]) Sense(read func(A) string) *Enum[A] {
	e.sensor.Word = model.FromAgent(read)
	return e
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (e *Enum[A]) SenseContext(read func(*brain.Context[A]) string) *Enum[A] {
	e.sensor.Word = model.FromContext(read)
	return e
}

func (e *Enum[A]) fact() *model.Fact {
	if e == nil {
		return nil
	}
	return e.sensor.Fact
}

// Is is the condition that the fact has the value.
func (e *Enum[A]) Is(value string) Condition { return Condition{e.fact().Is(value, false)} }

// IsNot is the condition that the fact has any other value.
func (e *Enum[A]) IsNot(value string) Condition { return Condition{e.fact().Is(value, true)} }

// Set is the effect of giving the fact the value.
func (e *Enum[A]) Set(value string) Effect { return Effect{e.fact().Become(value)} }
