package utility

import (
	"errors"
	"fmt"
	"math"

	"github.com/wits/wits/internal/run"
)

// ErrScore is the cause of the fault when an input is NaN, or a weight from the
// agent is negative, infinite or NaN. That option, or that target, is out of the
// decision, and the others go on.
var ErrScore = errors.New("bad score")

// least is the lowest score that is not out.
const least = math.SmallestNonzeroFloat64

// A worksheet holds the numbers from which one option's score is worked out.
type worksheet struct {
	weight  float64
	ceiling float64 // no score is higher, given the inputs so far
	weights row     // only if some weight comes from a callback
	inputs  row
}

// score returns the option's score, but may return zero in place of one that is
// below floor.
func (e *entry) score(s *run.State, w *worksheet, floor float64) (float64, error) {
	if err := e.begin(s, w, floor); err != nil || w.ceiling < floor {
		return 0, err
	}
	return e.total(w, &w.inputs), nil
}

// begin reads the weights, and then the inputs that need no target, for as long
// as the ceiling reaches floor.
func (e *entry) begin(s *run.State, w *worksheet, floor float64) error {
	w.weight, w.ceiling = e.weight.fixed, e.ceiling
	if e.dynamicWeight {
		if err := e.weigh(s, w); err != nil {
			return err
		}
	}
	for i := 0; i < e.own && w.ceiling >= floor; i++ {
		f := &e.factors[i]
		input := f.input.Read(s)
		if math.IsNaN(input) {
			return badInput(f.name)
		}
		w.inputs[i] = input
		w.ceiling *= f.Ceiling(input)
	}
	return nil
}

// weigh reads the weights of an option that takes some from callbacks.
func (e *entry) weigh(s *run.State, w *worksheet) (err error) {
	if w.weight, err = e.weight.read(s); err != nil {
		return fmt.Errorf("%w: the option's %w", ErrScore, err)
	}
	for i := range e.factors {
		f := &e.factors[i]
		if w.weights[i], err = f.weight.read(s); err != nil {
			return fmt.Errorf("%w: for %q, the %w", ErrScore, f.name, err)
		}
	}
	if w.ceiling = e.formula.Ceiling(w.weight, w.weights[:len(e.factors)]); !finite(w.ceiling) {
		return fmt.Errorf("%w: the weights overflow; use smaller ones", ErrScore)
	}
	return nil
}

func (w *weight) read(s *run.State) (float64, error) {
	if !w.from.Given {
		return w.fixed, nil
	}
	x := w.from.Read(s)
	if !usable(x) {
		return 0, fmt.Errorf("weight is %v; return a finite number, zero or more", x)
	}
	return w.fixed * x, nil
}

func (e *entry) weightsOn(w *worksheet) []float64 {
	if e.dynamicWeight {
		return w.weights[:len(e.factors)]
	}
	return e.weights
}

// total puts the worksheet's inputs through their curves into outputs, which may be
// the inputs themselves, and returns the score.
func (e *entry) total(w *worksheet, outputs *row) float64 {
	for i := range e.factors {
		outputs[i] = e.factors[i].Output(w.inputs[i])
	}
	return e.formula.Apply(w.weight, e.weightsOn(w), outputs[:len(e.factors)])
}

func badInput(name string) error {
	return fmt.Errorf("%w: the input %q is NaN; return a number, or guard the option with If", ErrScore, name)
}
