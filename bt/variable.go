package bt

import (
	"fmt"
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Set gives a variable a value, and succeeds.
func Set[A, T any](key brain.Key[T], v T) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Writes(key)
		own, err := value.CopyOf(v)
		if err != nil {
			b.Errorf("cannot copy the value for %q: %w", key, err)
			return effect(b, "set", func(*brain.Context[A]) {})
		}
		return effect(b, "set", func(c *brain.Context[A]) { key.Set(c, own) },
			keyParam("key", key), brain.Param{Name: "value", Value: spell(own)})
	})
}

// Clear makes a variable not set, and succeeds.
func Clear[A, T any](key brain.Key[T]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Writes(key)
		return effect(b, "clear", func(c *brain.Context[A]) { key.Clear(c) }, keyParam("key", key))
	})
}

// Copy sets one variable to the value of another, and succeeds. It fails, and
// changes nothing, if from is not set.
func Copy[A, T any](to, from brain.Key[T]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Writes(to)
		return withValue(b, "copy", from, func(c *brain.Context[A], v T) { to.Set(c, v) }, keyParam("to", to))
	})
}

// IsSet holds when a variable is set, even to a zero or nil value.
func IsSet[A, T any](key brain.Key[T]) brain.Condition[A] {
	return reading[A](key.String()+" is set", key, func(_ T, set bool) bool { return set })
}

// Equals holds when a variable is set, and to v.
func Equals[A any, T comparable](key brain.Key[T], v T) brain.Condition[A] {
	name := key.String() + " == " + spell(v)
	if !reflect.ValueOf(&v).Elem().Comparable() {
		return brain.BuildCondition(name, func(b *brain.Builder[A]) func(*brain.Context[A]) bool {
			b.Errorf("type %T cannot be compared with ==; test %q with brain.IfContext", v, key)
			return func(*brain.Context[A]) bool { return false }
		})
	}
	return reading[A](name, key, func(got T, set bool) bool { return set && got == v })
}

func reading[A, T any](name string, key brain.Key[T], holds func(T, bool) bool) brain.Condition[A] {
	return brain.BuildCondition(name, func(b *brain.Builder[A]) func(*brain.Context[A]) bool {
		b.Reads(key)
		return func(c *brain.Context[A]) bool { return holds(key.Lookup(c)) }
	})
}

// effect makes a leaf that calls do and succeeds.
func effect[A any](b *brain.Builder[A], kind string, do func(*brain.Context[A]), params ...brain.Param) brain.Node[A] {
	n := b.Inline(brain.Do("", do))
	n.Kind, n.Params = kind, params
	return n
}

// withValue makes a leaf that calls do with a variable's value and succeeds, or
// fails if it has none.
func withValue[A, T any](b *brain.Builder[A], kind string, from brain.Key[T], do func(*brain.Context[A], T), param brain.Param) brain.Node[A] {
	b.Reads(from)
	why := from.String() + " is not set"
	return claim(b, run.Claims{Finishes: true}, brain.Node[A]{
		Kind: kind, Params: []brain.Param{param, keyParam("from", from)},
		Update: func(c *brain.Context[A]) brain.Status {
			v, ok := from.Lookup(c)
			if !ok {
				decline(c, why)
				return brain.Failure
			}
			do(c, v)
			return brain.Success
		},
	})
}

func keyParam[T any](name string, key brain.Key[T]) brain.Param {
	return brain.Param{Name: name, Value: key.String()}
}

// spell returns a value as text, or its type if the text would have an address
// in it. A condition's name must be the same in every process, for saves.
func spell[T any](v T) string {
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
