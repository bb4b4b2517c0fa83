package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
)

// typedKeys are all that needs the type to be known to the compiler. Each key is
// a brain.Key of that type.
type typedKeys struct {
	newKey func(name string, shared bool) brain.Variable
	first  func(key brain.Variable, v reflect.Value) brain.Variable
	set    func(key brain.Variable, v reflect.Value) erased.Behaviour
	same   func(a, b unsafe.Pointer) bool
	box    func(unsafe.Pointer) any
}

func typedFor[T any]() typedKeys {
	return typedKeys{newKey[T], firstValue[T], setTo[T], sameValue[T], value.Box[T]}
}

func newKey[T any](name string, shared bool) brain.Variable {
	if shared {
		return brain.NewSharedKey[T](name)
	}
	return brain.NewKey[T](name)
}

func firstValue[T any](key brain.Variable, v reflect.Value) brain.Variable {
	return keyOf[T](key).Is(valueOf[T](v))
}

func setTo[T any](key brain.Variable, v reflect.Value) erased.Behaviour {
	return bt.Set[erased.Agent](keyOf[T](key), valueOf[T](v))
}

func sameValue[T any](a, b unsafe.Pointer) bool { return any(*(*T)(a)) == any(*(*T)(b)) }

func keyOf[T any](key brain.Variable) brain.Key[T] { return key.(brain.Key[T]) }

func valueOf[T any](v reflect.Value) T { return *(*T)(v.Addr().UnsafePointer()) }

// anyKey returns a key for a node that works on any type, as those of bt do.
func anyKey(key brain.Variable) brain.Key[erased.Value] { return erased.KeyIn(key).Declared }

func anyStack(key brain.Variable) brain.Key[[]erased.Value] { return erased.KeyIn(key).Stack() }

// valueIn returns a variable as an expression reads it: as zero if it is not set.
func valueIn(variable brain.Variable) formula.Value {
	key := erased.KeyIn(variable)
	zero := key.Type().New()
	return formula.At(key.Type().Type, func(f formula.Frame) unsafe.Pointer {
		if p := key.Get(run.Of(contextOf(f))); p != nil {
			return p
		}
		return zero
	})
}
