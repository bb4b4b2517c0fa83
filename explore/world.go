package explore

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

const (
	defaultDelta   = 100 * time.Millisecond
	defaultWaiting = 3
	defaultBudget  = 5_000_000
	maxBudget      = 1 << 30
	maxReachable   = 64
)

// snapshotter is a brain or a board.
type snapshotter interface {
	Snapshot(*brain.Snapshot) error
	Restore(*brain.Snapshot) error
}

// world is a [Search] that has been checked, without the type of its agent.
type world struct {
	mind interface {
		snapshotter
		guide.Overridable
		SetVariable(i int, to any) error
	}
	state   *run.State
	outline *brain.Outline
	update  func(dt time.Duration) error
	send    func(brain.Event) error

	boards  []*brain.Board
	values  []value.Ref // the agent and the rest of the state
	entered uint64      // a bit for each of [oneWay.states] that may have run

	delta               time.Duration
	tick                func(time.Duration)
	inputs              []*input
	events              []brain.Event
	moves               []Move
	reliable            run.Mask
	mostWaiting, budget int
	never, reachable    []Claim
	before, after       func(*Moment)
	progress            func(Progress)
	// finished is for tests, which look into the last pass.
	finished func(pass *search, start *saved)
}

// input is an [Input] with its variable.
type input struct {
	Input
	variable int
	slot     *run.Slot
	cells    []value.Ref // the variable with each of the values
	hashes   []uint64    // of those
	decided  bool        // in this step
}

// listed returns which of its values the variable has, or -1.
func (in *input) listed(s *run.State) int { return slices.Index(in.hashes, hashOf(s.Ref(in.slot))) }

func hashOf(v value.Ref) uint64 {
	var h value.Hash
	v.AddTo(&h)
	return h.Sum()
}

func newWorld(w *world, agent any, state []any, inputs []Input, reliable []string) (*world, error) {
	switch {
	case w.delta < 0 || w.budget < 0 || w.mostWaiting < 0:
		return nil, errors.New("Delta, Budget or MostWaiting is negative; leave it zero for the default")
	case len(w.reachable) > maxReachable:
		return nil, fmt.Errorf("%d things are to be always reachable; give at most %d to one search", len(w.reachable), maxReachable)
	case slices.ContainsFunc(slices.Concat(w.never, w.reachable), func(c Claim) bool { return c.Holds == nil }):
		return nil, errors.New("a claim has no function; give it Holds")
	case slices.ContainsFunc(w.moves, func(m Move) bool { return m.Do == nil || m.Name == "" }):
		return nil, errors.New("a move lacks its name or its function; give it both")
	case slices.ContainsFunc(w.events, func(e brain.Event) bool { return e.Name == "" }):
		return nil, errors.New("an event has no name; give one")
	case slices.Contains(w.boards, nil):
		return nil, errors.New("a board is nil; leave it out")
	}
	w.delta, w.mostWaiting = cmp.Or(w.delta, defaultDelta), cmp.Or(w.mostWaiting, defaultWaiting)
	w.budget = min(cmp.Or(w.budget, defaultBudget), maxBudget)

	var mistakes []error
	if v := reflect.ValueOf(agent); v.Kind() == reflect.Pointer && !v.IsNil() {
		state = append([]any{agent}, state...)
	}
	for _, pointer := range state {
		mistakes = append(mistakes, w.addState(pointer))
	}
	for _, in := range inputs {
		mistakes = append(mistakes, w.addInput(in))
	}
	for _, name := range reliable {
		nodes, err := guide.Find(w.outline, name)
		mistakes = append(mistakes, err)
		for _, top := range nodes {
			for id := top; id < w.state.Prog.Nodes[top].End; id++ {
				w.reliable.Add(id)
			}
		}
	}
	return w, errors.Join(mistakes...)
}

func (w *world) addState(pointer any) error {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return fmt.Errorf("the state has a %T that is nil or no pointer; give the address of what changes", pointer)
	}
	ref := value.RefOf(v)
	field, found := ref.Type().Locate(func(t reflect.Type) bool { return t.Kind() == reflect.Pointer || t.Kind() == reflect.Chan })
	if found != nil {
		return fmt.Errorf("%v%s is a %v, and the search cannot see what that refers to; tag it `wits:\"shared\"`, and list its target in State if that changes",
			ref.Type(), field, found)
	}
	w.values = append(w.values, ref)
	return nil
}

func (w *world) addInput(in Input) error {
	var names []string
	for i, v := range w.outline.Variables {
		slot := w.state.Prog.Cells[i]
		switch {
		case v.Scope >= 0 || slot == nil:
		case v.Name != in.Name:
			names = append(names, v.Name)
		case len(in.Values) == 0:
			return fmt.Errorf("the input %q has no values; give some", in.Name)
		case slices.ContainsFunc(w.inputs, func(other *input) bool { return other.variable == i }):
			return fmt.Errorf("the input %q is given twice; list its values together", in.Name)
		default:
			w.inputs = append(w.inputs, &input{Input: in, variable: i, slot: slot})
			return nil
		}
	}
	return fmt.Errorf("the input %q is no variable of the whole brain; %s", in.Name, near.Remedy(in.Name, names, "change it with a Move"))
}

// prepareInputs makes the cells of the inputs, and leaves each with its first value.
func (w *world) prepareInputs() error {
	for _, in := range w.inputs {
		for _, v := range in.Values {
			if err := w.mind.SetVariable(in.variable, v); err != nil {
				return err
			}
			cell, _ := w.state.Ref(in.slot).Clone() // SetVariable has copied it once
			in.cells, in.hashes = append(in.cells, cell), append(in.hashes, hashOf(cell))
		}
		_ = w.state.Ref(in.slot).Copy(in.cells[0])
	}
	return nil
}

// saved is a copy of all that changes.
type saved struct {
	mind    brain.Snapshot
	boards  []brain.Snapshot
	values  []value.Ref
	entered uint64
}

func (w *world) newSaved() *saved {
	to := &saved{boards: make([]brain.Snapshot, len(w.boards))}
	for _, v := range w.values {
		to.values = append(to.values, value.New(v.Type()))
	}
	return to
}

func (w *world) save(to *saved) error {
	for i, v := range w.values {
		if err := to.values[i].Overwrite(v); err != nil {
			return fmt.Errorf("%v: %w", v.Type(), err)
		}
	}
	for i, b := range w.boards {
		if err := b.Snapshot(&to.boards[i]); err != nil {
			return err
		}
	}
	to.entered = w.entered
	return w.mind.Snapshot(&to.mind)
}

// restore cannot fail, since what has been copied once can be again.
func (w *world) restore(from *saved) {
	for i, v := range w.values {
		_ = v.Copy(from.values[i])
	}
	for i, b := range w.boards {
		_ = b.Restore(&from.boards[i])
	}
	w.entered = from.entered
	_ = w.mind.Restore(&from.mind)
}

// The things that can happen are numbered: the frame, then the events, then the moves.
const frame = 0

func (w *world) happenings() int { return 1 + len(w.events) + len(w.moves) }

func (w *world) stepOf(happening int) (s Step) {
	switch i := happening - 1; {
	case i >= len(w.events):
		s.Move = w.moves[i-len(w.events)]
	case i >= 0:
		s.Event = w.events[i]
	}
	return s
}

func (w *world) do(s *Step, at *guide.Moment) error {
	switch {
	case s.Move.Do != nil:
		at.Begin("", 0)
		return s.Move.Do()
	case s.Event.Name != "":
		at.Begin(s.Event.Name, 0)
		return w.send(s.Event)
	}
	if at.Begin("", w.delta); w.tick != nil {
		w.tick(w.delta)
	}
	return w.update(w.delta)
}

func (w *world) replay(steps []Step) error {
	script := &guide.Script{Moment: guide.NewMoment(w.state, w.outline)}
	defer guide.Attach(w.mind, w.state, script)()
	var faults []error
	for _, s := range steps {
		for _, set := range s.Set {
			i := slices.IndexFunc(w.inputs, func(in *input) bool { return in.Name == set.Name })
			if i < 0 {
				return fmt.Errorf("explore: a step sets %q, which is no input; replay it with the search that found it", set.Name)
			}
			faults = append(faults, w.mind.SetVariable(w.inputs[i].variable, set.Value))
		}
		script.Waiting = s.decided()
		faults = append(faults, w.do(&s, &script.Moment))
	}
	return errors.Join(faults...)
}
