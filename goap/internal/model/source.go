package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/internal/value"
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

	Target   target.Callback // in place of those, for a fact that has to do with targets
	Filtered bool            // it was declared on targets that have a Where
}

// Form returns how the sensor was given.
func (s *Sensor) Form() Form {
	if s.Lifted() {
		return Form{Given: s.Target.Given, Missing: s.Target.Missing(), Context: s.Target.Context}
	}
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

// PricingOf returns a cost that reads one target.
func PricingOf(t Term, cost func(*run.State, value.Ref) float64, context bool) Pricing {
	p := Pricing{From: t, Callback: target.Callback{Context: context}}
	if cost != nil {
		p.Cost = func(s *run.State, target, _ value.Ref) float64 { return cost(s, target) }
	}
	return p
}

// NeedContext returns an error for each callback that keeps the model from serving a Solver.
func (m *Model) NeedContext() (errs []error) {
	lack := func(needs bool, what, name, part, instead string) {
		if needs {
			errs = append(errs, fmt.Errorf("%s %q: its %s needs a Context, which a Solver lacks; use %s", what, name, part, instead))
		}
	}
	for _, l := range m.Lists {
		lack(l.Context, "list", l.Name, "function", "NewTargets")
	}
	for _, s := range slices.Concat(m.Sensors, m.lifted) {
		lack(s.Form().Context, "fact", s.Name, "sensor", Either(s.Filter, "Where", "Sense"))
	}
	for _, a := range m.Actions {
		lack(a.Computed.Form.Context, "action", a.Name, "cost", "CostFrom")
		lack(a.Pricing != nil && a.Pricing.Context, "action", a.Name, "cost", "CostOf or CostBetween")
		lack(a.Usable != nil, "action", a.Name, "If", "CostFrom, with an infinite cost while it is unusable")
	}
	return errs
}
