package guest_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/utility"
)

func TestItFollowsTheVariableOnceTheWindowHasClosed(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Sequence(brain.Commit(r.Leaf("swing", "RRS")), r.Leaf("quench", "R")))
	r.add("bed", r.Leaf("sleep", "R"))
	r.host(r.use())
	assert.Equal(t, []string{"start swing", "update swing"}, r.frames(1))
	assert.Equal(t, []string{"update swing"}, r.with("bed"))
	assert.Equal(t, []string{"update swing", "end swing"}, r.frames(1), "nothing else starts while it is held")
	r.reopen()
	assert.Equal(t, []string{"start sleep", "update sleep"}, r.frames(1))
	assert.True(t, r.mind.Running("bed") && r.mind.Running("sleep"))
	assert.False(t, r.mind.Running("anvil"))

	using.Clear(r.mind)
	status, err := r.update()
	require.NoError(t, err)
	assert.Equal(t, brain.Failure, status)
	assert.Equal(t, []string{"abort sleep"}, r.Take())
}

func TestAMissingNameIsAFault(t *testing.T) {
	r := newRig(t)
	r.add("anvils", r.Leaf("work", "R"))
	r.host(bt.Selector(r.use(), r.Leaf("idle", "S")))
	_, err := r.update()
	require.ErrorIs(t, err, guest.ErrMissing)
	require.EqualError(t, err, `use: cannot run "anvil": the library has no such behaviour; did you mean "anvils"?`)
	assert.Contains(t, r.Take(), "update idle")

	r.add("anvil", r.Leaf("hammer", "R"))
	assert.Equal(t, []string{"start hammer", "update hammer"}, r.frames(1))
}

func TestAFaultInAGuestHasItsWholePath(t *testing.T) {
	r, inner := newRig(t), brain.NewKey[string]("inner")
	r.add("anvil", guest.Run(&r.library, inner), inner.Is("hammer"))
	r.add("hammer", bt.Sequence(brain.Do("drop", func(c *context) { c.Fault(errors.New("ouch")) })))
	r.host(bt.Sequence(r.use()))
	_, err := r.update()
	require.EqualError(t, err, "use/anvil/guest/hammer/sequence/drop: ouch")
}

func TestARunawayRecursionIsAFault(t *testing.T) {
	for name, c := range map[string]struct {
		anvil func(again behaviour) behaviour
		cause string
	}{
		"at once":  {func(again behaviour) behaviour { return again }, `"anvil" would be inside 32 others`},
		"two ways": {func(again behaviour) behaviour { return bt.Selector(again, again) }, "inside 32 others"},
		"asked first": {func(again behaviour) behaviour {
			return bt.ReactiveSelector(bt.Guard(ready, bt.Parallel(again, again)), again)
		}, "inside 32 others"},
		"slowly": {func(again behaviour) behaviour { return bt.Delay(tick, bt.Parallel(again, again)) },
			`"anvil" has run 1000 others in one update`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.add("anvil", c.anvil(r.use()))
			r.host(r.use())
			r.agent.ready = true
			var err error
			for i := 0; i < 20 && err == nil; i++ {
				_, err = r.update()
			}
			require.ErrorIs(t, err, guest.ErrRunaway)
			require.ErrorContains(t, err, c.cause)
			require.IsType(t, new(brain.Error), err, "it is reported once")
			r.reopen()

			r.add("bed", r.Leaf("sleep", "R"))
			assert.Equal(t, []string{"start sleep", "update sleep"}, r.with("bed"))
		})
	}
}

func TestARecursionThatEndsHasAScopeAtEachLevel(t *testing.T) {
	r, mine := newRig(t), brain.NewKey[int]("mine")
	var seen []int
	r.add("anvil", bt.Subtree("level", bt.Sequence(
		brain.Do("down", func(c *context) { mine.Set(c, count.Get(c)); count.Set(c, count.Get(c)-1) }),
		bt.Selector(brain.IfContext("deep", func(c *context) bool { return count.Get(c) == 0 }), r.use()),
		brain.Do("up", func(c *context) { seen = append(seen, mine.Get(c)) }),
	), mine))
	r.host(r.use(), count.Is(32))
	r.frames(1)
	require.Len(t, seen, 32)
	assert.Equal(t, []int{1, 2, 32}, []int{seen[0], seen[1], seen[31]})
}

func TestAGuestsVariablesAreTheHostsOrElseItsOwn(t *testing.T) {
	r, own, alias := newRig(t), brain.NewKey[int]("own"), brain.NewKey[int]("alias")
	alarm := brain.NewSharedKey[int]("alarm")
	add := func(key brain.Key[int]) behaviour {
		return brain.Do("add", func(c *context) { key.Set(c, key.Get(c)+1) })
	}
	var got []int
	r.add("anvil", bt.Sequence(add(count), add(own), add(alarm), bt.Subtree("renamed", add(alias), alias.From(count)),
		brain.Do("look", func(c *context) { got = []int{count.Get(c), own.Get(c), alarm.Get(c), count.Get(r.mind)} }),
	), count.Is(100), own.Is(10), alarm)
	r.host(bt.Subtree("scope", r.use(), count.Is(5)), count.Is(-1))
	board, err := brain.NewBoard(alarm)
	require.NoError(t, err)
	require.NoError(t, r.mind.Share(board))
	r.frames(2)
	assert.Equal(t, []int{7, 12, 2, -1}, got)

	r.add("bed", bt.Set[*agent](brain.NewKey[string]("count"), "many"))
	using.Set(r.mind, "bed")
	_, err = r.update()
	require.ErrorContains(t, err, `scope/use/bed/set: the key "count" is used for type string but declared for type int`)
}

func TestANameCanBeOnABoard(t *testing.T) {
	r, order := newRig(t), brain.NewSharedKey[string]("order")
	r.add("charge", r.Leaf("run", "R"))
	r.host(guest.Run(&r.library, order))
	board, err := brain.NewBoard(order.Is("charge"))
	require.NoError(t, err)
	require.NoError(t, r.mind.Share(board))
	assert.Equal(t, []string{"start run", "update run"}, r.frames(1))
}

func TestAGuestThatRefusesDisturbsNoLowerBranch(t *testing.T) {
	r := newRig(t)
	r.agent.ready = true
	r.add("anvil", bt.Cooldown(100*tick, r.note("hammer")))
	r.host(bt.ReactiveSelector(bt.Guard(ready, r.use()), r.Leaf("idle", "R")))
	assert.Equal(t, []string{"hammer", "start idle", "update idle", "update idle"}, r.frames(3))
	assert.Equal(t, []string{"update idle"}, r.with(""))
	r.add("bed", r.note("sleep"))
	assert.Equal(t, []string{"abort idle", "sleep"}, r.with("bed"))
}

func TestAReasonerChoosesAmongGuests(t *testing.T) {
	r := newRig(t)
	r.add("anvil", r.Leaf("hammer", "R"))
	r.add("bed", r.Leaf("sleep", "R"))
	things := utility.NewTargets(using, func(*agent) []string { return []string{"anvil", "bed"} })
	appeal := utility.ConsiderTarget("appeal", func(a *agent, thing string) float64 {
		return map[bool]float64{true: 1, false: 0.1}[a.ready == (thing == "anvil")]
	})
	r.host(utility.Reasoner(things.Option("use a thing", r.use(), appeal)))
	assert.Equal(t, []string{"start sleep", "update sleep"}, r.with(""))
	r.agent.ready = true
	assert.Equal(t, []string{"abort sleep", "start hammer", "update hammer"}, r.frames(1))
}

func TestWhatItRemembersIsKeptForEachNameUntilItIsReset(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Once(r.note("hammer")))
	r.add("bed", bt.Once(r.note("sleep")))
	r.host(bt.ResetOnLeaving(bt.Forever(r.use())))
	assert.Equal(t, []string{"hammer"}, r.frames(2))
	assert.Equal(t, []string{"sleep"}, r.with("bed"))
	r.reopen()
	assert.Empty(t, r.with("anvil"))
	require.NoError(t, r.mind.Stop(&r.agent))
	assert.Equal(t, []string{"hammer"}, r.frames(1))
}

func TestResetLeavesNothingOfAGuest(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Sequence(bt.Once(r.note("hammer")), r.Leaf("wait", "R")))
	r.host(r.use())
	fresh, first := r.checksum(), r.frames(1)
	require.NoError(t, r.mind.Reset(&r.agent, 1))
	assert.Equal(t, []string{"abort wait"}, r.Take())
	assert.Equal(t, fresh, r.checksum())
	assert.Equal(t, first, r.frames(1))
}

func TestAPanicInAGuestLeavesTheBrainAtItsOwnNodes(t *testing.T) {
	r := newRig(t)
	work := fsm.NewState("work", r.Leaf("hammer", "R"))
	work.On("boom").Do(func(*context) { panic("boom") })
	r.add("anvil", fsm.New(work))
	r.host(r.use())
	r.frames(1)
	require.Panics(t, func() { r.send("boom") })
	assert.Equal(t, "anvil", using.Get(r.mind))
	require.NoError(t, r.mind.Stop(&r.agent))
	assert.Equal(t, []string{"abort hammer", "start hammer", "update hammer"}, r.frames(1))
}

func TestTheBrainsOwnMethodsWorkFromAGuestsCallback(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Sequence(bt.Sequence(brain.Do("ask", func(*context) {
		assert.True(t, r.mind.Running("use"))
		assert.Equal(t, []int{0}, r.mind.Active())
		name, _ := r.mind.Variable(0)
		assert.Equal(t, "anvil", name)
		using.Set(r.mind, "")
	}))))
	r.host(r.use())
	r.frames(1)
	assert.Empty(t, using.Get(r.mind))
}

func TestNoFrameAllocatesOnceEachGuestHasRun(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	r, inner := newRig(t), brain.NewKey[string]("inner")
	swing, rest := fsm.NewState("swing", brain.Commit(bt.Wait[*agent](tick))), fsm.NewState[*agent]("rest", nil)
	swing.On("stop").GoTo(rest)
	rest.When(brain.HeldFor(tick, brain.Not(ready))).GoTo(swing)
	r.add("anvil", fsm.New(swing, rest))
	r.add("bed", bt.Sequence(bt.Set[*agent](count, 1), guest.Run(&r.library, inner)), inner.Is("anvil"))
	r.host(bt.Interrupt(r.use(), bt.Wait[*agent](tick)).On("stun"), count)
	var past brain.Snapshot
	round := func() {
		for _, name := range [...]string{"anvil", "bed"} {
			using.Set(r.mind, name)
			for _, event := range [...]string{"stop", "stun", "other", "other", "stop"} {
				_, _ = r.update()
				_ = r.mind.Send(&r.agent, event)
				_ = r.mind.Snapshot(&past)
				_ = r.mind.Restore(&past)
				_, _ = r.mind.Checksum()
			}
		}
		_ = r.mind.Reset(&r.agent, 1)
	}
	assert.Zero(t, testing.AllocsPerRun(5, round))
}
