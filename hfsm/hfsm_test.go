package hfsm_test

import (
	"slices"
	"strconv"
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

// flags is an agent whose conditions a test switches by name.
type flags map[string]bool

type state = fsm.State[flags]

func when(name string) brain.Condition[flags] {
	return brain.If(name, func(f flags) bool { return f[name] })
}

// chart makes states that log "+name" on entry and "-name" on exit.
type chart struct {
	braintest.Log[flags]
	*braintest.Stepper[flags]
	t *testing.T
}

func (c *chart) hooked(name string, s *state) *state {
	return s.OnEnter(c.Hook("+" + name)).OnExit(c.Hook("-" + name))
}
func (c *chart) leaf(name string) *state { return c.hooked(name, fsm.NewState[flags](name, nil)) }
func (c *chart) group(name string, children ...*state) *state {
	return c.hooked(name, hfsm.Group(name, children...))
}
func (c *chart) parallel(name string, regions ...*state) *state {
	return c.hooked(name, hfsm.Parallel(name, regions...))
}

// run starts a behaviour with one frame, and forgets the calls.
func (c *chart) run(root brain.Behaviour[flags]) {
	c.Stepper = braintest.New(c.t, flags{}, root)
	c.Step()
	c.Take()
}

func (c *chart) saw(calls ...string) {
	c.t.Helper()
	assert.Equal(c.t, calls, c.Take())
}

func TestStopExitsInnermostFirstOnce(t *testing.T) {
	c := &chart{t: t}
	c.run(hfsm.New(c.group("root", c.group("p", c.leaf("a")))))
	c.Stop()
	c.Stop()
	c.saw("-a", "-p", "-root")
}

func TestAParentsBehaviourRunsFirstAndEndsLast(t *testing.T) {
	c := &chart{t: t}
	fight := c.group("fight", c.leaf("p1").Runs(c.Leaf("hitbox", "R"))).Runs(c.Leaf("aura", "R"))
	next := c.leaf("next")
	fight.On("go").GoTo(next)
	c.run(hfsm.New(fight, next))

	c.Step()
	c.Send("go")
	c.saw("update aura", "update hitbox", "abort hitbox", "-p1", "abort aura", "-fight", "+next")
}

func TestPollsGoOuterFirstAndEventsInnerFirst(t *testing.T) {
	c := &chart{t: t}
	a := c.leaf("a")
	g := c.group("g", a)
	for name, s := range map[string]*state{"inner": a, "outer": g} {
		s.When(when("x")).Do(c.Hook(name))
		s.On("e").Do(c.Hook(name))
	}
	a.On("f").Do(c.Hook("inner"))
	g.On("f").Force().Do(c.Hook("outer"))
	c.run(hfsm.New(g))

	c.Agent["x"] = true
	c.Step()
	c.saw("outer", "inner")
	c.Send("e")
	c.Send("f")
	c.saw("inner", "outer")
}

func TestHistory(t *testing.T) {
	for name, test := range map[string]struct {
		history func(string) *state
		want    []string
	}{
		"shallow": {hfsm.History[flags], []string{"-away", "+g", "+b", "+b1"}},
		"deep":    {hfsm.DeepHistory[flags], []string{"-away", "+g", "+b", "+b2", "+r", "+r2"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := &chart{t: t}
			h, away, second, r2 := test.history("h"), c.leaf("away"), c.leaf("second"), c.leaf("r2")
			g := c.group("g", c.leaf("first"), second, c.group("b", c.leaf("b1"), c.parallel("b2", c.group("r", c.leaf("r1"), r2))), h)
			hfsm.Initial(g).GoTo(second)
			away.On("back").GoTo(h)
			second.On("deeper").GoTo(r2)
			g.On("leave").GoTo(away)
			c.run(hfsm.New(away, g))

			c.Send("back")
			c.saw("-away", "+g", "+second")
			c.Send("deeper")
			c.Send("leave")
			c.Take()
			c.Send("back")
			c.saw(test.want...)
		})
	}
}

func TestHistoryHasADefaultAndOutlivesTheRun(t *testing.T) {
	c := &chart{t: t}
	h, a, b, d := hfsm.History[flags]("h"), c.leaf("a"), c.leaf("b"), c.leaf("d")
	hfsm.Initial(h).GoTo(b).Do(c.Hook("default"))
	b.On("go").GoTo(d)
	m := hfsm.New(a, b, d, h)
	hfsm.Initial(m.Any()).GoTo(h)
	c.Stepper = braintest.New[flags](t, flags{}, m)

	c.Send("go")
	c.Stop()
	c.Step()
	c.saw("default", "+b", "-b", "+d", "-d", "+d")
}

func TestRegionsMoveTogetherAndTheEarlierWinsAConflict(t *testing.T) {
	c := &chart{t: t}
	a1, a2, b1, b2, x, y := c.leaf("a1"), c.leaf("a2"), c.leaf("b1"), c.leaf("b2"), c.leaf("x"), c.leaf("y")
	a1.When(when("go")).GoTo(a2).Do(c.Hook("a"))
	b1.When(when("go")).GoTo(b2).Do(c.Hook("b"))
	a2.When(hfsm.In(b2)).GoTo(x)
	b2.When(when("go")).GoTo(y)
	x.On("both").GoTo(a2, b1)
	c.run(hfsm.New(c.parallel("p", c.group("a", a1, a2), c.group("b", b1, b2)), x, y))

	c.Agent["go"] = true
	c.Step()
	c.saw("-b1", "-a1", "a", "b", "+a2", "+b2")
	c.Step()
	c.saw("-b2", "-b", "-a2", "-a", "-p", "+x")
	c.Send("both")
	c.saw("-x", "+p", "+a", "+a2", "+b", "+b1")
}

func TestEventConflictsBetweenRegions(t *testing.T) {
	c := &chart{t: t}
	a, b1, b2, out := c.leaf("a"), c.leaf("b1"), c.leaf("b2"), c.leaf("out")
	p := c.parallel("p", a, c.group("b", b1, b2))
	p.On("e").GoTo(out)
	b1.On("e").GoTo(b2)
	a.On("f").GoTo(out)
	b2.On("f").GoTo(b1)
	c.run(hfsm.New(p, out))

	c.Send("e")
	c.saw("-b1", "+b2")
	c.Send("f")
	c.saw("-b2", "-b", "-a", "-p", "+out")
}

func TestOnlyTheRegionThatHeldAnEventHearsItAgain(t *testing.T) {
	c := &chart{t: t}
	a, b1, b2 := c.leaf("a"), c.leaf("b1").Runs(brain.Commit(c.Leaf("swing", "RS"))), c.leaf("b2")
	a.On("go").Do(c.Hook("a hears"))
	b1.On("go").GoTo(b2)
	c.run(hfsm.New(c.parallel("p", a, c.group("b", b1, b2))))

	c.Send("go")
	c.Step()
	c.saw("a hears", "update swing", "end swing", "-b1", "+b2")
}

func TestAStateAroundTheRegionsHearsAHeldEventOnce(t *testing.T) {
	for _, meanwhile := range []string{"nothing", "its guard closes", "slam", "leave"} {
		c := &chart{t: t}
		bite, parried, down := c.leaf("bite").Runs(brain.Commit(bt.Wait[flags](time.Second))), c.leaf("parried"), c.leaf("down")
		heads, gone := hfsm.Parallel("heads", hfsm.Group("left", bite, parried, down), c.leaf("right")), c.leaf("gone")
		m, hits := hfsm.New(heads, gone), 0
		bite.On("parry").If(brain.Not(when("its guard closes"))).GoTo(parried)
		bite.On("slam").Force().GoTo(down)
		heads.On("leave").Force().GoTo(gone)
		gone.On("parry").Do(c.Hook("still parried"))
		m.Any().On("parry").Do(func(*brain.Context[flags]) { hits++ })
		c.run(m)

		c.Send("parry")
		c.Agent[meanwhile] = true
		c.Send(meanwhile)
		c.Steps(12)
		assert.Equal(t, 1, hits, meanwhile)
		assert.Equal(t, meanwhile == "nothing", c.Running("parried"), meanwhile)
		assert.Equal(t, meanwhile == "leave", slices.Contains(c.Take(), "still parried"), meanwhile)
	}
}

func TestManyRegionsMoveWithoutAllocating(t *testing.T) {
	moves := 0
	var regions []*state
	for i := range 40 {
		s := fsm.NewState[flags]("s", nil)
		s.On("go").GoTo(s).Do(func(*brain.Context[flags]) { moves++ })
		regions = append(regions, hfsm.Group(strconv.Itoa(i), s))
	}
	s := braintest.New[flags](t, nil, hfsm.New(hfsm.Parallel("p", regions...)))
	assert.Zero(t, testing.AllocsPerRun(9, func() { s.Send("go") }))
	assert.Equal(t, 400, moves)
}

func TestFinalStatesFinishGroupsAndParallels(t *testing.T) {
	c := &chart{t: t}
	a1, aEnd, b1, bEnd := c.leaf("a1"), hfsm.Final[flags]("end"), c.leaf("b1"), hfsm.Failed[flags]("end")
	a1.On("a").GoTo(aEnd)
	b1.On("b").GoTo(bEnd)
	p, won, lost := c.parallel("p", c.group("a", a1, aEnd), c.group("b", b1, bEnd)), c.leaf("won"), c.leaf("lost")
	p.On("done.state").Do(func(ctx *brain.Context[flags]) { c.Hook(ctx.Event().Name)(ctx) })
	p.OnSuccess().GoTo(won)
	p.OnFailure().GoTo(lost)
	outer := fsm.NewState[flags]("outer", hfsm.New(p, won, lost))
	outer.On("done").Force().Do(c.Hook("leaked"))
	c.run(hfsm.New(outer))

	c.Send("a")
	c.Step()
	c.saw("-a1", "done.state.a")
	c.Send("b")
	c.Step()
	c.saw("-b1", "done.state.b", "done.state.p", "-b", "-a", "-p", "+lost")
}

func TestAFinishedMachineGivesItsHostAResult(t *testing.T) {
	c := &chart{t: t}
	machine := func(end *state) brain.Behaviour[flags] {
		a := fsm.NewState[flags]("a", nil)
		a.After(1).GoTo(end)
		return hfsm.New(a, c.hooked("end", end))
	}
	c.Stepper = braintest.New(t, flags{}, bt.Sequence(machine(hfsm.Final[flags]("end")), machine(hfsm.Failed[flags]("end"))))
	assert.Equal(t, "RRFR", c.Steps(4))
	c.saw("+end", "-end", "+end", "-end")
}

func TestARootMachineStaysInItsFinalState(t *testing.T) {
	c := &chart{t: t}
	a, dead := c.leaf("a"), c.hooked("dead", hfsm.Final[flags]("dead"))
	m := hfsm.New(a, dead)
	a.On("killed").GoTo(dead)
	m.Any().On("rise").GoTo(a)
	c.run(m)

	c.Send("killed")
	c.Send("rise")
	assert.Equal(t, "SSS", c.Steps(3))
	c.saw("-a", "+dead")
	require.NoError(t, c.Brain.Start(c.Agent))
	c.saw("-dead", "+a")
}

func TestEventlessTransitionsChain(t *testing.T) {
	c := &chart{t: t}
	idle, choose, left, right := c.leaf("idle"), c.leaf("choose"), c.leaf("left"), c.leaf("right")
	idle.On("go").GoTo(choose)
	hfsm.Eventless(choose).If(when("left")).GoTo(left)
	hfsm.Eventless(choose).GoTo(right)
	hfsm.Eventless(right).If(when("left")).GoTo(choose)
	c.run(hfsm.New(idle, choose, left, right))

	c.Send("go")
	c.saw("-idle", "+choose", "-choose", "+right")
	c.Agent["left"] = true
	c.Step()
	c.saw("-right", "+choose", "-choose", "+left")
}

func TestEventlessTransitionsThatNeverSettleAreAFault(t *testing.T) {
	a := fsm.NewState[flags]("a", nil)
	hfsm.Eventless(a).If(when("spin")).GoTo(a)
	s := braintest.New[flags](t, flags{"spin": true}, hfsm.New(a))

	require.ErrorContains(t, s.Brain.Start(s.Agent), `a: transitions did not settle: "at once if spin"`)
	s.Agent["spin"] = false
	assert.Equal(t, brain.Running, s.Step())
}
