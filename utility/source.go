package utility

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// A source is a callback in either of its forms, or neither.
type source[A, T any] struct {
	agent   func(A) T
	context func(*brain.Context[A]) T
	given   bool // tells a nil callback from none
	stream  stream
}

func (s *source[A, T]) missing() bool { return s.given && s.agent == nil && s.context == nil }

func (s *source[A, T]) read(c *brain.Context[A]) T {
	if s.agent != nil {
		return s.agent(c.Agent)
	}
	state := run.Of(c)
	main := s.stream.enter(state, 0)
	v := s.context(c)
	state.Rand = main
	return v
}

// A targetSource is a source that is also given a target.
type targetSource[A, T, V any] struct {
	agent   func(A, T) V
	context func(*brain.Context[A], T) V
	stream  stream
}

func (s *targetSource[A, T, V]) missing() bool { return s.agent == nil && s.context == nil }

func (s *targetSource[A, T, V]) read(c *brain.Context[A], target T, index int) V {
	if s.agent != nil {
		return s.agent(c.Agent, target)
	}
	state := run.Of(c)
	main := s.stream.enter(state, index)
	v := s.context(c, target)
	state.Rand = main
	return v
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
