package looplab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/looplab/fsm"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
)

// unknown is the state that a follower is in until it has looked at the live
// machine, and while that is in a state that the table does not name.
const unknown = "(unknown)"

var errNoMachine = errors.New("the agent has no looplab machine; make one with fsm.NewFSM before the first Update")

// Follower is a behaviour made by [Follow].
type Follower[A any] struct {
	events     fsm.Events
	live       func(A) *fsm.FSM
	ctx        func(A) context.Context
	behaviours []attached[erased.Behaviour]
	forced     []string
}

// Follow returns a behaviour that runs whatever suits the present state of the
// agent's own machine. The events are those that the machine was made with, and
// serve to check names when compiling.
//
// It looks once a frame. If the state has changed, it aborts the old behaviour,
// after waiting for any open window, and updates the new one. A round trip
// between two frames goes unseen. It never finishes.
//
// The live machine is the game's to save. It is locked during its before_ and
// leave_ callbacks, so those may send the brain events but must not update it.
func Follow[A any](events fsm.Events, live func(A) *fsm.FSM) *Follower[A] {
	return &Follower[A]{events: events, live: live}
}

// Runs gives a state a behaviour. Once finished, it is not run again until the
// state is entered again.
func (f *Follower[A]) Runs(state string, behaviour brain.Behaviour[A]) *Follower[A] {
	f.behaviours = append(f.behaviours, attached[erased.Behaviour]{state, erased.BehaviourOf(behaviour)})
	return f
}

// Force has the follower go to these states at once, as for death: through open
// windows, and while it is suspended.
func (f *Follower[A]) Force(states ...string) *Follower[A] {
	f.forced = append(f.forced, states...)
	return f
}

// Context sets the context that [Fire] passes to the live machine's callbacks.
// The default is context.Background.
func (f *Follower[A]) Context(ctx func(A) context.Context) *Follower[A] {
	f.ctx = ctx
	return f
}

// following is what Fire finds of the follower around it.
type following[A any] struct {
	Follower[A]
	*chart
}

// Build makes the follower a [brain.Behaviour].
func (f *Follower[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	live, draft := f.live, run.DraftOf(b)
	if live == nil {
		b.Errorf("there is no function to find the agent's machine; give one")
	}
	ch := newChart(unknown, f.events)
	ch.attach(erased.BuilderOf(b), f.behaviours)

	// Asking takes a lock, so the answer is kept for the frame's conditions.
	current := brain.Scratch[string](b, "current").Get
	root := ch.root()
	for _, name := range ch.names {
		t := root.Add(machine.When)
		t.If(erased.ConditionOf(brain.IfContext("the live machine is in "+name, func(c *brain.Context[A]) bool { return *current(c) == name })))
		if t.GoTo(ch.states[name]); slices.Contains(f.forced, name) {
			t.Force()
		}
	}
	for _, name := range f.forced {
		if ch.states[name] == nil {
			b.Errorf("the table has no state %q to force; %s", name, near.Remedy(name, ch.names, "add it, or remove it from Force"))
		}
	}

	draft.Enclosing = append(draft.Enclosing, following[A]{*f, ch})
	n := erased.TypedNode[A](machine.Build(erased.BuilderOf(b), root))
	draft.Enclosing = draft.Enclosing[:len(draft.Enclosing)-1]

	update := n.Update
	n.Update = func(c *brain.Context[A]) brain.Status {
		*current(c) = unknown
		if m := live(c.Agent); m == nil {
			c.Fault(errNoMachine)
		} else if name := m.Current(); ch.states[name] != nil {
			*current(c) = name
		}
		return update(c)
	}
	return n
}

// Fire is a behaviour, for use inside a [Follow], that fires an event of the
// live machine. It succeeds if the machine accepts the event, and fails if the
// present state has no row for it, a transition is in progress or a callback
// cancels it. The follower sees the new state on the next frame.
//
// A context that is already cancelled is a fault, and so is any error that a
// callback leaves in the event or gives to Cancel. Fire then fails, and undoes
// nothing: a transition that was made stands, and one put off still waits.
func Fire[A any](event string) brain.Behaviour[A] { return fire[A](event) }

type fire[A any] string

func (event fire[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	var host following[A]
	for _, enclosing := range run.DraftOf(b).Enclosing {
		if f, ok := enclosing.(following[A]); ok {
			host = f
		}
	}
	if host.chart == nil {
		b.Errorf("Fire is not inside a Follow; to move a Table, send the brain an event")
	} else {
		host.checkEvent(erased.BuilderOf(b), string(event))
	}
	return brain.Node[A]{Kind: "fire", Name: "fire " + string(event), Update: func(c *brain.Context[A]) brain.Status {
		ok, err := host.fire(c.Agent, string(event))
		if err != nil {
			c.Fault(fmt.Errorf("cannot fire %q: %w", string(event), err))
		}
		if ok {
			return brain.Success
		}
		return brain.Failure
	}}
}

func (f *Follower[A]) fire(agent A, event string) (accepted bool, err error) {
	m, ctx := f.live(agent), context.Background()
	if m == nil {
		return false, errNoMachine
	}
	if f.ctx != nil {
		ctx = f.ctx(agent)
	}
	// A context that is cancelled before or during an event would leave the
	// machine in transition for ever.
	if err := ctx.Err(); err != nil {
		return false, err
	}
	from := m.Current()
	err = m.Event(context.WithoutCancel(ctx), event)
	if err == nil || m.Current() != from {
		return err == nil, err
	}
	return outcomeInPlace(event, from, err)
}

// outcomeInPlace reads the error of an event that left the machine in its state.
//
// FSM.Event returns both its own verdicts and, unwrapped, whatever a callback left
// in the event, which may be the verdict on a nested event. Its own are never
// wrapped, are about this event, and come only when the state has not changed.
func outcomeInPlace(event, state string, err error) (accepted bool, left error) {
	switch verdict := err.(type) { //nolint:errorlint // a wrapped one is a callback's
	case fsm.NoTransitionError:
		return verdict.Err == nil, verdict.Err
	case fsm.AsyncError:
		return verdict.Err == nil, verdict.Err
	case fsm.CanceledError:
		return false, verdict.Err
	case fsm.InvalidEventError:
		if verdict.Event == event && verdict.State == state {
			return false, nil
		}
	case fsm.InTransitionError:
		if verdict.Event == event {
			return false, nil
		}
	}
	return false, err
}
