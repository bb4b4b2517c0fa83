// Package erase lets a paradigm be written without the agent's type. Code that
// is generic in it is compiled again in each package of the game that uses it,
// so the paradigms keep a thin generic shell, and work on a [run.State] inside.
//
// Nothing here checks a State: it must be that of a Context of the same agent
// type as the function that it is given to was made with.
package erase

import (
	"time"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Context is the part of a [brain.Context] that its State cannot stand in for.
type Context interface {
	brain.Blackboard
	Run(brain.Child) brain.Status
	Abort(brain.Child)
	TryAbort(brain.Child) bool
	Report(brain.Child, brain.Record)
	Fault(error)
}

// Restore undoes [run.Of].
func Restore[A any](s *run.State) *brain.Context[A] { return (*brain.Context[A])(unsafe.Pointer(s)) }

// A Func is a callback of the game's.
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
func OfContext[A, T any](f func(*brain.Context[A]) T) Func[T] {
	return *(*Func[T])(unsafe.Pointer(&f))
}

// Observed is [brain.Context.Observed].
func Observed(s *run.State) bool { return s.Flags&run.Observed != 0 }

// Current is [brain.Context.Current].
func Current(s *run.State) brain.Child {
	return brain.Child(max(0, s.Next(s.Node+1, s.Prog.Nodes[s.Node].End)))
}

// Elapsed is [brain.Context.Elapsed].
func Elapsed(s *run.State, t brain.Timer) time.Duration {
	return s.Elapsed(*(*run.Mark)(unsafe.Pointer(&t)))
}
