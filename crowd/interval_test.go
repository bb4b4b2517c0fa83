package crowd_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

func TestFramesAreEvenWhicheverMembersHaveAnInterval(t *testing.T) {
	updates := 0
	c := newColony(t, compile(t, script{update: func(*context) { updates++ }}.task()), 400, options{})
	for i, h := range c.handles {
		require.NoError(t, c.SetInterval(h, []int{4, 1, 10, 10}[i%4]))
	}
	for round := range 3 {
		for range 20 {
			updates = 0
			c.run(1)
			require.Equal(t, 100/4+100+200/10, updates)
		}
		if round == 0 {
			require.NoError(t, c.Remove(c.handles[2]))
			require.NoError(t, c.SetInterval(c.spawn(), 10))
		}
	}
	for _, frames := range []int{0, -1, 1001} {
		assert.ErrorContains(t, c.SetInterval(c.handles[0], frames), "use 1 to 1000")
	}
}

func TestNoTimeIsLostAndNobodyStarvesHoweverIntervalsChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var now time.Duration
		waited := make([]int, 5)
		c := newColony(t, compile(t, script{update: func(c *context) {
			require.Equal(t, now, c.Now())
			waited[c.Agent.id] = 0
		}}.task()), len(waited), options{})
		for range 40 {
			dt := time.Duration(rapid.IntRange(0, 50).Draw(t, "dt"))
			intervals := rapid.SliceOfN(rapid.IntRange(1, 6), 5, 5).Draw(t, "intervals")
			for i, h := range c.handles {
				require.NoError(t, c.SetInterval(h, intervals[i]))
				waited[i]++
			}
			now += dt
			require.NoError(t, c.Update(dt))
			for i := range waited {
				require.Less(t, waited[i], intervals[i])
			}
		}
	})
}

func TestAnEventWakesAMemberAndItsTimersCountFromThen(t *testing.T) {
	calm, alert, over := fsm.NewState[*ant]("calm", nil), fsm.NewState("alert", bt.Wait[*ant](time.Hour)), fsm.NewState[*ant]("over", nil)
	calm.On("noise").GoTo(alert)
	alert.After(3 * tick).GoTo(over)
	var deltas []time.Duration
	c := newColony(t, compile(t, fsm.New(calm, alert, over)), 1, options{
		Before: func(_ *ant, dt time.Duration) { deltas = append(deltas, dt) },
	})
	h := c.handles[0]
	c.run(1)
	require.NoError(t, c.SetInterval(h, 100))
	c.run(50)
	require.NoError(t, c.Send(h, "noise"))
	c.run(1)
	assert.Equal(t, []time.Duration{tick, 50 * tick, tick}, deltas)
	require.NoError(t, c.SetInterval(h, 1))
	c.run(1)
	assert.True(t, c.brain(h).Running("alert"))
	c.run(1)
	assert.True(t, c.brain(h).Running("over"))
}

func TestSkippedTimeGoesToWhatRanBeforeTheEvent(t *testing.T) {
	walking := func(name string) behaviour {
		return bt.Forever(brain.Do(name, func(c *context) { c.Agent.note(name, " ", c.Delta()) }))
	}
	stumbling := script{update: func(c *context) {
		if c.Delta() > tick {
			panic("trips")
		}
	}}.task()
	for first, want := range map[*fsm.State[*ant]][]string{
		fsm.NewState("patrol", walking("patrol")): {"patrol 10ms", "patrol 500ms", "chase 10ms"},
		fsm.NewState("patrol", stumbling):         {"chase 10ms"},
	} {
		chase := fsm.NewState("chase", walking("chase"))
		first.On("noise").GoTo(chase)
		c := newColony(t, compile(t, fsm.New(first, chase)), 1, options{})
		c.run(1)
		require.NoError(t, c.SetInterval(c.handles[0], 100))
		c.run(50)
		require.NoError(t, c.Send(c.handles[0], "noise"))
		assert.Equal(t, len(want) == 1, c.Update(tick) != nil, "a panic is reported, and does not lose the event")
		assert.Equal(t, want, c.ants[0].notes)
	}
}
