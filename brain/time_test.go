package brain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

func TestTimeInCountsFromTheEntryOfAState(t *testing.T) {
	watch, search, rest := fsm.NewState[*sentry]("watch", nil), fsm.NewState[*sentry]("search", nil), fsm.NewState[*sentry]("rest", nil)
	watch.After(2 * time.Second).GoTo(search)
	search.When(brain.TimeIn[*sentry]("search").AtLeast(3 * time.Second)).GoTo(rest)
	mind, s := postSentry(t, fsm.New(watch, search, rest)), new(sentry)
	assert.Equal(t, 5, secondsUntil(t, mind, s, func(brain.Status) bool { return mind.Running("rest") }))
}

func TestHeldForCountsAgainAfterABreak(t *testing.T) {
	sees := brain.If("sees", func(s *sentry) bool { return s.sees })
	watch, alarm := fsm.NewState[*sentry]("watch", nil), fsm.NewState[*sentry]("alarm", nil)
	watch.When(brain.HeldFor(2*time.Second, sees)).GoTo(alarm)
	mind, s := postSentry(t, fsm.New(watch, alarm)), new(sentry)
	for frame, visible := range []bool{false, true, true, false, true, true, true} {
		s.sees = visible
		_, err := mind.Update(s, time.Second)
		require.NoError(t, err)
		assert.Equal(t, frame == 6, mind.Running("alarm"), "frame %d", frame)
	}

	_, err := brain.Compile[*sentry](brain.HeldFor(-time.Second, sees))
	assert.ErrorContains(t, err, "is negative")
}

func TestADelayedEventComesOnTimeUnlessItIsCancelled(t *testing.T) {
	boom := brain.Event{Name: "bomb.boom"}
	armed := fsm.NewState[*sentry]("armed", nil).OnEnter(func(c *brain.Context[*sentry]) { c.SendAfter(3*time.Second, boom) })
	gone := fsm.NewState[*sentry]("gone", nil)
	armed.On("bomb.boom").GoTo(gone)
	armed.On("defused").Do(func(c *brain.Context[*sentry]) { c.CancelSend("bomb") })
	mind, s := postSentry(t, fsm.New(armed, gone)), new(sentry)

	for name, c := range map[string]struct {
		then func() error
		want int
	}{
		"left alone":            {func() error { return nil }, 2},
		"hurried by the game":   {func() error { return mind.SendAfter(time.Second, boom) }, 0},
		"cancelled by the game": {func() error { return mind.CancelSend("bomb") }, -1},
		"cancelled by a signal": {func() error { return mind.SendSignal(s, brain.NewSignal("defused")) }, -1},
	} {
		require.NoError(t, mind.Reset(s, 1))
		require.NoError(t, mind.Start(s))
		require.NoError(t, c.then())
		assert.Equal(t, c.want, secondsUntil(t, mind, s, func(brain.Status) bool { return mind.Running("gone") }), name)
	}
}

func TestASignalLeavesABrainAsItsNameWould(t *testing.T) {
	left, right := fsm.NewState[*sentry]("left", nil), fsm.NewState[*sentry]("right", nil)
	left.On("turn").GoTo(right)
	right.On("turn").GoTo(left)
	signalled, s, turn := postSentry(t, fsm.New(left, right)), new(sentry), brain.NewSignal("turn")
	sent := signalled.Definition().New(1)
	for i := range 5 {
		require.NoError(t, signalled.SendSignal(s, turn))
		require.NoError(t, sent.Send(s, turn.String()))
		assert.Equal(t, i%2 == 0, signalled.Running("right"))
		want, err := sent.Checksum()
		require.NoError(t, err)
		got, err := signalled.Checksum()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	assert.Empty(t, brain.NewSignal("").String())
}

func TestABrainSaysWhenItIsNextDue(t *testing.T) {
	sees := brain.If("sees", func(s *sentry) bool { return s.sees })
	mind, s := postSentry(t, bt.Sequence(bt.Wait[*sentry](3*time.Second), bt.WaitForEvent[*sentry]("noise"), bt.WaitUntil(sees))), new(sentry)
	update := func(dt time.Duration) {
		_, err := mind.Update(s, dt)
		require.NoError(t, err)
	}
	update(0)
	update(time.Second)
	assert.Equal(t, 2*time.Second, mind.IdleFor())
	assert.Empty(t, mind.WhyAwake())
	update(2 * time.Second)
	assert.Equal(t, brain.UntilEvent, mind.IdleFor())
	require.NoError(t, mind.Send(s, "noise"))
	update(0)
	assert.Zero(t, mind.IdleFor())
	assert.Contains(t, mind.WhyAwake(), "wait until")
}
