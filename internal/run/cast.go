package run

import (
	"reflect"
	"time"
	"unsafe"
)

// Invariant: each cast here is between a pointer to a struct of package brain and one to
// its first field, which its tests check, or between function types that differ only in
// what their pointers point to and in the names of otherwise identical types.

// Func is a function whose type has been erased. Two are equal if they came from
// the same function value.
type Func struct{ closure unsafe.Pointer }

// Erase returns f, which must be a function, as a Func.
func Erase[F any](f F) Func { return *(*Func)(unsafe.Pointer(&f)) }

// As returns f as the type of function that it came from, or as one that differs
// only in the types of its pointers. Each must still point to what f expects.
func As[F any](f Func) F { return *(*F)(unsafe.Pointer(&f)) }

// MethodAs is [As] for a method that is known only to package reflect.
func MethodAs[F any](m reflect.Method) (f F) {
	reflect.NewAt(m.Type, unsafe.Pointer(&f)).Elem().Set(m.Func)
	return f
}

// Of returns the State of a *brain.Context, which is its first field.
func Of[C any, P interface {
	*C
	Delta() time.Duration
}](c P) *State {
	return (*State)(unsafe.Pointer(c))
}

// OfBrain returns the State of a *brain.Brain, which begins with its Context.
func OfBrain[B any, P interface {
	*B
	Active() []int
}](b P) *State {
	return (*State)(unsafe.Pointer(b))
}

// DraftOf returns the Draft of a *brain.Builder, which is its first field.
func DraftOf[B any, P interface {
	*B
	Warnf(format string, args ...any)
}](b P) *Draft {
	return (*Draft)(unsafe.Pointer(b))
}

// IndexOf returns the place, in an array of brains, of the one that has a State.
func IndexOf[B any](s *State, first *B) int {
	return int((uintptr(unsafe.Pointer(s)) - uintptr(unsafe.Pointer(first))) / unsafe.Sizeof(*first))
}

// SameString reports whether two strings are the very same bytes, as two uses of one
// constant are. It is faster than ==, and may miss two that are equal.
func SameString(a, b string) bool {
	return unsafe.StringData(a) == unsafe.StringData(b) && len(a) == len(b)
}
