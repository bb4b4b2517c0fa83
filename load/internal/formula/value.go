// Package formula compiles the expressions of brain files to typed closures.
//
// Package expr parses them and says which operand types each operator takes.
// Its virtual machine is not used, since that boxes every number. Nothing here
// can change the agent but a method of the game's own, and the arithmetic gives
// the same bits on every platform.
package formula

import (
	"math"
	"reflect"
	"slices"
	"time"
)

// Kind is a sort of value.
type Kind uint8

// The kinds. As what is wanted, Unknown means anything.
const (
	Unknown Kind = iota
	Bool
	Int
	Float
	Duration
	Text
	Other
)

// String names the kind as a designer would.
func (k Kind) String() string {
	return [...]string{"nil", "true or false", "a whole number", "a number", "a duration", "text", "an object"}[k]
}

// KindOf returns the kind that values of a type have.
func KindOf(t reflect.Type) Kind {
	switch k := t.Kind(); {
	case t == reflect.TypeFor[time.Duration]():
		return Duration
	case k == reflect.Bool:
		return Bool
	case k >= reflect.Int && k <= reflect.Uint64:
		return Int
	case k == reflect.Float32 || k == reflect.Float64:
		return Float
	case k == reflect.String:
		return Text
	}
	return Other
}

// Value is a compiled expression. The function for its kind is set; a Duration
// uses Int.
type Value struct {
	Kind  Kind
	Bool  func(Frame) bool
	Int   func(Frame) int64
	Float func(Frame) float64
	Text  func(Frame) string

	// Const says that the frame makes no difference.
	Const bool
	// Guessed says that its type is only a default, which a use may change.
	Guessed bool
	// Opaque says that it stands in for a value whose members are not known.
	Opaque bool

	// Type is the Go type of a value that is stored somewhere, and otherwise nil.
	Type reflect.Type
	at   place
	// narrow says that it is worked out from float32s, and so has only their precision.
	narrow bool
	// clock is set by [OfClock].
	clock func(Frame, time.Duration) time.Duration
}

// OfBool returns a value that is computed by a function, as do the other Of functions.
func OfBool(f func(Frame) bool) Value { return Value{Kind: Bool, Bool: f} }

// OfInt is OfBool for a whole number.
func OfInt(f func(Frame) int64) Value { return Value{Kind: Int, Int: f} }

// OfFloat is OfBool for a number.
func OfFloat(f func(Frame) float64) Value { return Value{Kind: Float, Float: f} }

// OfDuration is OfBool for nanoseconds.
func OfDuration(f func(Frame) int64) Value { return Value{Kind: Duration, Int: f} }

// OfClock is OfDuration for a time that only grows. Read is told of a limit past which all
// times give the same result, as when the time is compared with a constant.
func OfClock(read func(f Frame, limit time.Duration) time.Duration) Value {
	v := OfDuration(func(f Frame) int64 { return int64(read(f, math.MaxInt64)) })
	v.clock = read
	return v
}

// against returns the value for a comparison with another.
func (v Value) against(other Value) Value {
	if read := v.clock; read != nil && other.Const && other.Kind == Duration {
		limit := time.Duration(min(other.Int(Frame{}), math.MaxInt64-1) + 1)
		v.Int = func(f Frame) int64 { return int64(read(f, limit)) }
	}
	return v
}

// OfText is OfBool for text.
func OfText(f func(Frame) string) Value { return Value{Kind: Text, Text: f} }

// fold evaluates a value once, and returns the constant.
func (v Value) fold() Value {
	switch v.Const = true; v.Kind {
	case Bool:
		v.Bool = always(v.Bool(Frame{}))
	case Int, Duration:
		v.Int = always(v.Int(Frame{}))
	case Float:
		v.Float = always(v.Float(Frame{}))
	case Text:
		v.Text = always(v.Text(Frame{}))
	}
	return v
}

func always[T any](v T) func(Frame) T { return func(Frame) T { return v } }

// from finishes the result of an operation. It is folded if the operands are all
// constant, and narrow if they have a float32 and no float64 that can vary.
func (v Value) from(operands ...Value) Value {
	if !slices.ContainsFunc(operands, func(o Value) bool { return !o.Const }) {
		return v.fold()
	}
	v.narrow = v.Kind == Float && slices.ContainsFunc(operands, Value.single) &&
		!slices.ContainsFunc(operands, func(o Value) bool { return o.Kind == Float && !o.Const && !o.single() })
	return v
}

func (v Value) numeric() bool { return v.Kind == Int || v.Kind == Float }

// unsigned reports whether what Int gives is to be read as a uint64.
func (v Value) unsigned() bool { return v.is(reflect.Uint, reflect.Uint64) }

// Number returns a function that gives the value as a float64: a duration in
// seconds, and a truth as 0 or 1. It returns nil for any other kind.
func (v Value) Number() func(Frame) float64 {
	whole, truth := v.Int, v.Bool
	switch v.Kind {
	case Float:
		return v.Float
	case Int:
		if v.unsigned() {
			return func(f Frame) float64 { return float64(uint64(whole(f))) }
		}
		return func(f Frame) float64 { return float64(whole(f)) }
	case Duration:
		return func(f Frame) float64 { return float64(whole(f)) / float64(time.Second) }
	case Bool:
		return func(f Frame) float64 {
			if truth(f) {
				return 1
			}
			return 0
		}
	}
	return nil
}

// Describe says what sort of value it is, for a message.
func (v Value) Describe() string {
	if v.Kind == Other {
		return "a value of type " + v.Type.String()
	}
	return v.Kind.String()
}
