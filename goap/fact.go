package goap

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/near"
)

type kind uint8

const (
	boolKind kind = iota
	intKind
	enumKind
)

// A fact never changes once it is made, so definitions share it with its domain.
type fact struct {
	name   string
	kind   kind
	index  int
	values []string // of an enumeration
}

func (f *fact) bounds() (lo, hi int64) {
	switch f.kind {
	case boolKind:
		return 0, 1
	case enumKind:
		return 0, int64(len(f.values) - 1)
	default:
		return math.MinInt64, math.MaxInt64
	}
}

func (f *fact) format(x int64) string {
	switch f.kind {
	case boolKind:
		return strconv.FormatBool(x != 0)
	case enumKind:
		return f.values[x]
	default:
		return strconv.FormatInt(x, 10)
	}
}

func (f *fact) lookUp(value string) (int64, error) {
	if i := slices.Index(f.values, value); i >= 0 {
		return int64(i), nil
	}
	remedy := "use one of those given to Enum"
	if len(f.values) <= 20 {
		remedy = fmt.Sprintf("use one of %q", f.values)
	}
	return 0, fmt.Errorf("%w: %q has no value %q; %s", ErrUnknownFact, f.name, value, near.Remedy(value, f.values, remedy))
}

func (f *fact) within(lo, hi int64) Condition {
	return Condition{fact: f, cond: search.Cond{Lo: lo, Hi: hi}}
}

func (f *fact) outside(lo, hi int64) Condition {
	return Condition{fact: f, cond: search.Cond{Lo: lo, Hi: hi, Not: true}}
}

func (f *fact) set(x int64) Effect { return Effect{fact: f, effect: search.Effect{Value: x}} }

func (f *fact) is(value string, not bool) Condition {
	e := f.become(value)
	return Condition{f, search.Cond{Lo: e.effect.Value, Hi: e.effect.Value, Not: not}, e.err}
}

func (f *fact) become(value string) Effect {
	if f == nil {
		return Effect{}
	}
	x, err := f.lookUp(value)
	return Effect{f, search.Effect{Value: x}, err}
}

// A Bool is a fact that is true or false. [Domain.Bool] makes one.
type Bool[A any] struct {
	_      [0]*A // forbids a conversion to another agent's
	sensor sensor
}

// Sense makes read the source of the fact's value.
func (b *Bool[A]) Sense(read func(A) bool) *Bool[A] {
	b.sensor.boolean = fromAgent(read)
	return b
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (b *Bool[A]) SenseContext(read func(*brain.Context[A]) bool) *Bool[A] {
	b.sensor.boolean = fromContext(read)
	return b
}

func (b *Bool[A]) fact() *fact {
	if b == nil {
		return nil
	}
	return b.sensor.fact
}

// True is the condition that the fact is true.
func (b *Bool[A]) True() Condition { return b.fact().within(1, 1) }

// False is the condition that the fact is false.
func (b *Bool[A]) False() Condition { return b.fact().outside(1, 1) }

// Set is the effect of making the fact true.
func (b *Bool[A]) Set() Effect { return b.fact().set(1) }

// Clear is the effect of making the fact false.
func (b *Bool[A]) Clear() Effect { return b.fact().set(0) }

// An Int is a fact that counts something. [Domain.Int] makes one.
type Int[A any] struct {
	_      [0]*A // forbids a conversion to another agent's
	sensor sensor
}

// Sense makes read the source of the fact's value.
func (n *Int[A]) Sense(read func(A) int) *Int[A] {
	n.sensor.integer = fromAgent(read)
	return n
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (n *Int[A]) SenseContext(read func(*brain.Context[A]) int) *Int[A] {
	n.sensor.integer = fromContext(read)
	return n
}

func (n *Int[A]) fact() *fact {
	if n == nil {
		return nil
	}
	return n.sensor.fact
}

// Is is the condition that the fact equals x.
func (n *Int[A]) Is(x int) Condition { return n.fact().within(int64(x), int64(x)) }

// IsNot is the condition that the fact differs from x.
func (n *Int[A]) IsNot(x int) Condition { return n.fact().outside(int64(x), int64(x)) }

// AtLeast is the condition that the fact is x or more.
func (n *Int[A]) AtLeast(x int) Condition { return n.fact().within(int64(x), math.MaxInt64) }

// Below is the condition that the fact is less than x.
func (n *Int[A]) Below(x int) Condition { return n.fact().outside(int64(x), math.MaxInt64) }

// AtMost is the condition that the fact is x or less.
func (n *Int[A]) AtMost(x int) Condition { return n.fact().within(math.MinInt64, int64(x)) }

// Above is the condition that the fact is more than x.
func (n *Int[A]) Above(x int) Condition { return n.fact().outside(math.MinInt64, int64(x)) }

// Set is the effect of making the fact x.
func (n *Int[A]) Set(x int) Effect { return n.fact().set(int64(x)) }

// Add is the effect of adding x, which may be negative, to the fact.
func (n *Int[A]) Add(x int) Effect {
	return Effect{fact: n.fact(), effect: search.Effect{Value: int64(x), Add: true}}
}

// An Enum is a fact that has one of a few named values. [Domain.Enum] makes one.
type Enum[A any] struct {
	_      [0]*A // forbids a conversion to another agent's
	sensor sensor
}

// Sense makes read the source of the fact's value. A name that is not one of
// the values is an [ErrUnknownFact] from the call that read it.
func (e *Enum[A]) Sense(read func(A) string) *Enum[A] {
	e.sensor.word = fromAgent(read)
	return e
}

// SenseContext is Sense for a function of the Context, which a Solver lacks.
func (e *Enum[A]) SenseContext(read func(*brain.Context[A]) string) *Enum[A] {
	e.sensor.word = fromContext(read)
	return e
}

func (e *Enum[A]) fact() *fact {
	if e == nil {
		return nil
	}
	return e.sensor.fact
}

// Is is the condition that the fact has the value.
func (e *Enum[A]) Is(value string) Condition { return e.fact().is(value, false) }

// IsNot is the condition that the fact has any other value.
func (e *Enum[A]) IsNot(value string) Condition { return e.fact().is(value, true) }

// Set is the effect of giving the fact the value.
func (e *Enum[A]) Set(value string) Effect { return e.fact().become(value) }
