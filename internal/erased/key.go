package erased

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Value stands for the type of a variable. A brain.Key of it has the type of the
// key that it came from, and serves to name and declare that, but not to get or set it.
type Value struct{}

// Key is a key of any type.
type Key struct {
	// Declared is the key for package brain.
	Declared brain.Key[Value]
	// Key is nil for the zero key, which Compile refuses.
	run.Key
}

// KeyOf erases the type of a key.
func KeyOf[T any](key brain.Key[T]) Key { return keyAt(*(*unsafe.Pointer)(unsafe.Pointer(&key))) }

// keyAt takes what a brain.Key points to, which begins with a run.Key.
func keyAt(p unsafe.Pointer) Key {
	k := Key{Declared: *(*brain.Key[Value])(unsafe.Pointer(&p))}
	if p != nil {
		k.Key = *(*run.Key)(p)
	}
	return k
}

// String returns the key's name.
func (k Key) String() string { return k.Declared.String() }

// Stack returns the key as one of a stack, which it must be.
func (k Key) Stack() brain.Key[[]Value] { return *(*brain.Key[[]Value])(unsafe.Pointer(&k.Declared)) }

// KeyIn is [KeyOf] for a key that has been put in an interface.
func KeyIn(key brain.Variable) Key { return keyAt(reflect.ValueOf(key).Field(0).UnsafePointer()) }
