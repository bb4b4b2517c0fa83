package crowd_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

func TestRequestsAreGrantedAtTheFramesEndInTheMembersOrder(t *testing.T) {
	var c *colony
	var calls []string
	say := func(what string) func(crowd.Handle) {
		return func(h crowd.Handle) { calls = append(calls, fmt.Sprint(what, " ", h)) }
	}
	c = newColony(t, compile(t, script{
		end: func(ctx *context) {
			self := crowd.Self(ctx)
			say("end")(self)
			crowd.Later(ctx, func() { say("mourn")(self) })
		},
		update: func(ctx *context) {
			ctx.Agent.acc++
			switch ctx.Agent.id {
			case 0:
				crowd.Spawn(ctx, 1, say("born"))
				crowd.Later(ctx, nil)
			case 70, 140:
				crowd.Remove(ctx, c.handles[199], say("gone"))
				crowd.Spawn(ctx, 1, say("born"))
			}
		},
	}.task()), 200, options{Workers: 4})
	c.run(1)
	assert.Equal(t, []string{"born 200#1", "end 199#1", "gone 199#1", "born 199#2", "born 201#1", "mourn 199#1"}, calls)
	assert.EqualValues(t, 1, c.ants[199].acc, "a member that is to be removed still has its frame")
}

func TestLaterMayChangeTheCrowdButNotRunIt(t *testing.T) {
	var c *colony
	c = newColony(t, compile(t, script{update: func(ctx *context) {
		self := crowd.Self(ctx)
		crowd.Later(ctx, func() {
			assert.ErrorIs(t, c.Update(0), crowd.ErrBusy)
			assert.NoError(t, c.Remove(self))
			panic("late")
		})
	}}.task()), 2, options{})
	require.EqualError(t, c.Update(tick), "crowd: member 0#1: panic: late\ncrowd: member 1#1: panic: late")
	assert.Zero(t, c.Len())
}

func TestRequestsFromOutsideAFrameWaitForTheCallOrTheNextUpdate(t *testing.T) {
	var c *colony
	c = newColony(t, compile(t, script{
		hear:   func(ctx *context, _ brain.Event) { crowd.Remove(ctx, crowd.Self(ctx), nil) },
		update: func(ctx *context) { ctx.Agent.acc++ },
		end:    func(ctx *context) { crowd.Remove(ctx, c.handles[ctx.Agent.id^1], nil) },
	}.task()), 4, options{})
	c.run(1)
	require.NoError(t, c.Remove(c.handles[0]))
	assert.Equal(t, c.handles[2:], c.members())

	require.NoError(t, c.brain(c.handles[2]).Send(&c.ants[2], "die"))
	require.ErrorContains(t, c.Snapshot(new(crowd.Snapshot)), "call Update first")
	c.run(1)
	assert.Zero(t, c.Len())
	assert.EqualValues(t, 1, c.ants[3].acc)
}

func TestRequestsThatNeverSettleAreAnError(t *testing.T) {
	var c *colony
	c = newColony(t, compile(t, script{end: func(ctx *context) {
		crowd.Spawn(ctx, 1, func(h crowd.Handle) {
			if mind, err := c.Brain(h); err == nil && mind.Start(&c.ants[0]) == nil {
				_ = c.Remove(h)
			}
		})
	}}.task()), 1, options{})
	c.run(1)
	require.ErrorContains(t, c.Remove(c.handles[0]), "requests did not settle")
	c.run(1)
}

func TestTheFunctionsForCallbacksAreFaultsOutsideACrowd(t *testing.T) {
	_, err := compile(t, script{update: func(c *context) {
		crowd.Send(c, crowd.Self(c), "hello")
		crowd.Spawn(c, 1, nil)
	}}.task()).New(1).Update(new(ant), tick)
	for _, function := range []string{"Self", "Send", "Spawn"} {
		assert.ErrorContains(t, err, function+": the brain is not in a crowd")
	}
}
