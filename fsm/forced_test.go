package fsm_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

func TestAForcedTransitionOutranksTheRestWhateverItsTrigger(t *testing.T) {
	for name, trigger := range map[string]func(*state) *fsm.Transition[world]{
		"polled":    func(s *state) *fsm.Transition[world] { return s.When(flag("x")) },
		"on events": func(s *state) *fsm.Transition[world] { return s.On("hit") },
		"eventless": func(s *state) *fsm.Transition[world] { return hfsm.Eventless(s).If(flag("x")) },
	} {
		t.Run(name, func(t *testing.T) {
			r := new(rig)
			legs, body, away, dead := r.state("legs", nil), r.state("body", nil), r.state("away", nil), r.state("dead", nil)
			trigger(legs).GoTo(away)
			trigger(body).GoTo(away)
			trigger(body).If(flag("x")).Force().GoTo(dead)
			s := r.start(t, fsm.New(hfsm.Parallel("alive", legs, body), away, dead))
			s.Agent["x"] = true
			s.Send("hit")
			s.Step()
			r.expect(t, "exit body", "exit legs", "enter dead")
		})
	}
}

func TestAForcedTransitionOnEveryFrameLeavesTheOthersTheirTurn(t *testing.T) {
	for _, forced := range []bool{false, true} {
		r := new(rig)
		hunt, rest := r.state("hunt", flag("path")), r.state("rest", nil)
		hunt.OnFailure().Force().GoTo(hunt)
		if tired := hunt.When(flag("tired")).GoTo(rest); forced {
			tired.Force()
		}
		s := r.start(t, fsm.New(hunt, rest))
		s.Steps(2)
		r.Take()
		s.Agent["tired"] = true
		s.Step()
		r.expect(t, "exit hunt", "enter hunt", "exit hunt", "enter rest")
	}
}

func TestEachStateInAChainOfForcedTransitionsHasItsFrame(t *testing.T) {
	r := new(rig)
	a, b, c, d, e := r.state("a", nil), r.state("b", nil), r.state("c", nil), r.state("d", r.Leaf("roar", "R")), r.state("e", nil)
	a.When(flag("x")).Force().GoTo(b)
	b.When(flag("x")).Force().GoTo(c)
	c.When(flag("x")).Force().GoTo(d)
	d.When(flag("x")).GoTo(e)
	s := r.start(t, fsm.New(a, b, c, d, e))
	s.Agent["x"] = true
	s.Steps(2)
	r.Take()
	s.Step()
	r.expect(t, "exit c", "enter d", "start roar", "update roar")
}

func TestAFlashLosesNoEventThatIsAlsoItsCause(t *testing.T) {
	r := new(rig)
	up, down := r.state("up", nil), r.state("down", nil)
	up.On("hit.heavy").GoTo(down)
	fight := hfsm.Group("fight", up, down)
	fight.On("hit").Interrupt(brain.Do("flash", r.Hook("flash")))
	s := r.start(t, fsm.New(fight))
	s.Send("hit.light")
	s.Send("hit.heavy")
	r.expect(t, "flash", "exit up", "enter down")
}

func TestASecondHitDuringAFlashCutsNoWindow(t *testing.T) {
	r := new(rig)
	attack, flee := r.state("attack", brain.Commit(r.Leaf("swing", "R"))), r.state("flee", nil)
	attack.On("hit").Interrupt(brain.Do("flash", func(*context) {}))
	fight := hfsm.Group("fight", attack)
	fight.On("hit").GoTo(flee)
	s := r.start(t, fsm.New(fight, flee))
	s.Send("hit")
	s.Send("hit")
	s.Step()
	calls := r.Take()
	assert.Contains(t, calls, "update swing")
	assert.NotContains(t, calls, "enter flee")
}

func TestAnObserverChangesNoChecksumOfAStateThatADelayInterrupts(t *testing.T) {
	away, home := fsm.NewState[world]("away", nil), fsm.NewState[world]("home", nil)
	home.After(time.Second).Interrupt(bt.Wait[world](time.Second))
	home.On("leave").GoTo(away)
	away.When(flag("x")).GoTo(home)
	def, err := brain.Compile[world](fsm.New(home, away))
	require.NoError(t, err)
	play := func(observers ...brain.Observer) (sums []uint64) {
		for leaveAt := range 6 {
			mind, w := def.New(1), world{"x": true}
			mind.Observe(observers...)
			for frame := range 8 {
				_, err := mind.Update(w, time.Second)
				require.NoError(t, err)
				sum, err := mind.Checksum()
				require.NoError(t, err)
				if sums = append(sums, sum); frame == leaveAt {
					require.NoError(t, mind.Send(w, "leave"))
				}
			}
		}
		return sums
	}
	assert.Equal(t, play(), play(bystander{}))
}

type bystander struct{}

func (bystander) Observe(brain.Record) {}

func TestForcedInterruptionsDoNotTakeEachOthersPlaceForEver(t *testing.T) {
	r := new(rig)
	a := r.state("a", nil)
	a.When(flag("x")).Force().Interrupt(r.Leaf("freeze", "R"))
	a.When(flag("y")).Force().Interrupt(r.Leaf("reel", "R"))
	s := r.start(t, fsm.New(a))
	s.Agent["x"], s.Agent["y"] = true, true
	s.Steps(2)
	s.Agent["x"] = false
	s.Step()
	r.expect(t, "start freeze", "update freeze", "update freeze", "abort freeze", "start reel", "update reel")
}

func TestAGroupThatAForcedWhenHasFinishedCanBeLeft(t *testing.T) {
	r := new(rig)
	slain, loot := hfsm.Final[world]("slain"), r.state("loot", nil)
	fight := hfsm.Group("fight", r.state("a", nil), slain)
	fight.When(flag("dead")).Force().GoTo(slain)
	fight.OnFinish().GoTo(loot)
	s := r.start(t, fsm.New(fight, loot))
	s.Agent["dead"] = true
	s.Steps(2)
	r.expect(t, "exit a", "enter loot")
}

func TestASuspendedBrainStartsAMachineOnlyToPollItsForcedTransitions(t *testing.T) {
	for _, polled := range []bool{false, true} {
		r := new(rig)
		a, dead := r.state("a", r.Leaf("walk", "R")), r.state("dead", nil)
		if a.On("killed").Force().GoTo(dead); polled {
			a.When(flag("dead")).Force().GoTo(dead)
		}
		s := braintest.New(t, world{"dead": true}, fsm.New(a, dead))
		require.NoError(t, s.Brain.Suspend(s.Agent))
		if s.Step(); polled {
			r.expect(t, "enter a", "exit a", "enter dead")
		} else {
			r.expect(t)
		}
	}
}

func TestAStateEnteredDuringAnInstantReactionCountsNoneOfThatFrame(t *testing.T) {
	r := new(rig)
	one, two, three := r.state("one", nil), r.state("two", nil), r.state("three", nil)
	one.When(flag("x")).Force().GoTo(two)
	two.After(200 * time.Millisecond).GoTo(three)
	fight := hfsm.Group("fight", one, two, three)
	fight.On("hit").Interrupt(brain.Do("flash", func(*context) {}))
	s := r.start(t, fsm.New(fight))
	s.Agent["x"] = true
	for _, want := range [][]string{{"exit one", "enter two"}, nil, {"exit two", "enter three"}} {
		s.Send("hit")
		s.Step()
		r.expect(t, want...)
	}
}

func TestAGuardedDelayKeepsItsShotsApart(t *testing.T) {
	var shots []time.Duration
	watch := fsm.NewState[world]("watch", nil)
	watch.After(time.Second).If(flag("seen")).Do(func(c *context) { shots = append(shots, c.Now()/(time.Second/10)) })
	s := new(rig).start(t, fsm.New(watch))
	s.Steps(18)
	s.Agent["seen"] = true
	s.Steps(21)
	assert.Equal(t, []time.Duration{20, 30, 40}, shots)
}

func TestTheLimitsOfOneCallDoNotMultiply(t *testing.T) {
	for name, c := range map[string]struct {
		row  int // the eventless transitions that each event sets off
		want string
	}{"at the first limit": {2000, "after 1000 in a row"}, "just under both": {900, "in one call"}} {
		left, taken := 0, 0
		a := fsm.NewState[world]("a", nil).OnEnter(func(*context) { taken++ })
		a.On("again").Do(func(ctx *context) {
			if left = c.row; taken < 5_000_000 {
				ctx.Send("again")
			}
		})
		hfsm.Eventless(a).If(brain.If("more", func(world) bool { return left > 0 })).Do(func(*context) { left-- }).GoTo(a)
		s := new(rig).start(t, fsm.New(a))
		assert.ErrorContains(t, s.Brain.Send(s.Agent, "again"), c.want, name)
		assert.Less(t, taken, 31_000, name)

		left, taken = 3, 0
		s.Step()
		assert.Equal(t, 3, taken, "the next call has limits of its own")
	}
}

func TestManyMachinesShareOneLimitOnEvents(t *testing.T) {
	var machines []brain.Behaviour[world]
	delivered := 0
	for range 20 {
		a := fsm.NewState[world]("a", nil)
		a.When(flag("x")).Do(send("echo"))
		machines = append(machines, fsm.New(a))
	}
	top := fsm.NewState[world]("top", bt.Parallel(machines...))
	top.On("echo").Do(func(c *context) { delivered++; c.Send("echo") })
	s := new(rig).start(t, fsm.New(top))
	s.Agent["x"] = true
	_, err := s.Brain.Update(s.Agent, 0)
	assert.ErrorContains(t, err, "in one call")
	assert.Less(t, delivered, 31_000)
}
