package inspect_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

func TestWhyNotNamesTheGuard(t *testing.T) {
	w := watch(t, hybrid())
	w.Agent.sees = true
	w.Step()
	w.explains("swing", `
		"swing" is not running
		  "melee" stopped at "sees player and near"
		    "sees player and near" was false
		      "sees player" was true
		      "near" was false`)
}

func TestWhyNotNamesTheTransition(t *testing.T) {
	w := watch(t, hybrid())
	w.Steps(2)
	w.explains("cast", `
		"cast" is not running
		  it is part of "phase 2", which is not running
		    the transition from "phase 1" to "phase 2" (when hp below 66%) was not taken: its condition does not hold
		      "hp below 66%" was false
		    "fight" is running "phase 1"`)
	assert.Contains(t, w.why("phase 3").String(), `cannot be taken: "phase 2" is not running`)
	assert.Contains(t, w.why("dead").String(), `(on killed, forced) has not fired`)

	w.Agent.hp = 0.5
	w.Steps(2)
	w.explains("swing", `
		"swing" is not running
		  it is part of "phase 1", which is not running
		    "phase 1" was aborted (frame 3, at 300ms)
		      the transition from "phase 1" to "phase 2" (when hp below 66%) was taken
		        "hp below 66%" was true
		    "fight" is running "phase 2"`)
}

func TestWhyNotRemembersEachEdge(t *testing.T) {
	a, b := fsm.NewState("a", endless("work")), fsm.NewState[*boss]("b", nil)
	a.On("go").If(sees).GoTo(b)
	a.After(time.Second).GoTo(b)
	w := watch(t, fsm.New(a, b))
	w.Step()
	w.Send("go")
	w.Steps(2)
	text := w.why("b").String()
	assert.Contains(t, text, "(frame 1, at 100ms)\n    the event \"go\" was sent\n    \"sees player\" was false")
	assert.Contains(t, text, "(after 1s) was not taken: 800ms to go")
}

func TestWhyNotNamesTheCooldown(t *testing.T) {
	w := watch(t, bt.ReactiveSelector(bt.Cooldown(time.Second, brain.Do("shout", func(*context) {})), endless("idle")))
	w.Steps(3)
	w.explains("shout", `
		"shout" is not running
		  the cooldown around "shout" did not run it: cooling down, with 800ms left`)
	w.Delta = time.Second / 60
	w.Step()
	assert.Contains(t, w.why("shout").String(), "with 783ms left")
}

func TestWhyNotNamesTheWindow(t *testing.T) {
	w := watch(t, hybrid())
	w.Agent.sees, w.Agent.distance = true, 1
	w.Step()
	w.Agent.hp = 0.5
	w.Step()
	w.explains("phase 2", `
		"phase 2" is not running
		  the transition from "phase 1" to "phase 2" (when hp below 66%) was not taken: held by an open window
		    "hp below 66%" was true
		    "phase 1" is held by the open window "swing"
		  "fight" is running "phase 1"`)

	w = watch(t, bt.ReactiveSelector(bt.Guard(sees, endless("flee")), brain.Commit(endless("swing"))))
	w.Step()
	w.Agent.sees = true
	w.Step()
	assert.Contains(t, w.why("flee").String(), `"swing" is an open window, and is held until it ends`)
}

func TestWhyNotNamesTheVeto(t *testing.T) {
	w := watch(t, hybrid())
	w.Agent.hp, w.Agent.distance = 0.5, 6
	w.Steps(2)
	w.explains("rod", `
		"rod" is not running
		  "rod" was passed over: vetoed by "distance", whose input is 6
		  "rod" scored 0
		    "distance" gave 0 for an input of 6, which vetoes
		  the reasoner is running "wave", which scored 0.6`)
}

func TestWhyNotNamesThePrecondition(t *testing.T) {
	w := watch(t, hybrid())
	w.Agent.hp = 0.1
	w.Steps(3)
	w.explains("slash", `
		"slash" is not running
		  "slash" was passed over: it needs [has blade], and has blade is false
		  the planner is running "arm"`)
}

func TestWhyNotNamesAnOverride(t *testing.T) {
	w := watch(t, hybrid())
	w.Agent.sees = true
	w.Step()
	pursuit := find(t, w.Brain.Definition().Outline(), "pursuit")
	require.NoError(t, w.Brain.Override(brain.Overrides{Results: map[int]brain.Status{pursuit: brain.Failure}}))
	w.Steps(2)
	assert.Contains(t, w.why("chase").String(), `"pursuit" is switched off`)

	require.NoError(t, w.Brain.Override(brain.Overrides{Conditions: map[string]bool{"sees player": false}}))
	w.Step()
	assert.Contains(t, w.why("chase").String(), `"sees player" was false: overridden`)
	assert.Contains(t, w.why("chase").String(), `"sees player" is forced to be false`)
	assert.NotContains(t, w.why("chase").String(), "switched off")
}

func TestWhyNotInASelectorThatHasMovedOn(t *testing.T) {
	w := watch(t, bt.Selector(bt.Sequence(sees, endless("chase")), endless("patrol"), endless("sleep")))
	w.Step()
	w.Agent.sees = true
	w.Step()
	w.explains("chase", `
		"chase" is not running
		  the sequence stopped at "sees player" (frame 1, at 100ms)
		    "sees player" was false
		  the selector is running "patrol"`)
	w.explains("sleep", "\"sleep\" is not running\n  the selector is running \"patrol\", which comes before it")
}

func TestWhyNotInAStateWhoseBehaviourHasFinished(t *testing.T) {
	w := watch(t, fsm.New(fsm.NewState("wary", bt.Sequence(sees, endless("chase")))))
	w.Step()
	w.Agent.sees = true
	w.Step()
	w.explains("chase", `
		"chase" is not running
		  the sequence ended in failure, and "wary" has not run it again (frame 1, at 100ms)
		  the sequence stopped at "sees player" (frame 1, at 100ms)
		    "sees player" was false`)
}

func TestWhyNotTellsANodeFromItsNamesake(t *testing.T) {
	w := watch(t, bt.Selector(bt.Sequence(sees, endless("chase")), bt.Sequence(endless("look"), endless("yawn"))))
	w.Steps(2)
	assert.Contains(t, w.why("chase").String(), "the selector is running another sequence")
}
