package looplab_test

import (
	"context"
	"errors"
	"testing"

	"github.com/looplab/fsm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm/looplab"
)

func itself(m *fsm.FSM) *fsm.FSM { return m }

func fire(event string) brain.Behaviour[*fsm.FSM] { return looplab.Fire[*fsm.FSM](event) }

func TestFollowAbortsTheOldBehaviour(t *testing.T) {
	log, live := new(braintest.Log[*fsm.FSM]), fsm.NewFSM("opened", doorEvents, nil)
	s := braintest.New[*fsm.FSM](t, live, looplab.Follow(doorEvents, itself).
		Runs("closed", log.Leaf("wait", "R")).
		Runs("opened", brain.Commit(log.Leaf("swing", "RRS"))))
	assert.Empty(t, s.Brain.Definition().Outline().Warnings)

	s.Step()
	assert.Equal(t, []string{"start swing", "update swing"}, log.Take())
	require.NoError(t, live.Event(context.Background(), "close"))
	s.Steps(3)
	assert.Equal(t, []string{"update swing", "update swing", "end swing", "start wait", "update wait"}, log.Take())
	live.SetState("off its hinges")
	s.Step()
	assert.Equal(t, []string{"abort wait"}, log.Take())
}

func TestAForcedStateIsFollowedThroughAWindow(t *testing.T) {
	log, live := new(braintest.Log[*fsm.FSM]), fsm.NewFSM("opened", doorEvents, nil)
	door := looplab.Follow(doorEvents, itself).Runs("opened", brain.Commit(log.Leaf("swing", "R"))).Force("closed")
	s := braintest.New[*fsm.FSM](t, live, door)
	s.Step()
	live.SetState("closed")
	s.Step()
	live.SetState("opened")
	s.Step()
	assert.Equal(t, []string{"start swing", "update swing", "abort swing", "start swing", "update swing"}, log.Take())

	_, err := brain.Compile[*fsm.FSM](door.Force("clsed"))
	assert.ErrorContains(t, err, `the table has no state "clsed" to force; did you mean "closed"?`)
}

func TestFireDoesNotDeadlockWithCallbacksThatSend(t *testing.T) {
	log := new(braintest.Log[*fsm.FSM])
	var s *braintest.Stepper[*fsm.FSM]
	tell := func(_ context.Context, e *fsm.Event) { s.Send("leaving " + e.Src) }
	live := fsm.NewFSM("closed", doorEvents, fsm.Callbacks{"leave_state": tell})
	s = braintest.New[*fsm.FSM](t, live, looplab.Follow(doorEvents, itself).
		Runs("closed", bt.Sequence(fire("knock"), bt.Invert(fire("close")), fire("open"), log.Leaf("linger", "R"))).
		Runs("opened", log.Leaf("greet", "R")))

	s.Steps(2)
	assert.Equal(t, "opened", live.Current())
	assert.Equal(t, []string{"start linger", "update linger", "abort linger", "start greet", "update greet"}, log.Take())
	require.NoError(t, live.Event(context.Background(), "close"))
}

func TestFireWithACancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	midway := func() {}
	live := fsm.NewFSM("closed", doorEvents, fsm.Callbacks{"before_event": func(context.Context, *fsm.Event) { midway() }})
	s := braintest.New[*fsm.FSM](t, live, looplab.Follow(doorEvents, itself).
		Context(func(*fsm.FSM) context.Context { return ctx }).
		Runs("closed", bt.UntilSuccess(fire("open"))))

	_, err := s.Brain.Update(live, 0)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "closed", live.Current())

	ctx, midway = context.WithCancel(context.Background())
	defer midway()
	s.Step()
	assert.Equal(t, "opened", live.Current())
	assert.True(t, live.Can("close"))
}

func TestFireReportsWhatCallbacksSay(t *testing.T) {
	stuck := errors.New("stuck")
	cancel := func(_ context.Context, e *fsm.Event) { e.Cancel() }
	putOff := func(_ context.Context, e *fsm.Event) { e.Async() }
	leave := func(err error) fsm.Callback { return func(_ context.Context, e *fsm.Event) { e.Err = err } }
	nest := func(events ...string) fsm.Callback {
		return func(ctx context.Context, e *fsm.Event) {
			for _, event := range events {
				e.Err = e.FSM.Event(ctx, event)
			}
		}
	}
	for name, c := range map[string]struct {
		event     string
		callbacks fsm.Callbacks
		want      string
		err       error
	}{
		"no row":    {"close", nil, "failed", nil},
		"cancelled": {"open", fsm.Callbacks{"before_open": cancel}, "failed", nil},
		"put off":   {"open", fsm.Callbacks{"leave_closed": putOff}, "succeeded", nil},

		"an error":          {"open", fsm.Callbacks{"after_open": leave(stuck)}, "failed", stuck},
		"an error in place": {"knock", fsm.Callbacks{"after_knock": leave(stuck)}, "failed", stuck},
		"given to Cancel": {
			"open", fsm.Callbacks{"before_open": func(_ context.Context, e *fsm.Event) { e.Cancel(stuck) }}, "failed", stuck,
		},
		"before Cancel": {"open", fsm.Callbacks{"before_open": leave(stuck), "leave_closed": cancel}, "failed", stuck},
		"after Async": {
			"open", fsm.Callbacks{"leave_closed": func(_ context.Context, e *fsm.Event) { e.Async(); e.Err = stuck }}, "failed", stuck,
		},

		"nested, accepted": {"open", fsm.Callbacks{"after_open": nest("close")}, "succeeded", nil},
		"nested, no row": {
			"open", fsm.Callbacks{"after_open": nest("open")}, "failed", fsm.InvalidEventError{Event: "open", State: "opened"},
		},
		"nested, no row after a round trip": {
			"open", fsm.Callbacks{"after_open": nest("close", "close")}, "failed", fsm.InvalidEventError{Event: "close", State: "closed"},
		},
		"nested, cancelled": {"open", fsm.Callbacks{"after_open": nest("close"), "before_close": cancel}, "failed", fsm.CanceledError{}},
		"nested, in transition": {
			"open", fsm.Callbacks{"after_open": nest("close", "open"), "leave_opened": putOff}, "failed", fsm.InTransitionError{Event: "open"},
		},
		"nested, in place": {
			"knock", fsm.Callbacks{"after_knock": nest("open"), "before_open": cancel}, "failed", fsm.CanceledError{},
		},
	} {
		log := new(braintest.Log[*fsm.FSM])
		s := braintest.New[*fsm.FSM](t, fsm.NewFSM("closed", doorEvents, c.callbacks), looplab.Follow(doorEvents, itself).
			Runs("closed", bt.IfThenElse(fire(c.event), brain.Do("yes", log.Hook("succeeded")), brain.Do("no", log.Hook("failed")))))
		_, err := s.Brain.Update(s.Agent, 0)
		assert.ErrorIs(t, err, c.err, name)
		assert.Equal(t, []string{c.want}, log.Take(), name)
	}
}

func TestFireFailsWhileATransitionIsPutOff(t *testing.T) {
	live := fsm.NewFSM("closed", doorEvents, fsm.Callbacks{"leave_closed": func(_ context.Context, e *fsm.Event) { e.Async() }})
	log := new(braintest.Log[*fsm.FSM])
	s := braintest.New[*fsm.FSM](t, live, looplab.Follow(doorEvents, itself).
		Runs("closed", bt.Sequence(fire("open"), bt.Invert(fire("open")), brain.Do("end", log.Hook("refused")))))
	s.Step()
	assert.Equal(t, []string{"refused"}, log.Take())
	require.NoError(t, live.Transition())
	assert.Equal(t, "opened", live.Current())
}

func TestFollowMistakes(t *testing.T) {
	_, err := brain.Compile[*fsm.FSM](looplab.Follow[*fsm.FSM](doorEvents, nil).Runs("closed", fire("opem")))
	assert.ErrorContains(t, err, "no function to find the agent's machine")
	assert.ErrorContains(t, err, `closed/fire opem: the table has no event "opem"; did you mean "open"?`)

	_, err = brain.Compile(fire("open"))
	assert.ErrorContains(t, err, "not inside a Follow")

	_, err = braintest.New[*fsm.FSM](t, nil, looplab.Follow(doorEvents, itself)).Brain.Update(nil, 0)
	assert.ErrorContains(t, err, "the agent has no looplab machine")
}
