package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheQueueKeepsItsOrderAndDoesNotGrowWithUse(t *testing.T) {
	s := chain(1)
	for i := range MaxEvents {
		require.True(t, s.Enqueue(Offer{Value: i}))
	}
	require.False(t, s.Enqueue(Offer{}))
	for i := range 20 * MaxEvents {
		e, _ := dequeue(s)
		require.Equal(t, i, e.Value)
		require.True(t, s.Enqueue(Offer{Value: i + MaxEvents}))
	}
	assert.Less(t, cap(s.Mail.Queue), 4*MaxEvents)
	s.DropQueue()
	_, ok := dequeue(s)
	assert.False(t, ok)
}

func TestAHeldEventWaitsForItsWindowAndItsHolder(t *testing.T) {
	s := chain(3, 2)
	next := func() string { e, _ := dequeue(s); return e.Name }
	s.Begin(1)
	s.Begin(2)
	s.Offer().Name = "held"
	require.True(t, s.Defer(1, 1, 2, false))
	s.Enqueue(Offer{Name: "first"})
	assert.Equal(t, "first", next())
	s.Marks(s.Prog.SuspendedAt).Set(1)
	s.Recount()
	assert.Empty(t, next())

	s.Marks(s.Prog.SuspendedAt).Clear(1)
	s.ClearRunning(2)
	s.Enqueue(Offer{Name: "second"})
	assert.Equal(t, []string{"held", "second", ""}, []string{next(), next(), next()})

	for range MaxEvents {
		require.True(t, s.Defer(1, 1, 2, false))
	}
	assert.False(t, s.Defer(1, 1, 2, false))
	s.DropHeld()
	assert.Empty(t, next())
}

func TestDrainWaitsForADeliveryInProgress(t *testing.T) {
	s, drains := chain(2), 0
	s.Prog.Listeners.Add(0)
	s.Prog.Callbacks[0].Hear = func(*State, Event) bool { drains++; return false }
	s.Begin(0)
	s.Drain()
	s.Enqueue(Offer{Scope: Everywhere})
	s.Flags |= Delivering
	s.Drain()
	assert.Zero(t, drains)
	s.Flags &^= Delivering
	s.Drain()
	assert.Equal(t, 1, drains)

	assert.False(t, s.TakenIn(0))
	s.Marks(s.Prog.TakenAt).Set(1)
	assert.True(t, s.TakenIn(0))
}
