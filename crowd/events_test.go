package crowd_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

func noteEvent(c *context, e brain.Event) { c.Agent.note(e.Name, " ", e.Value) }

func TestEventsArriveNextFrameInTheOrderOfTheirSenders(t *testing.T) {
	var c *colony
	c = newColony(t, compile(t, script{hear: noteEvent, update: func(ctx *context) {
		if ctx.Frame() == 1 && ctx.Agent.id%100 == 0 {
			crowd.SendValue(ctx, c.handles[150], "a", ctx.Agent.id)
			crowd.SendValue(ctx, c.handles[150], "b", ctx.Agent.id)
		}
	}}.task()), 300, options{Workers: 4})
	c.run(1)
	require.NoError(t, c.Send(c.handles[150], "outside"))
	assert.Empty(t, c.ants[150].notes)
	c.run(2)
	assert.Equal(t, []string{"a 0", "b 0", "a 100", "b 100", "a 200", "b 200", "outside <nil>"}, c.ants[150].notes)
}

func TestAnEventForARemovedMemberDoesNotReachItsSuccessor(t *testing.T) {
	c := newColony(t, compile(t, script{hear: noteEvent}.task()), 1, options{})
	require.NoError(t, c.Send(c.handles[0], "late"))
	require.NoError(t, c.Send(12345, "lost"))
	require.NoError(t, c.Remove(c.handles[0]))
	c.spawn()
	c.run(1)
	assert.Empty(t, c.ants[0].notes)
}

func TestOtherGoroutinesMaySendDuringFrames(t *testing.T) {
	c := newColony(t, compile(t, script{hear: noteEvent}.task()), 200, options{Workers: 2})
	var senders sync.WaitGroup
	var want []string
	for i := range 300 {
		want = append(want, fmt.Sprint("n ", i))
	}
	for _, to := range c.handles[62:66] {
		senders.Add(1)
		go func() {
			defer senders.Done()
			for i := range want {
				assert.NoError(t, c.SendValue(to, "n", i))
			}
		}()
	}
	c.run(50)
	senders.Wait()
	c.run(1)
	for _, a := range c.ants[62:66] {
		assert.Equal(t, want, a.notes)
	}
}

func TestBadEventsAreFaults(t *testing.T) {
	c := newColony(t, compile(t, script{hear: func(c *context, _ brain.Event) { c.Agent.acc++ }, update: func(c *context) {
		if c.Frame() > 1 {
			return
		}
		for range 1024 + c.Agent.id%2 {
			crowd.Send(c, crowd.Self(c), "echo")
		}
		if c.Agent.id == 2 {
			crowd.Send(c, crowd.Self(c), "")
		}
	}}.task()), 3, options{})
	require.ErrorContains(t, c.Send(c.handles[0], ""), "has no name")
	errs := memberErrors(t, c.Update(tick))
	require.Len(t, errs, 2)
	assert.ErrorContains(t, errs[0], `member 1#1: script: crowd: Send: cannot send "echo" after 1024 events`)
	assert.ErrorContains(t, errs[1], "has no name")
	c.run(1)
	assert.Equal(t, []uint64{1024, 1024, 1024}, []uint64{c.ants[0].acc, c.ants[1].acc, c.ants[2].acc})
}
