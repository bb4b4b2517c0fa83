package goap

import (
	"fmt"
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A source is a callback of the game's, or none.
type source[T any] struct {
	read erased.Func[T]
	form form
}

// A form is how a callback was given.
type form struct{ given, missing, context bool }

func fromAgent[A, T any](f func(A) T) source[T] {
	return source[T]{erased.OfAgent(f), form{given: true, missing: f == nil}}
}

func fromContext[A, T any](f func(*brain.Context[A]) T) source[T] {
	return source[T]{erased.OfContext(f), form{given: true, missing: f == nil, context: f != nil}}
}

// A sensor reads one fact. Only the source of the fact's kind is used.
type sensor struct {
	*fact
	boolean source[bool]
	integer source[int]
	word    source[string]
}

func (s *sensor) form() form {
	return [...]form{boolKind: s.boolean.form, intKind: s.integer.form, enumKind: s.word.form}[s.kind]
}

// sense reads every sensor into values, and returns the first fault.
func (m *model) sense(core *run.State, values []int64) (fault error) {
	for i := range m.sensors {
		switch s := &m.sensors[i]; s.kind {
		case boolKind:
			if values[s.index] = 0; s.boolean.read(core) {
				values[s.index] = 1
			}
		case intKind:
			values[s.index] = int64(s.integer.read(core))
		case enumKind:
			if x, err := s.lookUp(s.word.read(core)); err == nil {
				values[s.index] = x
			} else if fault == nil {
				fault = fmt.Errorf("sensor: %w", err)
			}
		}
	}
	return fault
}

// price returns the action's cost for now, which is infinite with an error.
func (a *action) price(core *run.State) (float64, error) {
	if a.computed.read == nil {
		return a.cost, nil
	}
	cost := a.computed.read(core)
	if !(cost >= 0) {
		return math.Inf(1), fmt.Errorf("%w: it costs %v; return zero or more, or infinity while it is unusable", ErrCost, cost)
	}
	return cost, nil
}
