package fsm_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
)

func TestAHeldConditionIsTestedAfresh(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", bt.Sequence(brain.Commit(r.Leaf("swing", "RRS")), r.Leaf("rest", "R"))), r.state("b", nil)
	a.When(flag("x")).GoTo(b)
	s := r.start(t, fsm.New(a, b))

	s.Agent["x"] = true
	s.Steps(2)
	r.expect(t, "update swing", "update swing", "end swing")
	s.Agent["x"] = false
	s.Step()
	r.expect(t, "start rest", "update rest")
}

func TestAStringOfWindowsCannotStarveATransition(t *testing.T) {
	for _, byEvent := range []bool{false, true} {
		r := new(rig)
		a, b := r.state("a", bt.Forever(brain.Commit(r.Leaf("swing", "RSR")))), r.state("b", nil)
		a.When(flag("x")).GoTo(b)
		a.On("go").GoTo(b)
		s := r.start(t, fsm.New(a, b))

		if s.Agent["x"] = !byEvent; byEvent {
			s.Send("go")
		}
		s.Steps(2)
		r.expect(t, "update swing", "end swing", "exit a", "enter b")
	}
}

func TestAHeldTransitionBlocksLaterOnesUnlessTheyAreForced(t *testing.T) {
	r := new(rig)
	a, b, dead := r.state("a", brain.Commit(r.Leaf("swing", "R"))), r.state("b", nil), r.state("dead", nil)
	a.When(flag("x")).GoTo(b)
	a.When(flag("y")).Interrupt(brain.Do("blocked", r.Hook("blocked")))
	a.When(flag("dead")).Force().GoTo(dead)
	s := r.start(t, fsm.New(a, b, dead))

	s.Agent["x"], s.Agent["y"] = true, true
	s.Step()
	r.expect(t, "update swing")
	s.Agent["dead"] = true
	s.Step()
	r.expect(t, "abort swing", "exit a", "enter dead")
}

func TestHeldEventsAreOfferedAgainInOrder(t *testing.T) {
	r := new(rig)
	a, b, c, d := r.state("a", brain.Commit(r.Leaf("swing", "RS"))), r.state("b", nil), r.state("c", nil), r.state("d", nil)
	a.On("one").GoTo(b)
	a.On("two").GoTo(c)
	a.On("note").Do(r.Hook("noted"))
	b.On("two").GoTo(d)
	s := r.start(t, fsm.New(a, b, c, d))

	s.Send("one")
	s.Send("two")
	s.Send("note")
	r.expect(t, "noted")
	s.Step()
	r.expect(t, "update swing", "end swing", "exit a", "enter b", "exit b", "enter d")
}

func TestAHeldEventThatItsMachineNoLongerWantsGoesOutward(t *testing.T) {
	r := new(rig)
	x, y := r.state("x", brain.Commit(r.Leaf("swing", "RS"))), r.state("y", nil)
	x.On("go").If(flag("wanted")).GoTo(y)
	a := r.state("a", fsm.New(x, y))
	a.On("go").Do(r.Hook("outer"))
	s := r.start(t, fsm.New(a))

	s.Agent["wanted"] = true
	s.Send("go")
	s.Agent["wanted"] = false
	s.Step()
	r.expect(t, "update swing", "end swing", "outer")
}

func TestTooManyHeldEventsAreAFault(t *testing.T) {
	r := new(rig)
	a := r.state("a", brain.Commit(r.Leaf("swing", "R")))
	a.On("go").GoTo(a)
	s := r.start(t, fsm.New(a))
	for range 1024 {
		s.Send("go")
	}
	assert.ErrorContains(t, s.Brain.Send(s.Agent, "go"), `a: cannot hold "go"`)
}

func TestAnInterruptionResumesWhereItWas(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", brain.Commit(r.Leaf("swing", "R"))), r.state("b", nil)
	a.On("hit").Interrupt(r.Leaf("reel", "RRS"))
	a.On("go").GoTo(b)
	a.After(200 * time.Millisecond).Do(r.Hook("tick"))
	s := r.start(t, fsm.New(a, b))

	s.Send("hit")
	r.expect(t, "suspend swing")
	s.Send("go")
	s.Send("hit")
	s.Steps(3)
	r.expect(t, "start reel", "update reel", "update reel", "update reel", "end reel", "resume swing")
	s.Steps(2)
	r.expect(t, "update swing", "tick", "update swing")
}

func TestAnInterruptionCanRestart(t *testing.T) {
	r := new(rig)
	first, second := r.state("first", nil), r.state("second", bt.Sequence(brain.Commit(r.Leaf("swing", "RS")), r.Leaf("rest", "R")))
	first.After(0).GoTo(second)
	fight := hfsm.Group("fight", first, second).Runs(r.Leaf("glare", "R"))
	fight.On("hit").Interrupt(r.Leaf("fall", "S")).Restart()
	s := r.start(t, fsm.New(fight))

	s.Send("hit")
	r.expect(t)
	s.Steps(2)
	r.expect(t, "update glare", "update swing", "end swing", "abort glare",
		"start fall", "update fall", "end fall",
		"start glare", "update glare", "start swing", "update swing", "end swing", "start rest", "update rest")
}

func TestForcedTransitionsFireDuringAnInterruption(t *testing.T) {
	r := new(rig)
	p1, p2, dead := r.state("p1", r.Leaf("one", "R")), r.state("p2", r.Leaf("two", "R")), r.state("dead", nil)
	p1.When(flag("x")).Force().GoTo(p2)
	p2.After(100 * time.Millisecond).Do(r.Hook("tick"))
	fight := hfsm.Group("fight", p1, p2)
	fight.On("hit").Force().Interrupt(r.Leaf("reel", "RRRSR"))
	fight.On("killed").Force().GoTo(dead)
	s := r.start(t, fsm.New(fight, dead))

	s.Send("hit")
	s.Agent["x"] = true
	s.Steps(2)
	r.expect(t, "suspend one", "abort one", "exit p1", "enter p2", "start reel", "update reel", "update reel")
	s.Send("hit")
	s.Steps(3)
	r.expect(t, "abort reel", "start reel", "update reel", "update reel", "end reel", "tick", "start two", "update two")
	s.Send("hit")
	s.Step()
	s.Send("killed")
	r.expect(t, "suspend two", "start reel", "update reel", "abort two", "exit p2", "abort reel", "enter dead")
}

func TestInterruptionsNest(t *testing.T) {
	r := new(rig)
	a := r.state("a", r.Leaf("walk", "R"))
	a.When(flag("hit")).Interrupt(r.Leaf("reel", "RS"))
	m := fsm.New(a)
	m.Any().On("scene").Interrupt(r.Leaf("speak", "S"))
	s := r.start(t, m)

	s.Agent["hit"] = true
	s.Step()
	s.Agent["hit"] = false
	s.Send("scene")
	s.Steps(2)
	r.expect(t, "suspend walk", "start reel", "update reel", "suspend reel",
		"start speak", "update speak", "end speak", "resume reel", "update reel", "end reel", "resume walk", "update walk")
}

func TestAForcedTransitionInsideItsStateEndsAnInterruption(t *testing.T) {
	r := new(rig)
	a, dead := r.state("a", r.Leaf("walk", "R")), r.state("dead", r.Leaf("lie", "R"))
	m := fsm.New(a, dead)
	m.Any().On("hit").Interrupt(r.Leaf("reel", "R"))
	m.Any().On("killed").Force().GoTo(dead)
	s := r.start(t, m)

	s.Send("hit")
	s.Step()
	s.Send("killed")
	s.Step()
	r.expect(t, "suspend walk", "start reel", "update reel", "abort reel", "abort walk", "exit a", "enter dead", "start lie", "update lie")
}

func TestFinishingEndsAnInterruptionOfTheWholeMachine(t *testing.T) {
	r := new(rig)
	a, dead := r.state("a", r.Leaf("walk", "R")), hfsm.Final[world]("dead").OnEnter(r.Hook("enter dead"))
	m := fsm.New(a, dead)
	m.Any().On("hit").Interrupt(r.Leaf("reel", "R"))
	a.On("killed").Force().GoTo(dead)
	s := r.start(t, m)

	s.Send("hit")
	s.Step()
	s.Send("killed")
	assert.Equal(t, "SS", s.Steps(2))
	r.expect(t, "suspend walk", "start reel", "update reel", "abort reel", "abort walk", "exit a", "enter dead")
}

func TestAForcedConditionLetsItsOwnInterruptionFinish(t *testing.T) {
	r := new(rig)
	a := r.state("a", brain.Commit(r.Leaf("swing", "R")))
	recovers := brain.Do("recover", func(c *context) { c.Agent["off balance"] = false })
	a.When(flag("off balance")).Force().Interrupt(bt.Sequence(r.Leaf("reel", "RS"), recovers)).Restart()
	s := r.start(t, fsm.New(a))

	s.Agent["off balance"] = true
	s.Steps(3)
	r.expect(t, "abort swing", "start reel", "update reel", "update reel", "end reel", "start swing", "update swing")
}

func TestAnInterruptionLastsWhileItsConditionHolds(t *testing.T) {
	r := new(rig)
	a := r.state("a", r.Leaf("swing", "R"))
	a.When(flag("webbed")).Do(r.Hook("caught")).Interrupt(brain.Do("struggle", r.Hook("struggle")))
	s := r.start(t, fsm.New(a))

	s.Agent["webbed"] = true
	s.Steps(3)
	r.expect(t, "suspend swing", "caught", "struggle", "caught", "struggle", "caught", "struggle")
	s.Agent["webbed"] = false
	s.Step()
	r.expect(t, "resume swing", "update swing")
}

func TestAnEffectCanClearTheConditionOfEachInterruption(t *testing.T) {
	r := new(rig)
	a := r.state("a", r.Leaf("walk", "R"))
	a.When(flag("hit")).Do(func(c *context) { c.Agent["hit"] = false }).Interrupt(r.Leaf("reel", "RSS"))
	s := r.start(t, fsm.New(a))
	for range 2 {
		s.Agent["hit"] = true
		s.Step()
	}
	s.Step()
	r.expect(t, "suspend walk", "start reel", "update reel", "update reel", "end reel",
		"start reel", "update reel", "end reel", "resume walk", "update walk")
}

func TestAHeldEventOutlastsAnInterruptionOfItsState(t *testing.T) {
	r := new(rig)
	a, parried := r.state("a", brain.Commit(r.Leaf("swing", "RRS"))), r.state("parried", nil)
	a.On("parry").GoTo(parried)
	a.On("stun").Interrupt(bt.Wait[world](time.Second / 10))
	s := r.start(t, fsm.New(a, parried))

	s.Send("parry")
	s.Send("stun")
	s.Steps(4)
	r.expect(t, "suspend swing", "resume swing", "update swing", "update swing", "end swing", "exit a", "enter parried")
}

func TestAnEffectAloneDoesNotUseUpTheFrame(t *testing.T) {
	for _, observed := range []bool{false, true} {
		r := new(rig)
		a, b, c := r.state("a", nil), r.state("b", nil), r.state("c", nil)
		m := fsm.New(a, b, c)
		m.Any().When(flag("burning")).Do(r.Hook("burn"))
		a.When(flag("dead")).GoTo(b)
		b.When(flag("dead")).GoTo(a)
		b.When(flag("burning")).Do(send("explode"))
		b.On("explode").GoTo(c)
		s := r.start(t, m)
		if observed {
			s.Brain.Observe(inspect.NewRecorder(1))
		}

		s.Agent["burning"] = true
		s.Step()
		r.expect(t, "burn")
		s.Agent["dead"] = true
		s.Step()
		r.expect(t, "burn", "exit a", "enter b")
		s.Step()
		r.expect(t, "burn", "exit b", "enter c")
	}
}

func TestARepeatingEffectDoesNotDrift(t *testing.T) {
	r := new(rig)
	a := r.state("a", nil)
	a.After(time.Second / 10).Do(r.Hook("tick"))
	s := r.start(t, fsm.New(a))
	s.Delta = time.Second / 60
	s.Steps(601)
	assert.Len(t, r.Take(), 100)

	s.Delta = time.Second
	s.Step()
	s.Delta = 0
	s.Steps(3)
	r.expect(t, "tick")
}

func TestAFinishedGroupMustBeLeftOrMovedOn(t *testing.T) {
	for _, finish := range []func(*fsm.Transition[world]){
		func(tr *fsm.Transition[world]) { tr.Do(send("cheer")) },
		func(tr *fsm.Transition[world]) { tr.Interrupt(bt.Wait[world](time.Second)) },
	} {
		group := hfsm.Group("group", hfsm.Final[world]("done"))
		finish(group.OnSuccess())
		_, err := brain.Compile(fsm.New(group))
		assert.ErrorContains(t, err, "does not leave the state, so it would fire every frame")
	}
}

func TestACutSceneTakesTheAgentOverAndHandsItBack(t *testing.T) {
	r := new(rig)
	a, b, dead := r.state("a", r.Leaf("walk", "R")), r.state("b", nil), r.state("dead", r.Leaf("lie", "R"))
	a.After(200 * time.Millisecond).GoTo(b)
	a.On("hit").Interrupt(r.Leaf("reel", "S"))
	b.On("go").GoTo(a)
	b.When(flag("dead")).Force().GoTo(dead)
	s := r.start(t, fsm.New(a, b, dead))

	// The pause ends while the stun still holds the state's timer.
	s.Send("hit")
	require.NoError(t, s.Brain.Suspend(s.Agent))
	s.Steps(5)
	require.NoError(t, s.Brain.Resume(s.Agent))
	s.Steps(3)
	r.expect(t, "suspend walk", "start reel", "update reel", "end reel", "resume walk", "update walk", "abort walk", "exit a", "enter b")

	require.NoError(t, s.Brain.Suspend(s.Agent))
	s.Send("go")
	s.Agent["dead"] = true
	s.Steps(2)
	r.expect(t, "exit b", "enter dead")
	require.NoError(t, s.Brain.Resume(s.Agent))
	s.Step()
	r.expect(t, "start lie", "update lie")
}

func TestAnInternalTransitionStaysInItsGroup(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", nil), r.state("b", nil)
	g := hfsm.Group("g", a, b).OnEnter(r.Hook("enter g")).OnExit(r.Hook("exit g"))
	g.On("inside").Internal().GoTo(b)
	g.On("outside").GoTo(a)
	s := r.start(t, fsm.New(g))

	s.Send("inside")
	r.expect(t, "exit a", "enter b")
	s.Send("outside")
	r.expect(t, "exit b", "exit g", "enter g", "enter a")
}

func TestAnUnpausedAmountCountsThroughAStun(t *testing.T) {
	r := new(rig)
	a, b := r.state("a", nil), r.state("b", nil)
	a.On("stun").Interrupt(r.Leaf("reel", "R"))
	a.AfterFrom(brain.Between[world](time.Minute, time.Minute)).Unpaused().Force().GoTo(b)
	s := r.start(t, fsm.New(a, b))
	s.Send("stun")
	for _, want := range []bool{false, true} {
		_, err := s.Brain.Update(s.Agent, 30*time.Second)
		require.NoError(t, err)
		assert.Equal(t, want, s.Brain.Running("b"))
	}
}
