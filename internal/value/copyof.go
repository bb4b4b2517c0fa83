package value

import "unsafe"

// CopyOf returns v with slices and maps of its own. It moves v to the heap, so
// skip it unless the type is Deep. It is out of line so that only then is that paid.
//
//go:noinline
func CopyOf[T any](v T) (copied T, err error) {
	err = For[T]().Copy(unsafe.Pointer(&copied), unsafe.Pointer(&v))
	return copied, err
}
