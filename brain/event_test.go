package brain_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/internal/run"
)

// listening runs its children at once, logs what it hears, and takes one event.
func listening(log *impLog, name, takes string, children ...impBehaviour) impBehaviour {
	return altered(atOnce(children...), func(n *impNode) {
		n.Name = name
		n.Hear = func(c *impContext, e brain.Event) bool {
			log.Hook(name + " hears " + e.Name)(c)
			return e.Name == takes
		}
	})
}

func hearing(hear func(*impContext, brain.Event), children ...impBehaviour) impBehaviour {
	return altered(atOnce(children...), func(n *impNode) {
		n.Hear = func(c *impContext, e brain.Event) bool { hear(c, e); return true }
	})
}

func TestEventsGoInnermostFirstAndTakingHidesThemFromAncestorsOnly(t *testing.T) {
	log := new(impLog)
	s := stepping(t, listening(log, "root", "",
		listening(log, "left", "", atOnce(listening(log, "deep", "mine"))),
		listening(log, "right", ""),
		oneByOne(idling(), listening(log, "not running", "")),
	))
	s.Step()
	seen := watch(s.Brain)
	s.Send("mine")
	assert.Equal(t, []string{"deep hears mine", "right hears mine"}, log.Take())
	s.Send("any")
	assert.Equal(t, []string{"deep hears any", "left hears any", "right hears any", "root hears any"}, log.Take())
	assert.Equal(t, []string{"sent mine", "taken deep mine", "sent any", "dropped any"}, seen.take())
}

func TestSendStartsTheRootAndRunsToCompletion(t *testing.T) {
	watchedOrNot(t, func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp]) {
		var heard []string
		var s *braintest.Stepper[*imp]
		s = start(altered(hearing(func(c *impContext, e brain.Event) {
			if e.Name == "a" {
				c.SendValue("b", 2)
				s.Send("c")
			}
			assert.Equal(t, e, c.Event())
			heard = append(heard, fmt.Sprint(e))
		}, brain.Action("calm", func(c *impContext) brain.Status {
			assert.Zero(t, c.Event())
			return brain.Running
		})), func(n *impNode) { n.Start = func(c *impContext) { c.Send("born") } }))

		require.NoError(t, s.Brain.SendValue(s.Agent, "a", 1))
		require.NoError(t, s.Brain.SendValue(s.Agent, "a", 3))
		s.Send("d")
		s.Step()
		assert.Equal(t, []string{"{born <nil>}", "{a 1}", "{b 2}", "{c <nil>}", "{a 3}", "{b 2}", "{c <nil>}", "{d <nil>}"}, heard)
	})
}

func TestWhatIsSuspendedHearsNothing(t *testing.T) {
	log := new(impLog)
	s := stepping(t, listening(log, "root", "", stunnable(listening(log, "inner", ""))))
	s.Step()
	s.Agent.stunned = true
	s.Step()
	s.Send("a")
	require.NoError(t, s.Brain.Suspend(s.Agent))
	s.Send("b")
	assert.Equal(t, []string{"root hears a"}, log.Take())
}

func TestAVigilantNodeIsUpdatedAndHearsWhileSuspended(t *testing.T) {
	log := new(impLog)
	s := stepping(t, built(func(b *impBuilder) impNode {
		self := run.DraftOf(b).Self()
		self.Vigilant, self.PollsSuspended = true, true
		n := b.Inline(listening(log, "sentry", ""))
		n.Update = func(c *impContext) brain.Status { log.Hook("update")(c); return brain.Running }
		return n
	}))
	s.Step()
	require.NoError(t, s.Brain.Suspend(s.Agent))
	s.Step()
	s.Send("a")
	assert.Equal(t, []string{"update", "update", "sentry hears a"}, log.Take())
}

func TestHeldEventsAreOfferedAgainInOrderWhenTheWindowCloses(t *testing.T) {
	log := new(impLog)
	s := stepping(t, hearing(func(c *impContext, e brain.Event) {
		if c.Hold(1) {
			assert.True(t, run.Of(c).Defer(0, 0, 1, false))
		} else {
			log.Hook("act on " + e.Name)(c)
		}
	}, oneByOne(brain.Commit(log.Leaf("swing", "RRS")), log.Leaf("next", "R"))))
	s.Step()
	s.Send("a")
	s.Send("b")
	s.Steps(2)
	assert.Equal(t, []string{"start swing", "update swing", "update swing", "update swing", "end swing", "act on a", "act on b"}, log.Take())
}

func TestEventFaultsLeaveTheBrainUsable(t *testing.T) {
	s := stepping(t, hearing(func(c *impContext, e brain.Event) {
		c.Agent.count++
		switch e.Name {
		case "echo":
			c.Send("echo")
		case "flood":
			for range 1025 {
				c.Send("drop")
			}
		case "nameless":
			c.Send("")
		case "run":
			c.Run(1)
		}
	}, idling()))
	for _, test := range []struct {
		event, want string
		heard       int
	}{
		{"echo", `events did not settle: "echo"`, 10_001},
		{"flood", "the queue is full with 1024 events", 1025},
		{"nameless", "the event has no name", 1},
		{"", "the event has no name", 0},
		{"run", "while an event was being delivered", 1},
	} {
		s.Agent.count = 0
		require.ErrorContains(t, s.Brain.Send(s.Agent, test.event), test.want)
		s.Step()
		assert.Equal(t, test.heard, s.Agent.count, test.event)
	}
}

func TestAPanicInTheOnlyListenerLeavesNoEventBehind(t *testing.T) {
	var atEnd brain.Event
	s := stepping(t, altered(hearing(func(*impContext, brain.Event) { panic("deaf") }), func(n *impNode) {
		n.End = func(c *impContext, _ brain.Status) { atEnd = c.Event() }
	}))
	s.Step()
	assert.Panics(t, func() { s.Send("a") })
	s.Stop()
	assert.Zero(t, atEnd)
}
