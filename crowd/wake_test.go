package crowd_test

import (
	gocontext "context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/job"
)

type dream = brain.Context[*dozer]

// alike plays a game in a crowd that is awake and in one that sleeps, and returns when its member acted.
func alike(t *testing.T, game func(crowd.Options[*dozer]) *bedroom) []time.Duration {
	t.Helper()
	awake, asleep := game(crowd.Options[*dozer]{}), game(sleepy)
	want, err := awake.Checksum()
	require.NoError(t, err)
	got, err := asleep.Checksum()
	require.NoError(t, err)
	assert.Equal(t, want, got, "checksum")
	assert.Equal(t, awake.acted, asleep.acted)
	assert.Zero(t, asleep.Awake())
	return asleep.acted
}

var forever = bt.WaitForEvent[*dozer]("never")

func TestAfterMayCallASleepersBrain(t *testing.T) {
	acted := alike(t, func(options crowd.Options[*dozer]) *bedroom {
		var r *bedroom
		frame := 0
		options.After = func(d *dozer, _ brain.Status) {
			switch frame++; frame {
			case 3:
				panic("restless")
			case 5:
				assert.NoError(t, r.mind.Send(d, "knock"))
			}
		}
		r = newBedroom(t, bt.Sequence(bt.WaitForEvent[*dozer]("knock"), stir, forever), options)
		r.play(t, 2)
		require.ErrorContains(t, r.Update(beat), "restless")
		r.play(t, 10)
		return r
	})
	assert.Equal(t, []time.Duration{6 * beat}, acted)
}

// pauser suspends its child on "pause", and resumes it a second later, to be run in the next frame.
type pauser struct{ child dozing }

func (p pauser) Build(b *brain.Builder[*dozer]) brain.Node[*dozer] {
	child, until := b.Add(p.child), brain.Reserve[time.Duration](b, "until")
	return brain.Node[*dozer]{
		Kind: "pauser",
		Hear: func(c *dream, _ brain.Event) bool {
			c.Suspend(child)
			*until.Get(c) = c.Now() + time.Second
			return true
		},
		Update: func(c *dream) brain.Status {
			if at := until.Get(c); *at == 0 {
				return c.Run(child)
			} else if c.Now() >= *at {
				*at = 0
				c.Resume(child)
			}
			return brain.Running
		},
		IdleFor: func(c *dream) time.Duration {
			if at := *until.Get(c); at != 0 {
				return at - c.Now()
			}
			return brain.UntilEvent
		},
	}
}

func TestAJobThatFellDueWhileSuspendedWakesItsMember(t *testing.T) {
	count := job.New[int, int]("count")
	ask := job.Run(count, func(*dream) int { return 1 }, brain.NewKey[int]("sheep")).After(4, time.Minute)
	acted := alike(t, func(options crowd.Options[*dozer]) *bedroom {
		pool, err := job.NewPool(job.Options{}, count.Handle(func(_ gocontext.Context, n int) (int, error) { return n, nil }))
		require.NoError(t, err)
		t.Cleanup(pool.Close)
		r := newBedroom(t, pauser{bt.Sequence(ask, stir, forever)}, options)
		require.NoError(t, r.Share(pool.Board()))
		r.play(t, 2)
		require.NoError(t, r.Send(r.h, "pause"))
		r.play(t, 20)
		return r
	})
	assert.Equal(t, []time.Duration{13 * beat}, acted)
}

// leaf is a node of the game's that succeeds once it is not idle.
type leaf func(*dream) time.Duration

func (idleFor leaf) Build(*brain.Builder[*dozer]) brain.Node[*dozer] {
	return brain.Node[*dozer]{Kind: "leaf", IdleFor: idleFor, Update: func(c *dream) brain.Status {
		if idleFor(c) > 0 {
			return brain.Running
		}
		return brain.Success
	}}
}

func TestNobodySleepsOnWhatAPoolSays(t *testing.T) {
	beds := claim.NewTokens("beds")
	watch := leaf(func(c *dream) time.Duration { return time.Duration(1-beds.Free(c)) * time.Hour })
	acted := alike(t, func(options crowd.Options[*dozer]) *bedroom {
		board, err := brain.NewBoard(beds.Is(0))
		require.NoError(t, err)
		r := newBedroom(t, bt.Sequence(watch, stir, forever), options)
		require.NoError(t, r.Share(board))
		r.play(t, 3)
		beds.Set(board, 1)
		r.play(t, 3)
		return r
	})
	assert.Equal(t, []time.Duration{4 * beat}, acted)
}

// fidget is a task whose IdleFor does what it must not.
type fidget struct{ does func(*dream) }

func (*fidget) Update(*dream) brain.Status { return brain.Running }

func (f *fidget) IdleFor(c *dream) time.Duration {
	f.does(c)
	return time.Hour
}

func TestAnIdleForThatChangesTheBrainIsAFault(t *testing.T) {
	for want, does := range map[string]func(*dream){
		"fidget: its IdleFor drew a random number": func(c *dream) { c.Rand().Uint64() },
		"fidget: its IdleFor sent an event":        func(c *dream) { c.Send("knock") },
	} {
		r := newBedroom(t, brain.Task("fidget", &fidget{does}), sleepy)
		r.play(t, 1)
		assert.NotEmpty(t, r.mind.WhyAwake())
		assert.ErrorContains(t, r.Update(beat), want)
	}
}

func TestAnIdleForThatReadsTheAgentIsToldThatThereIsNone(t *testing.T) {
	r := newBedroom(t, brain.Task("fidget", &fidget{func(c *dream) { c.Agent.asked++ }}), sleepy)
	assert.ErrorContains(t, r.Update(beat), "IdleFor gets no agent")
}
