package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
)

// access carries an agent into the frame of an expression. The frame holds an
// agent that is a pointer, and points to any other kind in its Context.
type access struct {
	of      reflect.Type
	pointer bool
}

func accessTo(agent reflect.Type) access { return access{agent, agent.Kind() == reflect.Pointer} }

// body is the type that a frame's Agent points to.
func (in access) body() reflect.Type {
	if in.pointer {
		return in.of.Elem()
	}
	return in.of
}

func (in access) frame(c *erased.Context) formula.Frame {
	f := formula.Frame{Agent: erased.Address(c), Context: unsafe.Pointer(c)}
	if in.pointer {
		f.Agent = *(*unsafe.Pointer)(f.Agent)
	}
	return f
}

func contextOf(f formula.Frame) *erased.Context { return (*erased.Context)(f.Context) }

func agentOf[A any](f formula.Frame) A { return erased.TypedContext[A](contextOf(f)).Agent }

// ofContext turns an expression into a function of the Context. The compiler
// inlines nothing into a closure whose maker it has inlined.
//
//go:noinline
func ofContext[T any](in access, get func(formula.Frame) T) func(*erased.Context) T {
	return func(c *erased.Context) T { return get(in.frame(c)) }
}
