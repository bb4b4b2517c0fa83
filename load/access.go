package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/formula"
)

// access carries an agent into and out of the frame of an expression. The frame
// holds an agent that is a pointer, and points to any other kind in its Context.
type access[A any] struct{ pointer bool }

func newAccess[A any]() access[A] {
	return access[A]{reflect.TypeFor[A]().Kind() == reflect.Pointer}
}

// body is the type that a frame's Agent points to.
func (in access[A]) body() reflect.Type {
	if in.pointer {
		return reflect.TypeFor[A]().Elem()
	}
	return reflect.TypeFor[A]()
}

func (in access[A]) frame(c *brain.Context[A]) formula.Frame {
	f := formula.Frame{Agent: unsafe.Pointer(&c.Agent), Context: unsafe.Pointer(c)}
	if in.pointer {
		f.Agent = *(*unsafe.Pointer)(f.Agent)
	}
	return f
}

func (in access[A]) agent(f formula.Frame) A {
	if in.pointer {
		return *(*A)(unsafe.Pointer(&f.Agent))
	}
	return *(*A)(f.Agent)
}

func contextOf[A any](f formula.Frame) *brain.Context[A] { return (*brain.Context[A])(f.Context) }

// ofAgent turns an expression that needs no Context into a function of an agent
// that is a pointer.
func ofAgent[A, T any](get func(formula.Frame) T) func(A) T {
	return func(agent A) T { return get(formula.Frame{Agent: *(*unsafe.Pointer)(unsafe.Pointer(&agent))}) }
}

func ofContext[A, T any](get func(formula.Frame) T) func(*brain.Context[A]) T {
	in := newAccess[A]()
	return func(c *brain.Context[A]) T { return get(in.frame(c)) }
}
