package erased

import (
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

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

// Restore undoes [run.Of].
func Restore[A any](s *run.State) *brain.Context[A] { return (*brain.Context[A])(unsafe.Pointer(s)) }
