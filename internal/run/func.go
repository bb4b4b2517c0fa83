package run

import "unsafe"

// Func is a function whose type has been erased. Two are equal if they came from
// the same function value.
type Func struct{ closure unsafe.Pointer }

// Erase returns f, which must be a function, as a Func.
func Erase[F any](f F) Func { return *(*Func)(unsafe.Pointer(&f)) }

// As returns f as the type of function that it came from, or as one that differs
// only in the types of its pointers. Each must still point to what f expects.
func As[F any](f Func) F { return *(*F)(unsafe.Pointer(&f)) }
