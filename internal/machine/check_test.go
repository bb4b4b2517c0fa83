package machine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

func reload(t *testing.T, s *braintest.Stepper[int], root brain.Behaviour[int]) {
	t.Helper()
	def, err := brain.Compile(root)
	require.NoError(t, err)
	_, err = s.Brain.Reload(0, def)
	require.NoError(t, err)
}

func roundTrip(s *braintest.Stepper[int]) error {
	save, err := s.Brain.Save()
	if err != nil {
		return err
	}
	s.Brain = s.Brain.Definition().New(2)
	return s.Brain.Load(save)
}

func TestAnInterruptedDelaySurvivesASave(t *testing.T) {
	a, b := leaf("a"), leaf("b")
	a.After(500 * time.Millisecond).GoTo(b)
	a.On("hit").Interrupt(wait)
	s := braintest.New[int](t, 0, fsm.New(a, b))
	s.Steps(3)
	s.Send("hit")
	s.Steps(5)
	require.NoError(t, roundTrip(s))

	s.Steps(6 + 2)
	assert.True(t, s.Brain.Running("a"))
	s.Step()
	assert.True(t, s.Brain.Running("b"))
}

func TestAPatchThatRemovesTheActiveStateEntersTheDefault(t *testing.T) {
	log := new(braintest.Log[int])
	hooked := func(name string) *state { return leaf(name).OnEnter(log.Hook("+" + name)).OnExit(log.Hook("-" + name)) }
	s := braintest.New[int](t, 0, hfsm.New(hfsm.Parallel("p", hfsm.Group("g", hooked("old")), hooked("kept"))))
	s.Step()
	log.Take()

	first, second := hooked("first"), hooked("second")
	first.On("go").GoTo(second)
	reload(t, s, hfsm.New(hfsm.Parallel("p", hfsm.Group("g", first, second), hooked("kept"), hooked("added"))))
	require.NoError(t, roundTrip(s))
	s.Send("go")
	assert.Equal(t, []string{"-old", "+first", "+added", "-first", "+second"}, log.Take())
}

func TestAPatchThatRemovesAnInterruptionResumes(t *testing.T) {
	log := new(braintest.Log[int])
	a := fsm.NewState("a", log.Leaf("walk", "R"))
	a.On("hit").Interrupt(log.Leaf("reel", "R"))
	s := braintest.New[int](t, 0, fsm.New(a))
	s.Step()
	s.Send("hit")
	s.Step()
	log.Take()

	reload(t, s, fsm.New(fsm.NewState("a", log.Leaf("walk", "R"))))
	s.Step()
	assert.Equal(t, []string{"abort reel", "resume walk", "update walk"}, log.Take())
}

func TestImpossibleSavesAreRefused(t *testing.T) {
	const a, walk, reel, b, h = 1, 2, 3, 4, 5
	slot := func(s *run.State, name string) value.Ref {
		for _, slot := range s.Prog.Slots {
			if slot.Name == name {
				return s.Ref(slot)
			}
		}
		return value.Ref{}
	}
	for want, spoil := range map[string]func(*run.State){
		"2 of its states are active":          func(s *run.State) { s.SetRunning(b) },
		"0 of its states are active":          func(s *run.State) { s.ClearRunning(walk); s.ClearRunning(a) },
		"a history state cannot be active":    func(s *run.State) { s.SetRunning(h) },
		`"a" is suspended only during`:        func(s *run.State) { s.Marks(s.Prog.SuspendedAt).Set(a) },
		"its behaviour is suspended only":     func(s *run.State) { *value.Pointer[brain.Child](slot(s, "interruption")) = reel },
		"not one of its interruptions":        func(s *run.State) { s.ClearRunning(walk); *value.Pointer[brain.Child](slot(s, "interruption")) = walk },
		"that is not the one in progress":     func(s *run.State) { s.SetRunning(reel) },
		"has finished and is running":         func(s *run.State) { *value.Pointer[brain.Status](slot(s, "result")) = brain.Success },
		"its behaviour finished with running": func(s *run.State) { *value.Pointer[brain.Status](slot(s, "result")) = brain.Running },
	} {
		log := new(braintest.Log[int])
		first := fsm.NewState("a", log.Leaf("walk", "R"))
		first.On("hit").Interrupt(log.Leaf("reel", "R"))
		s := braintest.New[int](t, 0, hfsm.New(first, leaf("b"), hfsm.History[int]("h")))
		s.Step()
		spoil(run.OfBrain(s.Brain))
		assert.ErrorContains(t, roundTrip(s), want)
	}
}
