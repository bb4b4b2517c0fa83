package model

import (
	"fmt"
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A Source is a callback of the game's, or none.
type Source[T any] struct {
	Read erased.Func[T]
	Form Form
}

// A Form is how a callback was given.
type Form struct{ Given, Missing, Context bool }

// FromAgent returns a function of the agent as a Source.
func FromAgent[A, T any](f func(A) T) Source[T] {
	return Source[T]{erased.OfAgent(f), Form{Given: true, Missing: f == nil}}
}

// FromContext is FromAgent for a function of the Context.
func FromContext[A, T any](f func(*brain.Context[A]) T) Source[T] {
	return Source[T]{erased.OfContext(f), Form{Given: true, Missing: f == nil, Context: f != nil}}
}

// A Sensor reads one fact. Only the source of the fact's kind is used.
type Sensor struct {
	*Fact
	Boolean Source[bool]
	Integer Source[int]
	Word    Source[string]
}

// Form returns how the sensor was given.
func (s *Sensor) Form() Form {
	return [...]Form{BoolKind: s.Boolean.Form, IntKind: s.Integer.Form, EnumKind: s.Word.Form}[s.Kind]
}

// Sense reads every sensor into values, and returns the first fault.
func (m *Model) Sense(core *run.State, values []int64) (fault error) {
	for i := range m.Sensors {
		switch s := &m.Sensors[i]; s.Kind {
		case BoolKind:
			if values[s.Index] = 0; s.Boolean.Read(core) {
				values[s.Index] = 1
			}
		case IntKind:
			values[s.Index] = int64(s.Integer.Read(core))
		case EnumKind:
			if x, err := s.lookUp(s.Word.Read(core)); err == nil {
				values[s.Index] = x
			} else if fault == nil {
				fault = fmt.Errorf("sensor: %w", err)
			}
		}
	}
	return fault
}

// Price returns the action's cost for now, which is infinite with an error.
func (a *Action) Price(core *run.State) (float64, error) {
	if a.Computed.Read == nil {
		return a.Cost, nil
	}
	cost := a.Computed.Read(core)
	if !(cost >= 0) {
		return math.Inf(1), fmt.Errorf("%w: it costs %v; return zero or more, or infinity while it is unusable", ErrCost, cost)
	}
	return cost, nil
}
