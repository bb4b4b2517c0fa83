package hybrid

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
)

func awaits(event string) acting { return brain.Named(event, bt.WaitForEvent[*actor](event)) }

var swing = bt.Sequence(awaits("anim.hit"), does("hit"), awaits("anim.end"), does("end"), idles)

// keepers are the ways to keep events around a behaviour that a stun suspends.
func keepers(child acting, events ...string) map[string]acting {
	own, inner := fsm.NewState("s", child).KeepEvents(events...), fsm.NewState("s", child).KeepEvents(events...)
	own.On("stunned").Interrupt(stun)
	outer, top := fsm.New(inner), fsm.New(fsm.NewState("s", child))
	outer.Any().On("stunned").Interrupt(stun)
	top.Any().KeepEvents(events...).On("stunned").Interrupt(stun)
	return map[string]acting{
		"a branch above the stun":   bt.KeepEvents(bt.Interrupt(child, stun).On("stunned"), events...),
		"a branch that is stunned":  bt.Interrupt(bt.KeepEvents(child, events...), stun).On("stunned"),
		"a state that is stunned":   lone(own),
		"a state beneath the stun":  outer,
		"the machine that is stuck": top,
	}
}

func TestKeptEventsAreHeardInOneFrameAndThroughAStun(t *testing.T) {
	for name, root := range keepers(swing, "anim") {
		t.Run(name, func(t *testing.T) {
			atEachRate(t, root, func(_ *testing.T, s *scene) {
				s.until(sec)
				s.send("anim.hit", "anim.footstep", "anim.end")
				s.until(2 * sec)
				s.did(deed{"hit", sec}, deed{"end", sec})

				require.NoError(t, s.mind.Reset(s.actor, 1))
				s.now = 0
				s.until(sec / 2)
				s.send("anim.hit")
				s.until(sec)
				s.send("stunned", "anim.end")
				s.until(2 * sec)
				s.until(4 * sec)
				s.did(deed{"hit", sec / 2}, deed{"end", 3*sec + s.dt})
			})
		})
	}
}

var order = brain.NewKey[int]("order")

var obeys = bt.Forever(bt.Sequence(bt.Receive[*actor]("order", order), brain.Do("obey", func(c *cue) { noting(fmt.Sprint(order.Get(c)))(c) })))

func TestAMemberThatWasJustSpawnedGetsItsOrders(t *testing.T) {
	for _, root := range []acting{bt.KeepEvents(obeys, "order"), lone(fsm.NewState("s", obeys).KeepEvents("*"))} {
		def, err := brain.Compile(root)
		require.NoError(t, err)
		a := new(actor)
		c, err := crowd.New(def, func(crowd.Handle) *actor { return a }, crowd.Options[*actor]{})
		require.NoError(t, err)
		h, err := c.Spawn(1)
		require.NoError(t, err)
		require.NoError(t, c.SendValue(h, "order", 1))
		require.NoError(t, c.SendValue(h, "order", 2))
		for range 3 {
			require.NoError(t, c.Update(sec))
		}
		assert.Equal(t, []deed{{"1", 2 * sec}, {"2", 3 * sec}}, a.deeds)
	}
}

func TestEveryKeptOrderIsHeardOnceAndInOrder(t *testing.T) {
	roots := keepers(obeys, "order")
	names := slices.Sorted(func(yield func(string) bool) {
		for name := range roots {
			yield(name)
		}
	})
	rapid.Check(t, func(r *rapid.T) {
		def, err := brain.Compile(roots[rapid.SampledFrom(names).Draw(r, "keeper")])
		require.NoError(r, err)
		s := &scene{actor: new(actor), t: t, mind: def.New(1), dt: sec}
		s.frame(0)
		var want, got []string
		for _, step := range rapid.SliceOf(rapid.IntRange(0, 6)).Draw(r, "steps") {
			switch step {
			case 0:
				s.send("stunned")
			case 1:
				s.move()
			case 2:
				var past brain.Snapshot
				deeds := len(s.deeds)
				require.NoError(r, s.mind.Snapshot(&past))
				s.frame(sec)
				require.NoError(r, s.mind.SendValue(s.actor, "order", -1))
				require.NoError(r, s.mind.Restore(&past))
				s.deeds = s.deeds[:deeds]
			case 3:
				s.frame(sec)
			default:
				require.NoError(r, s.mind.SendValue(s.actor, "order", len(want)))
				want = append(want, fmt.Sprint(len(want)))
			}
		}
		for range len(want) + 6 {
			s.frame(sec)
		}
		for _, d := range s.deeds {
			got = append(got, d.what)
		}
		require.Equal(r, want, got)
	})
}

func TestAGroupKeepsAnEventForALaterState(t *testing.T) {
	busy, free := fsm.NewState[*actor]("busy", nil), fsm.NewState[*actor]("free", nil)
	work := hfsm.Group("work", busy, free).KeepEvents("order")
	busy.On("done").GoTo(free)
	free.On("order").If(sees).GoTo(busy).Do(func(c *cue) { noting(fmt.Sprint(c.Event().Value))(c) })
	away := fsm.NewState[*actor]("away", nil)
	work.On("leave").GoTo(away)
	away.On("return").GoTo(work)
	m := hfsm.New(work, away)
	m.Any().On("order").Do(noting("the ancestor"))

	s := braintest.New(t, new(actor), acting(m))
	require.NoError(t, s.Brain.SendValue(s.Agent, "order", 1))
	s.Send("done")
	s.Steps(2)
	assert.Empty(t, s.Agent.deeds, "its guard does not hold")
	s.Agent.sees = true
	require.NoError(t, s.Brain.SendValue(s.Agent, "order", 2))
	assert.Equal(t, []deed{{"1", 200 * ms}}, s.Agent.deeds, "the older goes first")
	for _, event := range []string{"leave", "return", "done"} {
		s.Send(event)
	}
	assert.Len(t, s.Agent.deeds, 1, "leaving drops the rest")
}

func TestAnEventThatOneRegionTakesIsNotKept(t *testing.T) {
	left := fsm.NewState[*actor]("left", nil)
	left.On("e").Do(noting("e"))
	s := braintest.New(t, new(actor), acting(hfsm.New(hfsm.Parallel("both", fsm.NewState[*actor]("right", nil), left).KeepEvents("e"))))
	s.Send("e")
	s.Steps(2)
	assert.Len(t, s.Agent.deeds, 1)
}

func TestKeptEventsAreBounded(t *testing.T) {
	s := braintest.New(t, new(actor), bt.KeepEvents(bt.Sequence(idles, awaits("e")), "*"))
	for range 1024 {
		s.Send("e")
		s.Send("never heard")
	}
	require.ErrorContains(t, s.Brain.Send(s.Agent, "e"), `cannot keep "e": 1024 events are waiting`)
	assert.Equal(t, "R", s.Steps(1))
}

func TestKeepingAndDelayingAllocateNothing(t *testing.T) {
	for name, root := range keepers(bt.Forever(bt.Sequence(awaits("a"), awaits("b"), bt.WaitUntil(brain.HeldFor(0, brain.Not(sees))))), "*") {
		s := braintest.New(t, new(actor), root)
		assert.Zero(t, testing.AllocsPerRun(20, func() {
			_ = s.Brain.Send(s.Agent, "b")
			_ = s.Brain.SendAfter(ms, brain.Event{Name: "a"})
			for range 3 {
				_, _ = s.Brain.Update(s.Agent, sec)
			}
		}), name)
	}
}

func TestAReloadKeepsAKeptEventOnlyWhileItHasAKeeper(t *testing.T) {
	waiting := func(events ...string) *brain.Definition[*actor] {
		def, err := brain.Compile(bt.KeepEvents(bt.Sequence(bt.WaitUntil(sees), swing), events...))
		require.NoError(t, err)
		return def
	}
	for event, deeds := range map[string]int{"anim": 1, "anim.end": 0} {
		s := &scene{actor: new(actor), t: t, mind: waiting("anim.hit").New(1), dt: sec}
		s.send("anim.hit")
		report, err := s.mind.Reload(s.actor, waiting(event))
		require.NoError(t, err)
		assert.Len(t, report.Fresh, 1-deeds)
		s.sees = true
		s.until(5 * sec)
		assert.Len(t, s.deeds, deeds)
	}
}

func TestKeepingWhatNothingHearsGetsAWarning(t *testing.T) {
	for _, root := range []acting{bt.KeepEvents(swing, "amin"), lone(fsm.NewState("s", swing).KeepEvents("amin"))} {
		def, err := brain.Compile(root)
		require.NoError(t, err)
		require.Len(t, def.Outline().Warnings, 1)
		assert.ErrorContains(t, def.Outline().Warnings[0], `it keeps "amin", which nothing inside it listens for`)
	}
}

func TestWhySaysThatAWaitHasMissedItsEvent(t *testing.T) {
	for name, c := range map[string]struct {
		before        int
		events        []string
		waits, reason string
	}{
		"in one frame": {1, []string{"anim.hit", "anim.end"}, "anim.end", "was not running"},
		"stunned":      {1, []string{"stunned", "anim.hit"}, "anim.hit", "was suspended"},
		"just spawned": {0, []string{"anim.hit"}, "anim.hit", "was not running"},
	} {
		s := braintest.New(t, new(actor), acting(bt.Interrupt(swing, stun).On("stunned")))
		recorder := inspect.NewRecorder(100)
		s.Brain.Observe(recorder)
		s.Steps(c.before)
		for _, event := range c.events {
			s.Send(event)
		}
		s.Steps(30)
		moment, err := recorder.Recording().At(int64(30 + c.before))
		require.NoError(t, err)
		node := slices.IndexFunc(moment.Outline.Nodes, func(n brain.NodeInfo) bool { return n.Name == c.waits })
		assert.Contains(t, moment.Why(node).String(), fmt.Sprintf("%q was dropped while what waits for it %s; to have it wait, keep events", c.waits, c.reason), name)
	}
}

func TestADelayedEventComesOnTimeUnlessItIsCancelled(t *testing.T) {
	later := func(d time.Duration, name string) func(*cue) {
		return func(c *cue) { c.SendAfter(d, brain.Event{Name: name, Value: name}) }
	}
	s := fsm.NewState("s", idles).OnEnter(later(4*sec, "fuse.second")).OnEnter(later(sec, "fuse.first")).OnEnter(later(6*sec, "fuse.third")).OnEnter(later(7*sec, "fused"))
	s.On("stunned").Interrupt(stun)
	s.On("fuse", "fused").Do(func(c *cue) { noting(fmt.Sprint(c.Event().Value))(c) })
	atEachRate(t, lone(s), func(t *testing.T, s *scene) {
		s.until(1500 * ms)
		s.send("stunned")
		s.until(5 * sec)
		require.NoError(t, s.mind.CancelSend("fuse"))
		s.until(8 * sec)
		s.did(deed{"fuse.first", sec}, deed{"fuse.second", 4 * sec}, deed{"fused", 7 * sec})
	})
}

func TestCancellingDropsAnEventThatIsHeldOrKept(t *testing.T) {
	held, over := fsm.NewState("s", brain.Commit(stun)), fsm.NewState[*actor]("over", nil).OnEnter(noting("boom"))
	held.On("boom").GoTo(over)
	for _, root := range []acting{fsm.New(held, over), bt.KeepEvents(bt.Sequence(stun, awaits("boom"), does("boom"), idles), "boom")} {
		for _, cancel := range []bool{false, true} {
			s := braintest.New(t, new(actor), root)
			require.NoError(t, s.Brain.SendAfter(sec, brain.Event{Name: "boom"}))
			require.NoError(t, s.Brain.Start(s.Agent), "which keeps what was sent to a new brain")
			if s.Steps(15); cancel {
				require.NoError(t, s.Brain.CancelSend("boom"))
			}
			s.Steps(15)
			assert.Equal(t, cancel, len(s.Agent.deeds) == 0)
		}
	}
}

func TestDelayedEventsAreBoundedAndCannotLoopInAFrame(t *testing.T) {
	echo := fsm.NewState[*actor]("s", nil)
	echo.On("e").Do(noting("e")).Do(func(c *cue) { c.SendAfter(0, brain.Event{Name: "e"}) })
	s := braintest.New(t, new(actor), lone(echo))
	s.Send("e")
	s.Steps(2)
	assert.Len(t, s.Agent.deeds, 3)

	s.Stop()
	for range 1024 {
		require.NoError(t, s.Brain.SendAfter(time.Hour, brain.Event{Name: "e"}))
	}
	require.ErrorContains(t, s.Brain.SendAfter(time.Hour, brain.Event{Name: "e"}), "1024 delayed events are waiting")
	require.ErrorContains(t, s.Brain.SendAfter(time.Hour, brain.Event{}), "no name")
	require.ErrorContains(t, s.Brain.CancelSend("a*b"), "has a * inside")
}
