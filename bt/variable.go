package bt

import (
	"fmt"
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Set gives a variable a value, and succeeds.
func Set[A, T any](key brain.Key[T], v T) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](setting{erased.KeyOf(key), value.RefTo(&v)})
}

type setting struct {
	key erased.Key
	to  value.Ref
}

func (s setting) Build(b *erased.Builder) erased.Node {
	key, nothing := s.key, func(*erased.Context) {}
	if b.Writes(key.Declared); key.Key == nil {
		return erased.Instant(b, "set", nothing)
	}
	own, err := s.to.Clone()
	if err != nil {
		b.Errorf("cannot copy the value for %q: %w", key, err)
		return erased.Instant(b, "set", nothing)
	}
	return erased.Instant(b, "set", func(c *erased.Context) { key.Write(run.Of(c), own) },
		keyParam("key", key), brain.Param{Name: "value", Value: spell(key.Interface(own))})
}

// Clear makes a variable not set, and succeeds.
func Clear[A, T any](key brain.Key[T]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](clearing{erased.KeyOf(key)})
}

type clearing struct{ key erased.Key }

func (cl clearing) Build(b *erased.Builder) erased.Node {
	b.Writes(cl.key.Declared)
	return erased.Instant(b, "clear", func(c *erased.Context) { cl.key.Write(run.Of(c), value.Ref{}) }, keyParam("key", cl.key))
}

// Copy sets one variable to the value of another, and succeeds. It fails, and
// changes nothing, if from is not set.
func Copy[A, T any](to, from brain.Key[T]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](copying{erased.KeyOf(to), erased.KeyOf(from)})
}

type copying struct{ to, from erased.Key }

func (cp copying) Build(b *erased.Builder) erased.Node {
	b.Writes(cp.to.Declared)
	return withValue(b, "copy", cp.from, func(c *erased.Context, v value.Ref) { cp.to.Write(run.Of(c), v) }, keyParam("to", cp.to))
}

// IsSet holds when a variable is set, even to a zero or nil value.
func IsSet[A, T any](key brain.Key[T]) brain.Condition[A] {
	return erased.TypedCondition[A](reading(key.String()+" is set", erased.KeyOf(key), isSet))
}

func isSet(v value.Ref) bool { return !v.IsNil() }

// Equals holds when a variable is set, and to v.
func Equals[A any, T comparable](key brain.Key[T], v T) brain.Condition[A] {
	return erased.TypedCondition[A](equals(erased.KeyOf(key), v, func(got value.Ref) bool { return !got.IsNil() && *value.Pointer[T](got) == v }))
}

func equals(key erased.Key, v any, same func(value.Ref) bool) erased.Condition {
	name := key.String() + " == " + spell(v)
	if v != nil && !reflect.ValueOf(v).Comparable() {
		return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
			b.Errorf("type %T cannot be compared with ==; test %q with brain.IfContext", v, key)
			return func(*erased.Context) bool { return false }
		})
	}
	return reading(name, key, same)
}

// reading makes a condition of a variable's value, which is nil if it is not set.
func reading(name string, key erased.Key, holds func(value.Ref) bool) erased.Condition {
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(key.Declared)
		return func(c *erased.Context) bool { return holds(key.Read(run.Of(c))) }
	})
}

// withValue makes a leaf that calls do with a variable's value and succeeds, or
// fails if it has none.
func withValue(b *erased.Builder, kind string, from erased.Key, do func(*erased.Context, value.Ref), param brain.Param) erased.Node {
	b.Reads(from.Declared)
	why := from.String() + " is not set"
	return claim(b, run.Claims{Instant: true, Finishes: true}, erased.Node{
		Kind: kind, Params: []brain.Param{param, keyParam("from", from)},
		Update: func(c *erased.Context) brain.Status {
			v := from.Read(run.Of(c))
			if v.IsNil() {
				decline(c, why)
				return brain.Failure
			}
			do(c, v)
			return brain.Success
		},
	})
}

func keyParam(name string, key erased.Key) brain.Param {
	return brain.Param{Name: name, Value: key.String()}
}

// spell returns a value as text, or its type if the text would have an address
// in it. A condition's name must be the same in every process, for saves.
func spell(v any) string {
	rv := reflect.ValueOf(v)
	switch {
	case !rv.IsValid() || rv.Kind() == reflect.Pointer && rv.IsNil():
		return "nil"
	case rv.Type().Implements(reflect.TypeFor[fmt.Stringer]()), printable(rv.Type(), 0):
		return fmt.Sprint(v)
	}
	return rv.Type().String()
}

func printable(t reflect.Type, depth int) bool {
	const deepest = 8
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Func, reflect.Chan, reflect.Interface:
		return false
	case reflect.Map:
		return depth < deepest && printable(t.Key(), depth+1) && printable(t.Elem(), depth+1)
	case reflect.Slice, reflect.Array:
		return depth < deepest && printable(t.Elem(), depth+1)
	case reflect.Struct:
		for i := range t.NumField() {
			if !printable(t.Field(i).Type, depth) {
				return false
			}
		}
	}
	return true
}
