package inspect_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/utility"
)

func TestWhyOfAnInterruption(t *testing.T) {
	attack := fsm.NewState("attack", brain.Named("swing", bt.Wait[*boss](time.Hour)))
	attack.On("stun").Interrupt(brain.Named("stagger", bt.Wait[*boss](time.Hour)))
	w := watch(t, fsm.New(attack))
	w.Step()
	w.Send("stun")
	w.explains("stagger", `
		"stagger" is not running
		  the transition from "attack" to "stagger" (on stun) was taken, and "stagger" has yet to start
		    the event "stun" was sent
		  "swing" is suspended`)

	w.Step()
	same, err := brain.Compile[*boss](fsm.New(attack))
	require.NoError(t, err)
	_, err = w.Brain.Reload(w.Agent, same)
	require.NoError(t, err)
	w.Step()
	assert.Contains(t, w.why("stagger").String(), "(on stun) was taken")
}

func TestAStateThatDeepHistoryRestoresWasNotEnteredAtTheStart(t *testing.T) {
	heat, hammer, talk := fsm.NewState[*boss]("heat", nil), fsm.NewState[*boss]("hammer", nil), fsm.NewState[*boss]("talk", nil)
	before := hfsm.DeepHistory[*boss]("before")
	work := hfsm.Group("work", hfsm.Group("forge", heat, hammer), before)
	heat.On("next").GoTo(hammer)
	work.On("customer").GoTo(talk)
	talk.On("goodbye").GoTo(before)
	w := watch(t, hfsm.New(work, talk))
	for _, event := range []string{"next", "customer", "goodbye"} {
		w.Step()
		w.Send(event)
	}
	w.explains("hammer", `
		"hammer" is running
		  the transition from "talk" to "before" (on goodbye) was taken
		    the event "goodbye" was sent`)
}

func TestWhyCrossesLayers(t *testing.T) {
	w := watch(t, hybrid())
	w.Steps(2)
	w.Agent.hp, w.Agent.distance = 0.5, 2
	w.Step()
	w.explains("thrust", `
		"thrust" is running
		  "fight" was entered at the start of the machine (frame 1, at 100ms)
		  the transition from "phase 1" to "phase 2" (when hp below 66%) was taken
		    "hp below 66%" was true
		  "rod" was chosen: is the best
		  "rod" scored 0.5
		    "distance" gave 0.5 for an input of 2`)

	w.Agent.hp = 0.1
	w.Step()
	assert.Contains(t, w.why("reach").String(), `"arm" was chosen: step 1 of 2 towards "win"`)

	w.Send("killed")
	w.explains("dead", `
		"dead" is running
		  the transition from "fight" to "dead" (on killed, forced) was taken
		    the event "killed" was sent`)
}

func TestWhyGivesTheDecisionThatStartedAnOption(t *testing.T) {
	distance := utility.Consider("distance", func(b *boss) float64 { return b.distance })
	w := watch(t, utility.Reasoner(
		utility.NewOption("stare", endless("look"), distance.Range(10, 0)),
		utility.NewOption("trip", brain.Action("fall", func(*context) brain.Status { return brain.Failure }), distance.Range(0, 8)),
		utility.NewOption("creep", endless("walk"), distance.Range(0, 10)),
	))
	ring := inspect.NewRecorder(2) // it will have dropped the frame of the decision
	w.Brain.Observe(w.rec, ring)
	w.Step()
	w.Agent.distance = 6
	w.Steps(4)
	w.explains("creep", `
		"creep" is running
		  this run of "creep" began when it was chosen: is the best (frame 1, at 100ms)
		    "creep" scored 0.8
		      "distance" gave 0.8 for an input of 8
		    it beat "trip", which scored 1: failed, and sits out for 3s more
		    it beat "stare", which scored 0.2
		  "creep" was chosen: goes on running
		  "creep" scored 0.6
		    "distance" gave 0.6 for an input of 6`)
	assert.Equal(t, w.why("creep").String(), why(t, latest(t, ring.Recording()), "creep").String())
}

func TestWhyIsStructured(t *testing.T) {
	w := watch(t, hybrid())
	w.Step()
	w.Agent.hp = 0.5
	w.Steps(3)
	e := w.why("cast")
	assert.True(t, e.Running)
	assert.Equal(t, "fight/phase 2/reasoner/wave/cast", e.Path)
	require.Len(t, e.Reasons, 5)
	transition, score := e.Reasons[1], e.Reasons[4]
	assert.Equal(t, inspect.Transition, transition.Cause)
	assert.Equal(t, int64(2), transition.Frame)
	assert.Equal(t, "hp below 66%", transition.Because[0].Label)
	assert.Equal(t, inspect.Measure, score.Because[0].Cause)
	assert.Equal(t, 8.0, score.Because[0].Record.Input)

	data, err := json.Marshal(transition.Because[0])
	require.NoError(t, err)
	assert.JSONEq(t, `{"cause":"condition","text":"\"hp below 66%\" was true","label":"hp below 66%",
		"path":"fight/phase 1","frame":2,"time":200000000}`, string(data))
}

func TestWhyInATree(t *testing.T) {
	w := watch(t, bt.Selector(
		bt.Timeout(200*time.Millisecond, endless("dig")),
		bt.Sequence(brain.Not(sees), brain.Do("hum", func(*context) {})),
	))
	w.Step()
	w.explains("dig", `
		"dig" is running
		  the timeout around "dig" started it`)
	w.Steps(2)
	w.explains("hum", `
		"hum" ran, and succeeded
		  the timeout around "dig" failed
		    timed out after 200ms
		  "not sees player" was true
		    "sees player" was false`)
	w.explains("dig", `
		"dig" is not running
		  "dig" was aborted
		    the timeout around "dig" cut it off: timed out after 200ms`)
}

func TestWhyAborted(t *testing.T) {
	w := watch(t, hybrid())
	w.Step()
	w.Agent.sees = true
	w.Step()
	w.explains("patrol", `
		"patrol" is not running
		  "patrol" was aborted
		    it gave way to "pursuit"
		      "sees player" was true
		  "tactics" is running "pursuit", which comes before it`)

	w = watch(t, bt.ReactiveSequence(brain.Not(sees), endless("sneak")))
	w.Step()
	w.Agent.sees = true
	w.Step()
	w.explains("sneak", `
		"sneak" is not running
		  "sneak" was aborted
		    "not sees player" was false
		      "sees player" was true`)

	w = watch(t, bt.Parallel(endless("walk"), lasting("talk", 100*time.Millisecond)).SucceedAt(1))
	w.Steps(2)
	assert.Contains(t, w.why("walk").String(), "was aborted\n    \"talk\" succeeded")
	w.Step()
	w.Stop()
	assert.Contains(t, w.why("walk").String(), "the brain was stopped")
}

func TestWhySuspended(t *testing.T) {
	a := fsm.NewState("a", endless("work"))
	a.On("hit").Interrupt(endless("reel"))
	w := watch(t, fsm.New(a))
	w.Step()
	w.Send("hit")
	w.Step()
	w.explains("work", `
		"work" is suspended
		  "a" was entered at the start of the machine (frame 1, at 100ms)
		  "a" has suspended "work"
		    "a" is running "reel"
		    the transition from "a" to "reel" (on hit) was taken (frame 1, at 100ms)
		      the event "hit" was sent`)
	assert.Contains(t, w.why("reel").String(), `the event "hit" was sent`)

	w = watch(t, bt.Interrupt(endless("aim"), endless("stagger")).On("hit"))
	w.Step()
	require.NoError(t, w.Brain.SendValue(w.Agent, "hit", 12))
	w.Step()
	assert.Contains(t, w.why("aim").String(), `the event "hit" was sent, with 12`)
	assert.Contains(t, w.why("stagger").String(), `the event "hit" was sent, with 12`)
	require.NoError(t, w.Brain.Suspend(w.Agent))
	assert.Contains(t, w.why("stagger").String(), "the game has suspended the whole brain")
}

func TestWhyThroughAHistory(t *testing.T) {
	a, b, away := fsm.NewState[*boss]("a", nil), fsm.NewState[*boss]("b", nil), fsm.NewState[*boss]("away", nil)
	back := hfsm.History[*boss]("back")
	home := hfsm.Group("home", a, b, back)
	a.On("next").GoTo(b)
	home.On("leave").GoTo(away)
	away.On("return").GoTo(back)
	w := watch(t, hfsm.New(home, away))
	for _, event := range []string{"next", "leave", "return"} {
		w.Send(event)
	}
	w.explains("home/b", `
		"b" is running
		  the transition from "away" to "back" (on return) was taken
		    the event "return" was sent`)
}

func TestAGamesOwnNodeIsExplained(t *testing.T) {
	w := watch(t, custom(func(b *brain.Builder[*boss]) brain.Node[*boss] {
		left, right, test := b.Add(endless("left")), b.Add(endless("right")), b.Test(sees)
		return brain.Node[*boss]{Kind: "coin", Update: func(c *context) brain.Status {
			test(c)
			c.Report(left, brain.Record{Kind: brain.Declined, Label: "sees player", Text: "tails"})
			c.Report(right, brain.Record{Kind: brain.Chosen, Text: "heads"})
			c.Report(right, brain.Record{Kind: brain.Noted, Label: "luck", Text: "good"})
			c.Report(right, brain.Record{Kind: brain.Held, Other: 99}) // nonsense is ignored
			return c.Run(right)
		}}
	}))
	w.Step()
	w.explains("left", `
		"left" is not running
		  "left" was passed over: tails
		    "sees player" was false
		  the coin is running "right"`)
	assert.Contains(t, w.why("right").String(), `"right" was chosen: heads`)
}

func TestANodeThatReportsNothingIsExplained(t *testing.T) {
	w := watch(t, custom(func(b *brain.Builder[*boss]) brain.Node[*boss] {
		child, test := b.Add(endless("peek")), b.Test(sees)
		return brain.Node[*boss]{Kind: "gate", Name: "door", Update: func(c *context) brain.Status {
			if test(c) {
				return c.Run(child)
			}
			c.Abort(child)
			return brain.Running
		}}
	}))
	w.Step()
	w.explains("peek", "\"peek\" is not running\n  \"sees player\" was false")
	w.Agent.sees = true
	w.Step()
	w.explains("peek", "\"peek\" is running\n  \"sees player\" was true")
	w.Agent.sees = false
	w.Step()
	w.explains("peek", "\"peek\" is not running\n  \"peek\" was aborted\n    \"sees player\" was false")
}

func TestWhyNamesAFault(t *testing.T) {
	w := watch(t, brain.Action("aim", func(c *context) brain.Status {
		c.Fault(errors.New("no bow"))
		return brain.Failure
	}))
	_, err := w.Brain.Update(w.Agent, 0)
	require.Error(t, err)
	w.explains("aim", `
		"aim" is not running
		  "aim" failed
		    it met a fault: no bow`)
}

func TestWhyOfNoNode(t *testing.T) {
	w := watch(t, endless("idle"))
	assert.Equal(t, "there is no node 7; the outline has 1", w.now().Why(7).Text)
	w.explains("idle", "\"idle\" is not running\n  the brain has not started")
}

func TestEveryNodeHasAReasonInEveryFrame(t *testing.T) {
	w := watch(t, hybrid())
	w.fight(func() {
		m := w.now()
		for id := range m.Outline.Nodes {
			e := m.Why(id)
			assert.NotEmpty(t, e.Reasons, e.Path)
			assert.Equal(t, e.Running, slices.Contains(w.Brain.Active(), id), e.Path)
		}
	})
	m, err := w.rec.Recording().At(16)
	require.NoError(t, err)
	golden(t, "frame.txt", m.String())
}
