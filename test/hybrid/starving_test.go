package hybrid

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

// hardLife is a crowd whose frames are of any length, whose members have intervals
// and share a small budget for searching, and who are sent an event on every frame.
type hardLife struct {
	t       *rapid.T
	crowd   *crowd.Crowd[*agent]
	agents  []agent
	handles []crowd.Handle
	longest time.Duration
	steady  bool // every frame is the longest
}

const mostInterval = 5

func newHardLife(t *rapid.T, root behaviour) *hardLife {
	def, err := brain.Compile(root, count.Is(1), item, stack.Is([]int{1, 2}))
	require.NoError(t, err)
	l := &hardLife{t: t, agents: make([]agent, 3), steady: below(t, 2) == 0}
	l.longest = pick(t, []time.Duration{tick / 6, tick, 5 * tick, 10 * time.Second})
	l.crowd, err = crowd.New(def, func(h crowd.Handle) *agent { return &l.agents[h.Index()] },
		crowd.Options[*agent]{Expansions: pick(t, []int{0, 1, 2, 50})})
	require.NoError(t, err)
	for i := range l.agents {
		h, err := l.crowd.Spawn(uint64(i))
		require.NoError(t, err)
		require.NoError(t, l.crowd.SetInterval(h, 1+below(t, mostInterval)))
		l.handles = append(l.handles, h)
	}
	return l
}

// frame sends an event to the first two members, and leaves the third to its interval.
func (l *hardLife) frame(event string) {
	dt := l.longest
	if !l.steady {
		dt = time.Duration(below(l.t, 5)) * l.longest / 4
	}
	for _, h := range l.handles[:2] {
		require.NoError(l.t, l.crowd.Send(h, event))
	}
	require.NoError(l.t, l.crowd.Update(dt))
}

func (l *hardLife) mind(i int) *mind {
	m, err := l.crowd.Brain(l.handles[i])
	require.NoError(l.t, err)
	return m
}

const deadBit = 15

var (
	always = brain.If("always", func(*agent) bool { return true })
	killed = brain.If("killed", func(a *agent) bool { return a.bit(deadBit) })
	flash  = brain.Do("flash", func(*context) {})
)

// mortal puts a random behaviour in a machine whose forced death has every kind of rival.
func mortal(k *sketcher, life behaviour) behaviour {
	fight, other, away := fsm.NewState("fight", life), fsm.NewState[*agent]("other", nil), fsm.NewState[*agent]("away", nil)
	dead := fsm.NewState[*agent]("dead", nil)
	body := hfsm.Group("body", fight, other, dead)
	top := body
	if k.oneIn(3) {
		left, right := fsm.NewState[*agent]("left", nil), fsm.NewState[*agent]("right", nil)
		if k.oneIn(2) {
			left.When(always).GoTo(right)
			right.When(always).GoTo(body)
		} else {
			left.When(always).Force().GoTo(right)
			right.When(always).Force().GoTo(left)
		}
		top = hfsm.Parallel("both", hfsm.Group("legs", left, right), body)
	}
	m := hfsm.New(top, away)
	away.When(always).GoTo(fight)
	for range below(k.t, 6) {
		from := pick(k.t, []*fsm.State[*agent]{m.Any(), body, fight})
		switch below(k.t, 8) {
		case 0:
			from.When(always).GoTo(pick(k.t, []*fsm.State[*agent]{fight, other, away}))
		case 1:
			from.After(tick).GoTo(pick(k.t, []*fsm.State[*agent]{fight, other, away}))
		case 2:
			fight.OnFinish().Force().GoTo(fight)
		case 3:
			from.After(tick).Force().Interrupt(pick(k.t, []behaviour{flash, bt.Wait[*agent](tick)}))
		case 4:
			from.When(always).Force().Interrupt(pick(k.t, []behaviour{flash, bt.Wait[*agent](time.Hour)}))
		case 5:
			from.On(pick(k.t, events)).Force().Interrupt(pick(k.t, []behaviour{flash, bt.Wait[*agent](time.Hour)}))
		case 6:
			from.When(always).Do(func(*context) {})
		default:
			fight.After(tick).Force().GoTo(fight)
		}
	}
	if k.oneIn(2) {
		body.When(killed).Force().Internal().GoTo(dead)
	} else {
		m.Any().When(killed).Force().GoTo(dead)
	}
	return m
}

func TestAForcedDeathComesAndLastsWhateverElseIsOpen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := &sketcher{t: t}
		l := newHardLife(t, mortal(k, build(k.root(), nil)))
		// A member in "away" is out of the reach of a death in "body", and an outer
		// interruption can keep it there.
		reachable := make([]bool, len(l.agents))
		play := func(frames int, dead uint16, check func(i int)) {
			for range frames {
				for i := range l.agents {
					// A world that ends in four ones would have the brain stop itself.
					l.agents[i] = agent{world: uint16(below(t, 1<<10))&^1 | dead<<deadBit, fuel: 4}
				}
				l.frame(pick(t, events))
				for i := range l.agents {
					require.Less(t, len(l.agents[i].calls), 2000, "a frame's work has no bound")
					check(i)
				}
			}
		}
		play(mostInterval+below(t, 10), 0, func(i int) { reachable[i] = !l.mind(i).Running("away") })
		play(3*mostInterval, 1, func(int) {})
		play(2*mostInterval, 1, func(i int) {
			require.True(t, l.mind(i).Running("dead") || !reachable[i], "member %d", i)
		})
	})
}

// shelter is a way to host a behaviour that runs it for ever.
type shelter struct {
	name string
	host func(k *sketcher, inner behaviour) behaviour
	// costsTime says that it has a reaction which takes some.
	costsTime bool
	// hitsItself says that it sends the hits too, which may cost it one frame at first.
	hitsItself bool
}

func inState(k *sketcher, inner behaviour, link func(s *fsm.State[*agent])) behaviour {
	s := fsm.NewState("inner", inner)
	group := hfsm.Group("outer", s)
	top := group
	if k.oneIn(4) {
		top = hfsm.Parallel("regions", fsm.NewState[*agent]("idle", nil), group)
	}
	m := hfsm.New(top)
	for range 1 + below(k.t, 2) {
		link(pick(k.t, []*fsm.State[*agent]{s, group, top, m.Any()}))
	}
	return m
}

var shelters = []shelter{
	{name: "tree hit", host: func(k *sketcher, inner behaviour) behaviour {
		if k.oneIn(2) {
			return bt.Interrupt(inner, flash).On("hit").Force()
		}
		return bt.Interrupt(inner, flash).On("hit")
	}},
	{name: "state hit", host: func(k *sketcher, inner behaviour) behaviour {
		return inState(k, inner, func(s *fsm.State[*agent]) {
			if t := s.On("hit").Interrupt(flash); k.oneIn(2) {
				t.Force()
			}
		})
	}},
	{name: "state check", host: func(k *sketcher, inner behaviour) behaviour {
		return inState(k, inner, func(s *fsm.State[*agent]) { s.After(tick).Interrupt(pick(k.t, []behaviour{flash, always})) })
	}},
	{name: "state burn", hitsItself: true, host: func(k *sketcher, inner behaviour) behaviour {
		return inState(k, inner, func(s *fsm.State[*agent]) {
			s.When(always).Do(func(c *context) { c.Send("hit") })
			s.On("hit").Interrupt(flash)
		})
	}},
	{name: "state roar", costsTime: true, host: func(k *sketcher, inner behaviour) behaviour {
		return inState(k, inner, func(s *fsm.State[*agent]) { s.After(2 * tick).Interrupt(bt.Wait[*agent](tick / 10)) })
	}},
	{name: "guard", host: func(_ *sketcher, inner behaviour) behaviour { return bt.Guard(always, inner) }},
	{name: "loop", host: func(_ *sketcher, inner behaviour) behaviour { return bt.Forever(inner) }},
	{name: "parallel", host: func(_ *sketcher, inner behaviour) behaviour { return bt.Parallel(bt.Forever(flash), inner) }},
	{name: "reasoner", host: func(_ *sketcher, inner behaviour) behaviour {
		return utility.Reasoner(utility.NewOption("work", inner)).Interval(tick)
	}},
	{name: "planner", host: func(_ *sketcher, inner behaviour) behaviour {
		d := goap.NewDomain[*agent]()
		ready, done := d.Bool("ready"), d.Bool("done")
		d.Action("prepare").Gives(ready.Set()).Runs(flash)
		d.Action("work").Needs(ready.True()).Gives(done.Set()).Runs(inner)
		return goap.Planner(d, d.Goal("finish", done.True()))
	}},
}

// clock is a task that tells its agent the time that it has counted, and the time that has passed.
type clock struct {
	timer brain.Timer
	began time.Duration
}

func (t *clock) Start(c *context) { t.began = c.Now() }

func (t *clock) Update(c *context) brain.Status {
	c.Agent.logf("lost %v", c.Now()-t.began-c.Elapsed(t.timer))
	return brain.Running
}

// shelterDeeply returns a behaviour inside some shelters, and what any of them does.
func shelterDeeply(k *sketcher, inner behaviour) (_ behaviour, all shelter) {
	for range 1 + below(k.t, 4) {
		s := pick(k.t, shelters)
		if s.costsTime && all.costsTime {
			continue // one's reactions could suspend the other's for good
		}
		k.t.Log("inside", s.name)
		inner, all = s.host(k, inner), shelter{costsTime: all.costsTime || s.costsTime, hitsItself: all.hitsItself || s.hitsItself}
	}
	return inner, all
}

func TestWorkAdvancesUnderAHitOnEveryFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root, all := shelterDeeply(&sketcher{t: t}, brain.Task("clock", &clock{}))
		l := newHardLife(t, root)
		// Each planner has to wait for its share of the budget.
		for frame := 0; slices.ContainsFunc(l.agents, func(a agent) bool { return a.calls == nil }); frame++ {
			require.Less(t, frame, 1000, "the work never began")
			l.frame("hit")
		}
		const frames = 12 * mostInterval
		for range 2 * mostInterval {
			l.frame("hit")
		}
		for i := range l.agents {
			l.agents[i].calls = nil
		}
		for range frames {
			l.frame("hit")
		}
		for i, a := range l.agents {
			require.NotEmpty(t, a.calls, "member %d", i)
			if !all.costsTime {
				require.Len(t, slices.Compact(slices.Clone(a.calls)), 1, "member %d is losing time", i)
				require.True(t, all.hitsItself || a.calls[0] == "lost 0s", "member %d has %s", i, a.calls[0])
				require.GreaterOrEqual(t, len(a.calls), []int{frames, frames, frames / mostInterval}[i], "member %d", i)
			}
		}
	})
}

func TestAStringOfWindowsUnderHitsHoldsNoPhaseChangeForEver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := &sketcher{t: t}
		swings, _ := shelterDeeply(k, bt.Forever(brain.Commit(bt.Repeat(3, flash))))
		one, two := fsm.NewState("one", swings), fsm.NewState[*agent]("two", nil)
		byEvent := k.oneIn(2)
		if byEvent {
			one.On("hurt").GoTo(two)
		} else {
			one.When(killed).GoTo(two)
		}
		l := newHardLife(t, fsm.New(one, two))
		for range below(t, 40) {
			l.frame("hit")
		}
		for i, h := range l.handles {
			l.agents[i].world = 1 << deadBit
			require.NoError(t, l.crowd.Send(h, "hurt"))
		}
		for range 30 * mostInterval {
			l.frame("hit")
		}
		for i := range l.agents {
			require.True(t, l.mind(i).Running("two"), "member %d", i)
		}
	})
}

// In a flat machine, with windows and other events, nothing but the reaction itself shows that there were hits.
func TestAReactionThatFinishesAtOnceChangesNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := &sketcher{t: t}
		var states []*fsm.State[*agent]
		outerWayOut := k.oneIn(2) // which may leave a state before it has resumed to take its effects
		for i := range 3 {
			say := func(what string) func(*context) {
				return func(c *context) { c.Agent.logf("%s %d at %v", what, i, c.Now()) }
			}
			swing := bt.Sequence(bt.Wait[*agent](2*tick), brain.Do("swing", say("swing")))
			s := fsm.NewState(fmt.Sprint(i), pick(t, []behaviour{
				swing, brain.Commit(swing), bt.Sequence(bt.WaitForEvent[*agent]("a"), swing),
				bt.Interrupt(bt.Interrupt(brain.Commit(swing), bt.Wait[*agent](tick)).On("a"), flash).On("hit"),
			})).OnEnter(say("enter"))
			if !outerWayOut {
				s.After(time.Duration(1+below(t, 3)) * tick).Do(say("growl"))
				s.When(always).Do(say("burn"))
			}
			states = append(states, s)
		}
		m, d := fsm.New(states...), dice{brain.NewRand(uint64(below(t, 1<<20)))}
		for _, s := range states {
			bit := d.IntN(8)
			oneOf(d, s, m.Any()).On("hit").Interrupt(flash)
			s.When(brain.If("far", func(a *agent) bool { return a.world>>bit&7 == 0 })).GoTo(oneOf(d, states...))
			s.After(d.span() * 2).GoTo(oneOf(d, states...))
			s.OnFinish().GoTo(oneOf(d, states...))
			s.On("b").GoTo(oneOf(d, states...))
		}
		if outerWayOut {
			m.Any().When(brain.If("lost", func(a *agent) bool { return a.world&15 == 0 })).GoTo(oneOf(d, states...))
		}
		def, err := brain.Compile[*agent](m)
		require.NoError(t, err)
		calm, hit := def.New(1), def.New(1)
		step{call: "start"}.play(calm, nil)
		step{call: "start"}.play(hit, nil)
		for range 40 {
			s := step{call: "update", dt: pick(t, []time.Duration{0, tick / 2, tick, 3 * tick}), world: uint16(below(t, 1<<10))}
			if k.oneIn(4) {
				s.call = pick(t, events)
			}
			if !k.oneIn(4) {
				step{call: "hit"}.play(hit, nil)
			}
			require.Equal(t, strings.Join(s.play(calm, nil), "; "), strings.Join(s.play(hit, nil), "; "))
		}
	})
}
