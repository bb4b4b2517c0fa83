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

// Row is an array of brains, whatever their agent.
type Row struct {
	first unsafe.Pointer
	size  uintptr
}

// RowOf returns the array that begins with a *brain.Brain.
func RowOf[B any](first *B) Row { return Row{unsafe.Pointer(first), unsafe.Sizeof(*first)} }

// At returns the State of one of the brains, which the array must have.
func (r Row) At(i int) *State { return (*State)(unsafe.Add(r.first, uintptr(i)*r.size)) }

// IndexOf returns the place of the brain that has a State.
func (r Row) IndexOf(s *State) int {
	return int((uintptr(unsafe.Pointer(s)) - uintptr(r.first)) / r.size)
}

// SameString reports whether two strings are the very same bytes, as two uses of one
// constant are. It is faster than ==, and may miss two that are equal.
func SameString(a, b string) bool {
	return unsafe.StringData(a) == unsafe.StringData(b) && len(a) == len(b)
}
