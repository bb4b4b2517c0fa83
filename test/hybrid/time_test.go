package hybrid

import (
	"fmt"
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
	"github.com/wits/wits/utility"
)

const (
	sec = time.Second
	ms  = time.Millisecond
)

var (
	windUp = brain.Measure("wind-up", func(a *actor) time.Duration { return a.windUp })
	blows  = brain.Measure("blows", func(a *actor) int { return a.blows })
	stun   = bt.Wait[*actor](2 * sec)
)

func lone(s *fsm.State[*actor]) acting { return fsm.New(s) }

func TestADurationIsReadOnceAsEachRunStarts(t *testing.T) {
	again, beat := fsm.NewState[*actor]("again", nil), fsm.NewState[*actor]("beat", nil)
	again.AfterFrom(windUp).GoTo(again).Do(noting("x"))
	beat.AfterFrom(windUp).Do(noting("x"))
	for name, root := range map[string]acting{
		"wait":    bt.Forever(bt.Sequence(bt.WaitFrom(windUp), does("x"))),
		"delay":   bt.Forever(bt.DelayFrom(windUp, does("x"))),
		"timeout": bt.Forever(bt.Selector(bt.TimeoutFrom(windUp, idles), does("x"))),
		"after":   lone(again), "after with an effect": lone(beat),
	} {
		t.Run(name, func(t *testing.T) {
			atEachRate(t, root, func(_ *testing.T, s *scene) {
				s.windUp = 2 * sec
				s.until(sec / 2)
				s.windUp = sec
				s.until(3500 * ms)
				s.did(deed{"x", 2 * sec}, deed{"x", 3 * sec})
			})
		})
	}
}

func TestACooldownIsReadAsItsChildStarts(t *testing.T) {
	move := bt.Sequence(does("x"), bt.Wait[*actor](sec))
	for _, root := range []acting{bt.CooldownFrom(windUp, move), bt.CooldownOnEndFrom(windUp, move), bt.CooldownOnFailureFrom(windUp, bt.Fail(move))} {
		atEachRate(t, root, func(_ *testing.T, s *scene) {
			s.windUp = 2 * sec
			s.until(sec / 2)
			s.windUp = time.Hour
			s.until(10 * sec)
			s.did(deed{"x", 0}, deed{"x", 3 * sec})
		})
	}
}

func TestACountIsReadOnceAsEachRunStarts(t *testing.T) {
	for _, root := range []acting{bt.RepeatFrom(blows, does("x")), bt.Invert(bt.RetryFrom(blows, bt.Fail(does("x"))))} {
		s := braintest.New(t, &actor{blows: 3}, root)
		assert.Equal(t, "R", s.Steps(1))
		s.Agent.blows = 2
		assert.Equal(t, "RSRS", s.Steps(4))
		s.Agent.blows = -1
		assert.Equal(t, "SS", s.Steps(2))
		assert.Len(t, s.Agent.deeds, 5)
	}
}

func TestAmountsComeFromVariablesAndRanges(t *testing.T) {
	key := brain.NewKey[int]("n")
	assert.Equal(t, "RS", braintest.New(t, new(actor), bt.RepeatFrom(brain.ValueOf[*actor](key), does("x")), key.Is(2)).Steps(2))

	s, seen := braintest.New(t, new(actor), bt.RepeatFrom(brain.Between[*actor](2, 4), does("x"))), map[int]bool{}
	for range 200 {
		if s.Step() == brain.Success {
			seen[len(s.Agent.deeds)], s.Agent.deeds = true, nil
		}
	}
	assert.Equal(t, map[int]bool{2: true, 3: true, 4: true}, seen)
}

func TestMistakesAboutTime(t *testing.T) {
	polled := fsm.NewState[*actor]("a", nil)
	polled.When(sees).Unpaused().GoTo(polled)
	twins := hfsm.New(hfsm.Parallel("p", hfsm.Group("l", fsm.NewState[*actor]("a", nil)), hfsm.Group("r", fsm.NewState[*actor]("a", nil))))
	twins.Any().When(brain.TimeIn[*actor]("a").AtLeast(sec)).Do(noting("x"))
	for want, root := range map[string]acting{
		"the amount is missing":       bt.WaitFrom(brain.Amount[*actor, time.Duration]{}),
		"has no function":             bt.WaitFrom(brain.Measure[*actor, time.Duration]("x", nil)),
		"an amount has no name":       bt.RepeatFrom(brain.Measure("", func(*actor) int { return 1 }), idles),
		"the lesser first":            bt.WaitFrom(brain.Between[*actor](2*sec, sec)),
		`did you mean "fight"?`:       brain.Named("fight", bt.Sequence(bt.WaitFrom(brain.TimeIn[*actor]("fihgt")))),
		"2 nodes that are as near":    twins,
		"is negative":                 brain.HeldFor(-sec, sees),
		"a timer of its own":          bt.Unpaused(bt.Sequence(stun)),
		"is unpaused, and has no del": lone(polled),
		"the clean-up is nil":         bt.Finally(idles, nil),
		"no event to keep":            bt.KeepEvents(idles),
	} {
		_, err := brain.Compile(root)
		assert.ErrorContains(t, err, want)
	}
}

func TestARhythmKeepsTime(t *testing.T) {
	for _, child := range []acting{does("x"), bt.Sequence(does("x"), bt.Wait[*actor](30*ms))} {
		atEachRate(t, bt.RepeatEvery(100*ms, child), func(t *testing.T, s *scene) {
			s.until(12345 * ms)
			s.until(time.Minute - 1)
			assert.Len(t, s.deeds, 600)
		})
	}
}

func TestARhythmLeavesOutTheBeatsOfAHitchAndKeepsItsPhase(t *testing.T) {
	atEachRate(t, bt.RepeatEvery(sec, does("x")), func(_ *testing.T, s *scene) {
		s.until(0)
		s.frame(3500 * ms)
		s.until(5500 * ms)
		s.did(deed{"x", 0}, deed{"x", 3500 * ms}, deed{"x", 4 * sec}, deed{"x", 5 * sec})
	})
	atEachRate(t, bt.RepeatEveryFrom(windUp, does("x")), func(_ *testing.T, s *scene) {
		s.windUp = 2 * sec
		s.until(sec / 2)
		s.windUp = sec
		s.until(3500 * ms)
		s.did(deed{"x", 0}, deed{"x", 2 * sec}, deed{"x", 3 * sec})
	})
}

func TestAnUnpausedDelayGoesOnThroughAStun(t *testing.T) {
	machine := func(outer bool, tune func(*fsm.Transition[*actor]) *fsm.Transition[*actor]) acting {
		calm, enraged := fsm.NewState("calm", idles), fsm.NewState[*actor]("enraged", nil).OnEnter(noting("x"))
		tune(calm.After(4 * sec)).GoTo(enraged)
		m := fsm.New(calm, enraged)
		if outer {
			calm = m.Any()
		}
		calm.On("stunned").Interrupt(stun)
		return m
	}
	forced := func(t *fsm.Transition[*actor]) *fsm.Transition[*actor] { return t.Unpaused().Force() }
	for name, c := range map[string]struct {
		root           acting
		stunned, fires time.Duration
	}{
		"own stun":          {machine(false, (*fsm.Transition[*actor]).Unpaused), sec, 4 * sec},
		"outer stun":        {machine(true, (*fsm.Transition[*actor]).Unpaused), sec, 4 * sec},
		"waits for the end": {machine(false, (*fsm.Transition[*actor]).Unpaused), 3 * sec, 5 * sec},
		"forced":            {machine(true, forced), 3 * sec, 4 * sec},
		"paused":            {machine(true, (*fsm.Transition[*actor]).Force), sec, 6 * sec},
		"tree":              {bt.Interrupt(bt.Unpaused(bt.Delay(4*sec, bt.Sequence(does("x"), idles))), stun).On("stunned"), sec, 4 * sec},
	} {
		t.Run(name, func(t *testing.T) {
			atEachRate(t, c.root, func(_ *testing.T, s *scene) {
				s.until(c.stunned)
				s.send("stunned")
				s.until(c.stunned + sec/2)
				s.until(7 * sec)
				s.did(deed{"x", c.fires})
			})
		})
	}
}

func TestAConditionMustHoldOnEveryFrameEvenWhenNothingAsks(t *testing.T) {
	held := brain.HeldFor(2*sec, sees)
	atEachRate(t, bt.Sequence(bt.Wait[*actor](4*sec), bt.WaitUntil(held), does("x"), idles), func(_ *testing.T, s *scene) {
		s.sees = true
		s.until(3 * sec)
		s.sees = false
		s.frame(s.dt)
		s.sees = true
		s.until(4500 * ms)
		s.until(9 * sec)
		s.did(deed{"x", 5 * sec})
	})
}

func TestAReloadGivesEachHeldConditionItsOwnTime(t *testing.T) {
	below := func(n int, d time.Duration) brain.Condition[*actor] {
		return brain.HeldFor(d, brain.If(fmt.Sprint("blows < ", n), func(a *actor) bool { return a.blows < n }))
	}
	machine := func(conds ...brain.Condition[*actor]) *brain.Definition[*actor] {
		s := fsm.NewState[*actor]("s", nil)
		over := fsm.NewState[*actor]("over", nil)
		for _, cond := range conds {
			s.When(cond).GoTo(over).Do(noting(cond.String()))
		}
		def, err := brain.Compile(fsm.New(s, over))
		require.NoError(t, err)
		return def
	}
	for _, before := range []*brain.Definition[*actor]{machine(below(5, 9*sec)), machine(below(5, 9*sec), below(2, 2*sec))} {
		s := &scene{actor: &actor{blows: 4}, t: t, mind: before.New(1), dt: 100 * ms}
		s.until(3 * sec)
		_, err := s.mind.Reload(s.actor, machine(below(2, 2*sec), below(5, 9*sec)))
		require.NoError(t, err)
		s.blows = 1
		s.until(6 * sec)
		s.did(deed{"blows < 2 for 2s", 5 * sec})
	}
}

func TestATimeInThatAReloadAddsCountsFromTheReload(t *testing.T) {
	for name, host := range map[string]struct {
		around   func(acting) acting
		restarts bool
	}{
		"state":    {func(b acting) acting { return fsm.New(fsm.NewState("run", b)) }, false},
		"sequence": {func(b acting) acting { return brain.Named("run", bt.Sequence(b)) }, false},
		"timeout":  {func(b acting) acting { return brain.Named("run", bt.Timeout(time.Hour, b)) }, true},
		"option":   {func(b acting) acting { return utility.Reasoner(utility.NewOption("run", b)) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			until := func(cond brain.Condition[*actor]) *brain.Definition[*actor] {
				def, err := brain.Compile(host.around(bt.Sequence(does("start"), bt.WaitUntil(cond), does("x"), idles)))
				require.NoError(t, err)
				return def
			}
			s := &scene{actor: new(actor), t: t, mind: until(sees).New(1), dt: 100 * ms}
			s.until(3 * sec)
			_, err := s.mind.Reload(s.actor, until(brain.TimeIn[*actor]("run").AtLeast(2*sec)))
			require.NoError(t, err)
			s.until(6 * sec)
			if host.restarts {
				assert.Equal(t, []deed{{"start", 0}, {"start", 3100 * ms}, {"x", 5100 * ms}}, s.deeds)
			} else {
				assert.Equal(t, []deed{{"start", 0}, {"x", 5 * sec}}, s.deeds)
			}
		})
	}
}

func TestARunKeepsWhatItHasReadWhenItsAmountIsRetuned(t *testing.T) {
	for _, tree := range []bool{true, false} {
		within := func(d time.Duration) *brain.Definition[*actor] {
			s, amount := fsm.NewState[*actor]("s", nil), brain.Between[*actor](d, d)
			s.AfterFrom(amount).Do(noting("x"))
			def, err := brain.Compile(map[bool]acting{true: bt.Forever(bt.DelayFrom(amount, does("x"))), false: lone(s)}[tree])
			require.NoError(t, err)
			return def
		}
		s := &scene{actor: new(actor), t: t, mind: within(3 * sec).New(1), dt: 100 * ms}
		s.until(sec)
		save, err := s.mind.Save()
		require.NoError(t, err)
		s.mind = within(sec).New(1)
		require.NoError(t, s.mind.Load(save))
		s.until(4500 * ms)
		s.did(deed{"x", 3 * sec}, deed{"x", 4 * sec})
	}
}

func TestWhyGivesTheTimes(t *testing.T) {
	s := braintest.New(t, &actor{sees: true, windUp: time.Minute}, acting(bt.Parallel(bt.WaitFrom(windUp), bt.WaitUntil(brain.HeldFor(2*sec, sees)))))
	recorder := inspect.NewRecorder(10)
	s.Brain.Observe(recorder)
	s.Steps(6)
	moment, err := recorder.Recording().At(6)
	require.NoError(t, err)
	assert.Contains(t, moment.Why(1).String(), "wind-up: 1m0s")
	assert.Contains(t, moment.Why(3).String(), "it has held for 500ms")
}

func TestInAStateAConditionHoldsOnlyFromItsEntry(t *testing.T) {
	tests := 0
	counted := brain.If("always", func(*actor) bool { tests++; return true })
	off, on := fsm.NewState[*actor]("off", nil), fsm.NewState[*actor]("on", nil)
	off.On("go").GoTo(on)
	on.When(brain.HeldFor(2*sec, counted)).GoTo(on).Do(noting("x"))
	atEachRate(t, fsm.New(off, on), func(t *testing.T, s *scene) {
		tests = 0
		s.until(3 * sec)
		assert.Zero(t, tests)
		s.send("go")
		s.until(8 * sec)
		s.did(deed{"x", 5 * sec}, deed{"x", 7 * sec})
	})
}

func TestTheTimeInAStateOrARun(t *testing.T) {
	long := func(name string) brain.Condition[*actor] { return brain.TimeIn[*actor](name).AtLeast(2 * sec) }
	a, b, c := fsm.NewState[*actor]("a", nil), fsm.NewState[*actor]("b", nil), fsm.NewState[*actor]("c", nil).OnEnter(noting("x"))
	m := fsm.New(a, b, c)
	a.After(sec).GoTo(b)
	m.Any().When(long("b")).GoTo(c)
	for name, root := range map[string]acting{
		"state": m,
		"run":   bt.Sequence(bt.Wait[*actor](sec), brain.Named("hunt", bt.Sequence(bt.Wait[*actor](sec), bt.WaitUntil(long("hunt")))), does("x"), idles),
		"option": bt.Delay(sec, utility.Reasoner(
			utility.NewOption("stare", idles).Weight(0.5),
			utility.NewOption("yawn", bt.Sequence(does("x"), idles)).If(brain.Or(long("stare"), brain.TimeIn[*actor]("yawn").AtLeast(ms))),
		).Interval(0)),
	} {
		t.Run(name, func(t *testing.T) {
			atEachRate(t, root, func(_ *testing.T, s *scene) {
				s.until(2 * sec)
				s.until(4 * sec)
				s.did(deed{"x", 3 * sec})
			})
		})
	}
}

func TestACleanUpRunsOnceHoweverItsChildEnds(t *testing.T) {
	for script, want := range map[string][]string{"S": {"x"}, "F": {"x"}, "R": {"x"}} {
		log := new(braintest.Log[*actor])
		s := braintest.New(t, new(actor), bt.Finally(log.Leaf("child", "R"+script), func(c *cue) {
			assert.NotContains(t, []string{"update child", "resume child"}, last(log.Take()), "the child ends first")
			noting("x")(c)
		}))
		s.Step()
		require.NoError(t, s.Brain.Suspend(s.Agent))
		require.NoError(t, s.Brain.Resume(s.Agent))
		assert.Empty(t, s.Agent.deeds)
		assert.Equal(t, script, s.Steps(1))
		s.Stop()
		assert.Len(t, s.Agent.deeds, len(want))
	}
}

func last(calls []string) string { return calls[len(calls)-1] }

func TestAResetBrainIsANewOneAndCostsNothing(t *testing.T) {
	key, ended := brain.NewKey[int]("n"), 0
	def, err := brain.Compile(bt.Finally(bt.Forever(bt.Sequence(
		bt.Cooldown(sec, bt.Set[*actor](key, 7)), bt.RandomWait[*actor](0, sec),
		brain.Do("later", func(c *cue) { c.SendAfter(time.Hour, brain.Event{Name: "x"}) }),
	)), func(*cue) { ended++ }), key.Is(1))
	require.NoError(t, err)
	a, used := new(actor), def.New(1)
	play := func(m *brain.Brain[*actor]) {
		for range 50 {
			_, err = m.Update(a, 100*ms)
		}
	}
	play(used)
	require.NoError(t, used.Suspend(a))
	require.NoError(t, used.Reset(a, 2))
	assert.Equal(t, 1, ended)
	fresh := def.New(2)
	for range 2 {
		want, _ := fresh.Checksum()
		got, _ := used.Checksum()
		assert.Equal(t, want, got)
		play(fresh)
		play(used)
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		play(used)
		err = used.Reset(a, 3)
	}))
	assert.NoError(t, err)
}
