package utility

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// The functions that wrap callbacks are kept from being inlined, since the compiler
// inlines nothing into the closures of a function that has been.

// A source is a callback of the game's, or none.
type source[T any] struct {
	call   func(*run.State, stream) T
	given  bool // tells a nil callback from none
	stream stream
}

//go:noinline
func ofAgent[A, T any](f func(A) T) source[T] {
	if f == nil {
		return source[T]{given: true}
	}
	return source[T]{given: true, call: func(s *run.State, _ stream) T { return f(erased.TypedContext[A](erased.ContextOf(s)).Agent) }}
}

//go:noinline
func ofContext[A, T any](f func(*brain.Context[A]) T) source[T] {
	if f == nil {
		return source[T]{given: true}
	}
	return source[T]{given: true, call: func(s *run.State, id stream) T {
		main := id.enter(s, 0)
		v := f(erased.TypedContext[A](erased.ContextOf(s)))
		s.Rand = main
		return v
	}}
}

func (s *source[T]) missing() bool { return s.given && s.call == nil }

func (s *source[T]) read(state *run.State) T { return s.call(state, s.stream) }

// A targetSource is a callback that is also given a target.
type targetSource[T, V any] struct {
	call   func(s *run.State, id stream, target T, index int) V
	stream stream
}

//go:noinline
func ofTarget[A, T, V any](f func(A, T) V) (source targetSource[T, V]) {
	if f != nil {
		source.call = func(s *run.State, _ stream, target T, _ int) V {
			return f(erased.TypedContext[A](erased.ContextOf(s)).Agent, target)
		}
	}
	return source
}

//go:noinline
func ofTargetContext[A, T, V any](f func(*brain.Context[A], T) V) (source targetSource[T, V]) {
	if f != nil {
		source.call = func(s *run.State, id stream, target T, index int) V {
			main := id.enter(s, index)
			v := f(erased.TypedContext[A](erased.ContextOf(s)), target)
			s.Rand = main
			return v
		}
	}
	return source
}

// A direct is an input of the agent alone, which is quicker to call than a source,
// and which options can share. For any other input it is zero.
type direct struct {
	read     erased.Func[float64]
	identity run.Func // of the game's function
}

// A stream is one callback's own branch of the brain's generator. Which
// callbacks are called depends on pruning and on observers, so what they draw
// must not move the generator for anyone else.
type stream uint64

// enter switches a brain to the stream, and returns the state to go back to.
func (id stream) enter(s *run.State, index int) (main uint64) {
	main = s.Rand
	// Any odd factors would do, since the generator scrambles its state.
	s.Rand += uint64(id)*0xd1342543de82ef95 + uint64(s.Frame)*0xda942042e4dd58b5 + uint64(index)*0x2545f4914f6cdd1d
	return main
}

// streams hands out the streams of one node.
type streams struct{ last stream }

func streamsOf(node brain.Child) streams { return streams{stream(node) << 32} }

func (s *streams) next() stream {
	s.last++
	return s.last
}
