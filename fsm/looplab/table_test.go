package looplab_test

import (
	"context"
	"testing"

	"github.com/looplab/fsm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/fsm/looplab"
)

var doorEvents = fsm.Events{
	{Name: "open", Src: []string{"closed"}, Dst: "opened"},
	{Name: "close", Src: []string{"opened"}, Dst: "closed"},
	{Name: "knock", Src: []string{"closed"}, Dst: "closed"},
}

func TestTableAgreesWithLooplab(t *testing.T) {
	states, events := []string{"a", "b", "c", "state", "go"}, []string{"go", "go.on", "*", "event", "stop"}
	rapid.Check(t, func(t *rapid.T) {
		state, event := rapid.SampledFrom(states), rapid.SampledFrom(events)
		table := fsm.Events(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) fsm.EventDesc {
			return fsm.EventDesc{Name: event.Draw(t, "name"), Src: rapid.SliceOfN(state, 1, 3).Draw(t, "src"), Dst: state.Draw(t, "dst")}
		}), 1, 10).Draw(t, "table"))
		initial := table[0].Src[0]

		// Each moment gets its long name or its short one, as looplab/fsm keeps only one.
		names := map[string]bool{"before_event": true, "leave_state": true, "enter_state": true, "after_event": true}
		for _, row := range table {
			names["before_"+row.Name], names["leave_"+row.Dst], names["after_"+row.Name] = true, true, true
			if row.Dst == "a" || row.Dst == "go" {
				names[row.Dst] = true
			} else {
				names["enter_"+row.Dst] = true
			}
		}
		var want []string
		log, callbacks, ours := new(braintest.Log[int]), fsm.Callbacks{}, looplab.Table[int](initial, table)
		for name := range names {
			callbacks[name] = func(context.Context, *fsm.Event) { want = append(want, name) }
			ours.Callback(name, log.Hook(name))
		}
		theirs := fsm.NewFSM(initial, table, callbacks)
		def, err := brain.Compile[int](ours)
		require.NoError(t, err)
		mind := def.New(1)
		require.NoError(t, mind.Start(0))
		log.Take()

		for _, name := range rapid.SliceOfN(event, 1, 30).Draw(t, "events") {
			want = nil
			_ = theirs.Event(context.Background(), name) // its errors are the events that we drop
			require.NoError(t, mind.Send(0, name))
			require.Equal(t, want, log.Take(), name)
			require.True(t, mind.Running(theirs.Current()), name)
		}
	})
}

func TestTableRunsBehavioursAndGuards(t *testing.T) {
	log := new(braintest.Log[int])
	s := braintest.New[int](t, 0, looplab.Table[int]("closed", doorEvents).
		Runs("closed", log.Leaf("wait", "R")).
		If("open", log.If("unlocked", "FS")).
		Callback("before_open", log.Hook("before")).
		Callback("leave_closed", log.Hook("leave")).
		Callback("open", log.Hook("after")))
	s.Step()
	log.Take()

	s.Send("knock")
	s.Send("open")
	assert.Equal(t, []string{"test unlocked"}, log.Take())
	s.Send("open")
	assert.Equal(t, []string{"test unlocked", "before", "abort wait", "leave", "after"}, log.Take())
}

func TestTableMistakes(t *testing.T) {
	log := new(braintest.Log[int])
	leaf := log.Leaf("leaf", "R")
	_, err := brain.Compile[int](looplab.Table[int]("clsed", doorEvents).
		Runs("opend", leaf).Runs("closed", leaf).Runs("closed", leaf).Runs("opened", nil).
		If("opne", log.If("x", "S")).
		Callback("enter_opned", log.Hook("x")).Callback("whenever", log.Hook("x")))
	require.Error(t, err)
	for _, want := range []string{
		`no state "clsed" to start in; did you mean "closed"?`,
		`no state "opend"; did you mean "opened"?`,
		`"closed" is given two behaviours`,
		`the behaviour of the state "opened" is nil`,
		`no event "opne"; did you mean "open"?`,
		`"enter_opned" names no state or event of the table; did you mean "enter_opened"?`,
		`"whenever" names no state or event of the table; write before_`,
	} {
		assert.ErrorContains(t, err, want)
	}
}
