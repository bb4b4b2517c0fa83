package guest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

func TestAHostsTransitionWaitsForAGuestsWindow(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Forever(brain.Commit(r.Leaf("swing", "RS"))))
	work, flee := fsm.NewState("work", r.use()), fsm.NewState[*agent]("flee", nil).OnEnter(r.Hook("flee"))
	work.On("alarm").GoTo(flee)
	r.host(fsm.New(work, flee))
	r.frames(1)
	assert.Empty(t, r.send("alarm"))
	r.reopen()
	assert.Equal(t, []string{"update swing", "end swing", "flee"}, r.frames(1))
}

func TestEventsThatAreHeldInsideAndOutsideAGuestKeepTheirOrder(t *testing.T) {
	for _, order := range [][]string{{"inner", "outer"}, {"outer", "inner"}} {
		r := newRig(t)
		machine := func(event string, work behaviour) behaviour {
			busy, done := fsm.NewState("busy", work), fsm.NewState[*agent]("done", nil).OnEnter(r.Hook(event))
			busy.On(event).GoTo(done)
			return fsm.New(busy, done)
		}
		r.add("anvil", machine("inner", brain.Commit(bt.Wait[*agent](tick))))
		r.host(machine("outer", r.use()))
		r.frames(1)
		r.send(order[0])
		r.send(order[1])
		r.reopen()
		r.add("anvil", machine("inner", brain.Commit(bt.Wait[*agent](tick))))
		assert.Equal(t, map[string][]string{"inner": {"inner", "outer"}, "outer": {"outer"}}[order[0]], r.frames(1))
	}
}

func TestEventsAreKeptInsideAndAroundAGuest(t *testing.T) {
	for _, inside := range []bool{true, false} {
		r := newRig(t)
		strike := bt.Sequence(bt.WaitForEvent[*agent]("anim.hit"), r.note("hit"), bt.WaitForEvent[*agent]("anim.end"), r.note("end"))
		root := r.use()
		if inside {
			strike = bt.KeepEvents(strike, "anim")
		} else {
			root = bt.KeepEvents(root, "anim")
		}
		r.add("anvil", strike)
		r.host(root)
		r.frames(1)
		r.send("anim.end")
		r.send("anim.hit")
		r.reopen()
		assert.Equal(t, []string{"hit", "end"}, r.frames(2))
	}
}

func TestADelayedEventOutlastsTheGuestThatSentIt(t *testing.T) {
	r := newRig(t)
	r.add("anvil", brain.Do("light", func(c *context) { c.SendAfter(2*tick, brain.Event{Name: "hot"}) }))
	r.host(bt.Sequence(r.use(), bt.WaitForEvent[*agent]("hot"), r.note("hot")))
	assert.Empty(t, r.frames(2))
	r.reopen()
	assert.Equal(t, []string{"hot"}, r.frames(1))
}

func TestAConditionIsTimedWhileItsGuestRuns(t *testing.T) {
	r := newRig(t)
	r.agent.ready = true
	r.add("anvil", bt.Sequence(bt.WaitUntil(brain.HeldFor(2*tick, ready)), r.note("held"), r.Leaf("wait", "R")))
	r.add("bed", brain.Do("cancel", func(c *context) { c.CancelSend("*") }))
	r.host(r.use())
	for range 2 {
		assert.Empty(t, r.with("anvil"))
		assert.Empty(t, r.frames(1))
		r.reopen()
		assert.Empty(t, r.frames(1))
		assert.Contains(t, r.frames(1), "held")
		r.with("bed")
	}
}

func TestTimeInAGuestCountsThroughAStun(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Sequence(bt.WaitUntil(brain.TimeIn[*agent]("anvil").AtLeast(4*tick)), r.note("done")))
	r.host(bt.Interrupt(r.use(), bt.Wait[*agent](2*tick)).On("stun"))
	for range 2 {
		r.frames(1)
		r.send("stun")
		assert.Empty(t, r.frames(3))
		assert.Equal(t, []string{"done"}, r.frames(1))
	}
}

func TestAnInstantReactionMakesWayOnlyForAnEventThatTheGuestHears(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Sequence(bt.WaitForEvent[*agent]("go"), r.note("went")))
	r.host(bt.Interrupt(r.use(), r.note("flash")).On("hit"))
	r.frames(1)
	assert.Empty(t, append(r.send("hit"), r.send("hit")...))
	assert.Equal(t, []string{"flash"}, r.send("go"))
	assert.Equal(t, []string{"went"}, r.frames(1))
}
