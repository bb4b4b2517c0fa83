package erased

import (
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// ContextOf returns the Context whose State is s.
func ContextOf(s *run.State) *Context { return (*Context)(unsafe.Pointer(s)) }

// TypedContext returns the Context that c stands for.
func TypedContext[A any](c *Context) *brain.Context[A] { return (*brain.Context[A])(unsafe.Pointer(c)) }

// Address returns the address of the agent in the Context that c stands for.
func Address(c *Context) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(c), unsafe.Offsetof(c.Agent))
}

// Pointer returns the agent of the Context that c stands for, which must be a pointer.
func Pointer(c *Context) unsafe.Pointer { return *(*unsafe.Pointer)(Address(c)) }

// CallbackOf erases the agent of a hook or an effect.
func CallbackOf[A any](call func(*brain.Context[A])) func(*Context) {
	return run.As[func(*Context)](run.Erase(call))
}

// Func is a callback of the game's that gives a value. It takes the State of the Context.
type Func[T any] func(*run.State) T

// OfAgent returns f as a Func, which is nil if f is.
func OfAgent[A, T any](f func(A) T) Func[T] {
	if f == nil {
		return nil
	}
	return func(s *run.State) T { return f((*brain.Context[A])(unsafe.Pointer(s)).Agent) }
}

// OfContext returns f as a Func, which is nil if f is. It adds no call: a
// Context and its State have one address.
func OfContext[A, T any](f func(*brain.Context[A]) T) Func[T] { return run.As[Func[T]](run.Erase(f)) }

// MarkOf returns the inside of a timer.
func MarkOf(t *brain.Timer) *run.Mark { return (*run.Mark)(unsafe.Pointer(t)) }
