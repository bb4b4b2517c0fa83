// Package callback calls the functions that a game gives to a reasoner, so that which of
// them a decision skips makes no difference to the rest.
package callback

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// The functions that wrap callbacks are kept from being inlined, since the compiler
// inlines nothing into the closures of a function that has been.

// A Source is a callback of the game's, or none.
type Source[T any] struct {
	Call   func(*run.State, Stream) T
	Given  bool // tells a nil callback from none
	Stream Stream
}

// OfAgent returns a function of the agent as a Source.
//
//go:noinline
func OfAgent[A, T any](f func(A) T) Source[T] {
	if f == nil {
		return Source[T]{Given: true}
	}
	return Source[T]{Given: true, Call: func(s *run.State, _ Stream) T { return f(erased.TypedContext[A](erased.ContextOf(s)).Agent) }}
}

// OfContext returns a function of the Context as a Source.
//
//go:noinline
func OfContext[A, T any](f func(*brain.Context[A]) T) Source[T] {
	if f == nil {
		return Source[T]{Given: true}
	}
	return Source[T]{Given: true, Call: func(s *run.State, id Stream) T {
		main := id.enter(s, 0)
		v := f(erased.TypedContext[A](erased.ContextOf(s)))
		s.Rand = main
		return v
	}}
}

// Missing reports whether the game gave a nil callback.
func (s *Source[T]) Missing() bool { return s.Given && s.Call == nil }

// Read calls the callback.
func (s *Source[T]) Read(state *run.State) T { return s.Call(state, s.Stream) }

// A TargetSource is a callback that is also given a target.
type TargetSource[T, V any] struct {
	Call   func(s *run.State, id Stream, target T, index int) V
	Stream Stream
}

// OfTarget returns a function of the agent and a target as a TargetSource.
//
//go:noinline
func OfTarget[A, T, V any](f func(A, T) V) (source TargetSource[T, V]) {
	if f != nil {
		source.Call = func(s *run.State, _ Stream, target T, _ int) V {
			return f(erased.TypedContext[A](erased.ContextOf(s)).Agent, target)
		}
	}
	return source
}

// OfTargetContext is OfTarget for a function of the Context.
//
//go:noinline
func OfTargetContext[A, T, V any](f func(*brain.Context[A], T) V) (source TargetSource[T, V]) {
	if f != nil {
		source.Call = func(s *run.State, id Stream, target T, index int) V {
			main := id.enter(s, index)
			v := f(erased.TypedContext[A](erased.ContextOf(s)), target)
			s.Rand = main
			return v
		}
	}
	return source
}

// A Direct is an input of the agent alone, which is quicker to call than a source,
// and which options can share. For any other input it is zero.
type Direct struct {
	Read     erased.Func[float64]
	Identity run.Func // of the game's function
}

// A Stream is one callback's own branch of the brain's generator. Which
// callbacks are called depends on pruning and on observers, so what they draw
// must not move the generator for anyone else.
type Stream uint64

// enter switches a brain to the stream, and returns the state to go back to.
func (id Stream) enter(s *run.State, index int) (main uint64) {
	main = s.Rand
	// Any odd factors would do, since the generator scrambles its state.
	s.Rand += uint64(id)*0xd1342543de82ef95 + uint64(s.Frame)*0xda942042e4dd58b5 + uint64(index)*0x2545f4914f6cdd1d
	return main
}

// Streams hands out the streams of one node.
type Streams struct{ last Stream }

// StreamsOf returns a node's.
func StreamsOf(node brain.Child) Streams { return Streams{Stream(node) << 32} }

// Next returns a stream that no other callback has.
func (s *Streams) Next() Stream {
	s.last++
	return s.last
}
