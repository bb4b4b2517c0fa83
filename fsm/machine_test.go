package fsm_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
)

// world is an agent whose conditions a test switches by name.
type world map[string]bool

type (
	state   = fsm.State[world]
	context = brain.Context[world]
)

func flag(name string) brain.Condition[world] {
	return brain.If(name, func(w world) bool { return w[name] })
}

func send(event string) func(*context) { return func(c *context) { c.Send(event) } }

// rig makes states that log their hooks.
type rig struct{ braintest.Log[world] }

func (r *rig) state(name string, behaviour brain.Behaviour[world]) *state {
	return fsm.NewState(name, behaviour).OnEnter(r.Hook("enter " + name)).OnExit(r.Hook("exit " + name))
}

// start runs the first frame, and forgets its calls.
func (r *rig) start(t *testing.T, root brain.Behaviour[world]) *braintest.Stepper[world] {
	t.Helper()
	s := braintest.New(t, world{}, root)
	s.Step()
	r.Take()
	return s
}

func (r *rig) expect(t *testing.T, calls ...string) {
	t.Helper()
	assert.Equal(t, calls, r.Take())
}

func TestAFrameTakesOneTransitionAndUpdatesTheNewState(t *testing.T) {
	r := new(rig)
	a, b, c := r.state("a", r.Leaf("aim", "R")), r.state("b", r.Leaf("bow", "R")), r.state("c", nil)
	a.When(flag("x")).GoTo(b).Do(r.Hook("effect"))
	a.When(flag("x")).GoTo(c)
	b.When(flag("x")).GoTo(c)
	s := r.start(t, fsm.New(a, b, c))

	s.Agent["x"] = true
	s.Step()
	r.expect(t, "abort aim", "exit a", "effect", "enter b", "start bow", "update bow")
	s.Step()
	r.expect(t, "abort bow", "exit b", "enter c")
}

func TestAResultIsNoticedNextFrameAndLastsUntilTheStateIsLeft(t *testing.T) {
	r := new(rig)
	a, won, lost := r.state("a", r.Leaf("try", "FS")), r.state("won", nil), r.state("lost", nil)
	a.OnSuccess().GoTo(won)
	a.OnFailure().If(flag("ready")).GoTo(lost)
	lost.After(0).GoTo(a)
	s := r.start(t, fsm.New(a, won, lost))

	s.Steps(3)
	r.expect(t)
	s.Agent["ready"] = true
	s.Steps(3)
	r.expect(t, "exit a", "enter lost", "exit lost", "enter a", "start try", "update try", "end try", "exit a", "enter won")
}

func TestAStateThatIsPassedThroughRunsOnlyItsHooks(t *testing.T) {
	r := new(rig)
	a, b, c := r.state("a", nil), r.state("b", r.Leaf("never", "R")), r.state("c", r.Leaf("work", "R"))
	a.When(flag("x")).GoTo(b)
	b.OnEnter(send("on")).On("on").GoTo(c)
	s := r.start(t, fsm.New(a, b, c))

	s.Agent["x"] = true
	s.Step()
	r.expect(t, "exit a", "enter b", "exit b", "enter c", "start work", "update work")
}

func TestAfterCountsFromEntryAndNotInPauses(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", nil), r.state("b", nil)
	a.After(500 * time.Millisecond).GoTo(b)
	a.After(200 * time.Millisecond).Do(r.Hook("tick"))
	s := r.start(t, fsm.New(a, b))

	s.Delta = 0
	s.Steps(100)
	r.expect(t)
	s.Delta = 100 * time.Millisecond
	s.Steps(4)
	r.expect(t, "tick", "tick")
	s.Step()
	r.expect(t, "exit a", "enter b")
}

func TestAnyComesFirstAndDoesNotEnterItsTargetAgain(t *testing.T) {
	r := new(rig)
	a, b, dead := r.state("a", nil), r.state("b", nil), r.state("dead", nil)
	a.When(flag("x")).GoTo(b)
	m := fsm.New(a, b, dead)
	m.Any().When(flag("x")).GoTo(dead)
	m.Any().On("again").GoTo(dead)
	m.Any().OnExit(r.Hook("machine ends"))
	s := r.start(t, m)

	s.Agent["x"] = true
	s.Steps(3)
	r.expect(t, "exit a", "enter dead")
	s.Send("again")
	s.Stop()
	r.expect(t, "exit dead", "enter dead", "exit dead", "machine ends")
}

func TestAWhenThatStillHoldsKeepsTheMachineInItsTarget(t *testing.T) {
	type states struct{ any, fight, patrol, flee, dead, falling, lying, gone *state }
	dies := func(from *state, s states) *fsm.Transition[world] { return from.When(flag("x")).GoTo(s.dead) }
	for name, c := range map[string]struct {
		link func(states)
		want string // the states entered
	}{
		"a later one":               {func(s states) { dies(s.any, s); s.any.When(flag("x")).GoTo(s.flee) }, "dead falling"},
		"an inner one":              {func(s states) { dies(s.any, s); s.fight.When(flag("x")).GoTo(s.flee).Internal() }, "dead falling"},
		"a delay":                   {func(s states) { dies(s.any, s); s.any.After(time.Second / 2).GoTo(s.flee) }, "dead falling"},
		"an earlier one, if forced": {func(s states) { s.any.When(flag("x")).GoTo(s.flee); dies(s.any, s).Force() }, "dead falling"},
		"an outer one, if forced":   {func(s states) { s.any.When(flag("x")).GoTo(s.flee); dies(s.fight, s).Force() }, "dead falling"},
		"but not a forced one":      {func(s states) { dies(s.any, s); s.any.When(flag("x")).GoTo(s.flee).Force() }, "flee"},
		"nor the target's own": {func(s states) {
			dies(s.any, s)
			s.dead.After(time.Second / 2).Do(func(c *context) { c.Agent["x"] = false }).GoTo(s.patrol)
		}, "dead falling patrol"},
		"nor one within the target": {func(s states) { dies(s.any, s); s.any.When(flag("x")).GoTo(s.lying) }, "dead falling dead lying"},
		"nor one out of its reach":  {func(s states) { dies(s.fight, s); s.fight.When(flag("x")).GoTo(s.gone) }, "dead falling gone"},
		"even if it is forced":      {func(s states) { dies(s.fight, s).Force(); s.any.When(flag("x")).GoTo(s.gone) }, "dead falling gone"},
		"unless a When would lead back": {func(s states) {
			s.any.When(flag("x")).GoTo(s.flee)
			s.any.When(flag("x")).GoTo(s.gone)
			dies(s.fight, s).Force()
		}, "dead falling"},
		"even one from there": {func(s states) {
			dies(s.fight, s).Force()
			s.any.After(time.Second / 2).GoTo(s.gone)
			s.gone.When(flag("x")).GoTo(s.fight)
		}, "dead falling"},
		"which one that is outranked would not": {func(s states) {
			s.any.When(flag("x")).GoTo(s.gone)
			s.any.When(flag("x")).GoTo(s.flee)
			dies(s.fight, s).Force()
		}, "dead falling gone"},
	} {
		for _, observed := range []bool{false, true} {
			var entered []string
			note := func(s *state, name string) *state {
				return s.OnEnter(func(*context) { entered = append(entered, name) })
			}
			leaf := func(name string) *state { return note(fsm.NewState[world](name, nil), name) }
			s := states{patrol: leaf("patrol"), flee: leaf("flee"), falling: leaf("falling"), lying: leaf("lying"), gone: leaf("gone")}
			s.dead = note(hfsm.Group("dead", s.falling, s.lying), "dead")
			s.fight = hfsm.Group("fight", s.patrol, s.flee, s.dead)
			m := fsm.New(s.fight, s.gone)
			s.any = m.Any()
			c.link(s)

			stepper := new(rig).start(t, m)
			if observed {
				stepper.Brain.Observe(inspect.NewRecorder(1))
			}
			entered, stepper.Agent["x"] = nil, true
			stepper.Steps(10)
			assert.Equal(t, c.want, strings.Join(entered, " "), name)
		}
	}
}

func TestNoWhenKeepsAMachineFromFinishing(t *testing.T) {
	r := new(rig)
	patrol, flee, dead := r.state("patrol", nil), r.state("flee", nil), hfsm.Final[world]("dead")
	m := fsm.New(patrol, flee, dead)
	m.Any().When(flag("x")).GoTo(flee)
	m.Any().When(flag("x")).GoTo(dead)
	s := r.start(t, m)
	s.Agent["x"] = true
	assert.Equal(t, "RS", s.Steps(2))
}

func TestAWhenThatNoLongerHoldsLetsALaterOneFire(t *testing.T) {
	r := new(rig)
	patrol, flee, dead := r.state("patrol", nil), r.state("flee", nil), r.state("dead", nil)
	m := fsm.New(patrol, flee, dead)
	m.Any().When(flag("dead")).GoTo(dead)
	m.Any().When(flag("hurt")).GoTo(flee)
	s := r.start(t, m)
	recorder := inspect.NewRecorder(10)
	s.Brain.Observe(recorder)

	s.Agent["dead"], s.Agent["hurt"] = true, true
	s.Steps(3)
	r.expect(t, "exit patrol", "enter dead")
	moment, err := recorder.Recording().At(4)
	require.NoError(t, err)
	assert.Contains(t, moment.String(), `"when dead" still holds, and keeps the machine where it is`)

	s.Agent["dead"] = false
	s.Steps(3)
	r.expect(t, "exit dead", "enter flee")
}

func TestEventsMatchByDottedPrefix(t *testing.T) {
	r := new(rig)
	a := r.state("a", nil)
	a.On("hit.*", "burn").Do(r.Hook("hurt"))
	a.On("*").Do(r.Hook("other"))
	s := r.start(t, fsm.New(a))
	for _, event := range []string{"hit", "hit.heavy", "burn.a.b", "hitch", "hi", "bump"} {
		s.Send(event)
	}
	r.expect(t, "hurt", "hurt", "hurt", "other", "other", "other")
}

func TestGuardsEffectsAndEntryHooksReadTheEvent(t *testing.T) {
	var seen []brain.Event
	note := func(c *context) { seen = append(seen, c.Event()) }
	a, b := fsm.NewState[world]("a", nil), fsm.NewState("b", brain.Do("look", note)).OnEnter(note)
	a.On("hit").If(brain.IfContext("hard", func(c *context) bool { return c.Event().Value.(int) > 5 })).Do(note).GoTo(b)
	s := braintest.New[world](t, world{}, fsm.New(a, b))

	require.NoError(t, s.Brain.SendValue(s.Agent, "hit", 3))
	require.NoError(t, s.Brain.SendValue(s.Agent, "hit", 9))
	s.Step()
	assert.Equal(t, []brain.Event{{Name: "hit", Value: 9}, {Name: "hit", Value: 9}, {}}, seen)
}

func TestAnEventFromAnExitHookIsHandledBeforeSendReturns(t *testing.T) {
	r := new(rig)
	a, b, c := r.state("a", nil).OnExit(send("next")), r.state("b", nil), r.state("c", nil)
	a.On("go").GoTo(b)
	b.On("next").GoTo(c)
	r.start(t, fsm.New(a, b, c)).Send("go")
	r.expect(t, "exit a", "enter b", "exit b", "enter c")
}

func TestASelfTransitionsEffectCanSend(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", nil), r.state("b", nil)
	a.On("poke").GoTo(a).Do(send("go"))
	a.On("go").GoTo(b)
	r.start(t, fsm.New(a, b)).Send("poke")
	r.expect(t, "exit a", "enter a", "exit a", "enter b")
}

func TestAStateDoesNotTakeTheLastOnesResult(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", bt.Send[world]("go")), r.state("b", r.Leaf("work", "R"))
	a.On("go").GoTo(b)
	b.OnSuccess().GoTo(a)
	r.start(t, fsm.New(a, b)).Steps(2)
	r.expect(t, "start work", "update work", "update work")
}

func TestEventsThatNeverSettleAreAFault(t *testing.T) {
	a, b := fsm.NewState[world]("a", nil), fsm.NewState[world]("b", nil)
	a.On("ping").GoTo(a).Do(send("ping"))
	a.On("go").GoTo(b)
	s := braintest.New[world](t, world{}, fsm.New(a, b))

	require.ErrorContains(t, s.Brain.Send(s.Agent, "ping"), "did not settle")
	s.Send("go")
	assert.True(t, s.Brain.Running("b"))
}

func TestAnInnerMachineHidesAnEventUnlessTheOuterIsForced(t *testing.T) {
	r := new(rig)
	x := r.state("x", nil)
	x.On("hit", "killed").Do(r.Hook("inner"))
	a, b := r.state("a", fsm.New(x)), r.state("b", nil)
	a.On("hit").GoTo(b)
	a.On("killed").Force().GoTo(b)
	s := r.start(t, fsm.New(a, b))

	s.Send("hit")
	r.expect(t, "inner")
	s.Send("killed")
	r.expect(t, "inner", "exit x", "exit a", "enter b")
}

func TestAnInnerMachineCanEndItsHostInMidFrame(t *testing.T) {
	r := new(rig)
	x, y := r.state("x", nil), r.state("y", r.Leaf("never", "R")).OnEnter(send("leave"))
	x.When(flag("x")).GoTo(y)
	a := r.state("a", bt.Parallel(fsm.New(x, y), r.Leaf("beside", "R")))
	b := r.state("b", r.Leaf("next", "R"))
	a.On("leave").GoTo(b)
	s := r.start(t, fsm.New(a, b))

	s.Agent["x"] = true
	s.Step()
	r.expect(t, "exit x", "enter y", "exit y", "abort beside", "exit a", "enter b", "start next", "update next")
}

func TestEventsRaisedByTheFirstStateAreDeliveredBeforeItsBehaviour(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", r.Leaf("never", "R")).OnEnter(send("go")), r.state("b", r.Leaf("work", "R"))
	a.On("go").GoTo(b)
	braintest.New[world](t, world{}, fsm.New(a, b)).Step()
	r.expect(t, "enter a", "exit a", "enter b", "start work", "update work")
}

func TestStopAfterAPanickingHookExitsWhatWasEntered(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", nil), r.state("b", nil).OnEnter(func(*context) { panic("boom") })
	a.On("go").GoTo(b)
	s := r.start(t, fsm.New(a, b))

	assert.PanicsWithValue(t, "boom", func() { s.Send("go") })
	s.Stop()
	s.Step()
	r.expect(t, "exit a", "enter b", "exit b", "enter a")
}

func TestChangingAMachineAfterCompilingChangesNothing(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", nil), r.state("b", nil)
	edge := a.On("go").GoTo(b)
	s := r.start(t, fsm.New(a, b))
	edge.Do(r.Hook("late"))
	b.OnEnter(r.Hook("late"))

	s.Send("go")
	r.expect(t, "exit a", "enter b")
}

func TestFramesAndTransitionsDoNotAllocate(t *testing.T) {
	busy := brain.Action("busy", func(*context) brain.Status { return brain.Running })
	a, b, c := fsm.NewState("a", busy), fsm.NewState("b", busy).OnEnter(send("on")), fsm.NewState("c", busy)
	a.On("go").GoTo(b)
	b.On("on").GoTo(c)
	c.After(200 * time.Millisecond).GoTo(a)
	c.On("hit").Interrupt(bt.Wait[world](0))
	s := braintest.New[world](t, world{}, fsm.New(a, b, c))
	assert.Zero(t, testing.AllocsPerRun(50, func() {
		s.Send("go")
		s.Send("hit")
		for range 4 {
			s.Step()
		}
	}))
	assert.True(t, s.Brain.Running("a"))
}

func TestTheZeroMachineIsAMistake(t *testing.T) {
	_, err := brain.Compile[world](new(fsm.Machine[world]))
	require.ErrorContains(t, err, "no states")
	assert.NotNil(t, new(fsm.Machine[world]).Any())
}
