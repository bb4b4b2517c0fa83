package crowd_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

func TestSpawnTakesTheLowestFreeIndexAndOldHandlesGoStale(t *testing.T) {
	def := compile(t, script{}.task())
	rapid.Check(t, func(t *rapid.T) {
		c := newColony(t, def, rapid.IntRange(1, 200).Draw(t, "first"), options{})
		live, dead := slices.Clone(c.handles), []crowd.Handle{0, c.handles[0] | 1<<31}
		for _, move := range rapid.SliceOfN(rapid.IntRange(-200, 200), 30, 100).Draw(t, "moves") {
			if move >= 0 && len(live) > 0 {
				i := move % len(live)
				require.NoError(t, c.Remove(live[i]))
				dead, live = append(dead, live[i]), slices.Delete(live, i, i+1)
				continue
			}
			free := 0
			for free < len(live) && live[free].Index() == free {
				free++
			}
			live = slices.Insert(live, free, c.spawn())
			require.Equal(t, free, live[free].Index())
		}
		require.True(t, slices.Equal(live, c.members()))
		require.Equal(t, len(live), c.Len())
		for _, h := range dead {
			require.False(t, c.Has(h))
			require.ErrorIs(t, c.Remove(h), crowd.ErrStale)
			require.ErrorIs(t, c.SetInterval(h, 2), crowd.ErrStale)
			_, err := c.Brain(h)
			require.ErrorIs(t, err, crowd.ErrStale)
		}
	})
}

func TestAMemberIsLikeANewBrainEvenInAUsedSeat(t *testing.T) {
	loot, count := brain.NewKey[[]int]("loot"), brain.NewKey[int]("count")
	def := compile(t, script{update: func(c *context) {
		brain.Push(c, loot, c.Rand().IntN(100))
		count.Set(c, count.Get(c)+1)
	}}.task(), loot.Is([]int{1}), count)
	c := newColony(t, def, 1, options{})
	c.run(3)
	require.NoError(t, c.Remove(c.handles[0]))
	h, alone := c.spawn(), def.New(0)
	assert.Equal(t, "0#2", h.String())

	mind := c.brain(h)
	for range 1000 {
		c.spawn()
	}
	runtime.GC()
	c.run(1)
	_, err := alone.Update(new(ant), tick)
	require.NoError(t, err)
	assert.Same(t, mind, c.brain(h), "brains do not move")
	var a, b brain.Snapshot
	require.NoError(t, mind.Snapshot(&a))
	require.NoError(t, alone.Snapshot(&b))
	assert.Nil(t, brain.Compare(&a, &b))
}

func TestRemoveEndsEveryRunThoughEndsPanic(t *testing.T) {
	var runs []behaviour
	var want []string
	for i := range 20 {
		want = append(want, fmt.Sprint("end ", i))
		runs = append(runs, brain.Commit(script{end: func(c *context) { c.Agent.note("end ", i); panic(i) }}.task()))
	}
	c := newColony(t, compile(t, bt.Parallel(runs...)), 1, options{})
	c.run(1)
	assert.Len(t, memberErrors(t, c.Remove(c.handles[0])), 20)
	assert.Equal(t, want, c.ants[0].notes)
	assert.Zero(t, c.Len())
}

// stubborn is a behaviour that cannot be stopped.
type stubborn struct{}

func (stubborn) Build(b *brain.Builder[*ant]) brain.Node[*ant] {
	n := b.Inline(script{}.task())
	n.Name, n.Unwind = "stubborn", func(*context) { panic("never") }
	return n
}

func TestRemoveFreesAMemberThatCannotBeStoppedOrHasNoAgent(t *testing.T) {
	c := newColony(t, compile(t, stubborn{}), 2, options{})
	c.run(1)
	require.ErrorContains(t, c.Remove(c.handles[0]), "panic: never")
	c.ants = nil
	require.ErrorContains(t, c.Remove(c.handles[1]), "member 1#1: panic in crowd_test.")
	assert.Zero(t, c.Len())
}

func TestARemovedMemberKeepsNothingAlive(t *testing.T) {
	prize, freed := brain.NewKey[*[64]int]("prize"), make(chan bool, 1)
	c := newColony(t, compile(t, script{}.task(), prize), 2, options{})
	held := new([64]int)
	runtime.SetFinalizer(held, func(*[64]int) { freed <- true })
	prize.Set(c.brain(c.handles[1]), held)
	require.NoError(t, c.SendValue(c.handles[0], "look", held))
	c.run(1)
	require.NoError(t, c.Remove(c.handles[1]))
	assert.Eventually(t, func() bool { runtime.GC(); return len(freed) > 0 }, 2*time.Second, time.Millisecond)
	runtime.KeepAlive(c)
}

func TestAllStopsWhenToldAndAllowsRemoving(t *testing.T) {
	c := newColony(t, compile(t, script{}.task()), 5, options{})
	for h := range c.All() {
		require.NoError(t, c.Remove(h))
		if h.Index() == 2 {
			break
		}
	}
	assert.Equal(t, c.handles[3:], c.members())
}

func TestAFullCrowdRefusesMembersAndEvents(t *testing.T) {
	c := newColony(t, compile(t, script{}.task()), 0, options{})
	c.Fill()
	_, err := c.Spawn(1)
	assert.ErrorContains(t, err, "the crowd is full")
	assert.ErrorContains(t, c.Send(0, "one more"), "events are waiting already")
}
