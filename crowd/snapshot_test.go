package crowd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

func TestARestoredCrowdRepeatsItself(t *testing.T) {
	h := newHive(t, 300, 2)
	var snapshot crowd.Snapshot
	var board brain.Snapshot
	for range 6 {
		h.run(4)
		require.NoError(t, h.Remove(h.members()[5]))
		require.NoError(t, h.Snapshot(&snapshot))
		require.NoError(t, h.board.Snapshot(&board))
		ants, then := slices.Clone(h.ants), h.outcome()
		h.run(10)
		want := h.outcome()

		require.NoError(t, h.Restore(&snapshot))
		require.NoError(t, h.board.Restore(&board))
		h.ants = ants
		require.True(t, then == h.outcome())
		h.run(10)
		require.True(t, want == h.outcome())
	}
}

func TestRestoreKeepsAttachmentsAndBringsBackBoards(t *testing.T) {
	c := newColony(t, compile(t, noting("work"), rumour), 2, options{})
	require.NoError(t, c.brain(c.handles[1]).Share(newBoard(t, rumour.Is(7))))
	c.run(1)
	var snapshot crowd.Snapshot
	require.NoError(t, c.Snapshot(&snapshot))
	syncs := 0
	c.brain(c.handles[0]).Observe(observer(func(r brain.Record) {
		if r.Kind == brain.Synced {
			syncs++
		}
	}))
	require.NoError(t, c.Remove(c.handles[1]))
	usurper := c.spawn()
	c.run(1)

	require.NoError(t, c.Restore(&snapshot))
	assert.Equal(t, 2, syncs)
	assert.False(t, c.Has(usurper))
	assert.EqualValues(t, 7, rumour.Get(c.brain(c.handles[1])))
	assert.Equal(t, []string{"start work"}, c.ants[1].notes, "restoring calls nothing")
}

func TestASnapshotOwnsItsEventsAndSuitsAnotherCrowd(t *testing.T) {
	def := compile(t, script{hear: func(c *context, e brain.Event) {
		noteEvent(c, e)
		e.Value.([]int)[0]++
	}}.task())
	c, other := newColony(t, def, 100, options{}), newColony(t, def, 0, options{})
	require.NoError(t, c.SendValue(c.handles[99], "list", []int{1}))
	var snapshot crowd.Snapshot
	require.NoError(t, c.Snapshot(&snapshot))
	c.run(1)
	other.ants = c.ants
	for range 2 {
		require.NoError(t, other.Restore(&snapshot))
		other.run(1)
	}
	assert.Equal(t, []string{"list [1]", "list [1]", "list [1]"}, c.ants[99].notes)
}

func TestABadSnapshotChangesNothing(t *testing.T) {
	c, other := newColony(t, compile(t, noting("a")), 2, options{}), newColony(t, compile(t, noting("a")), 1, options{})
	before := c.checksum()
	var snapshot crowd.Snapshot
	require.NoError(t, other.Snapshot(&snapshot))
	require.ErrorContains(t, c.Restore(&snapshot), "another definition")
	require.ErrorContains(t, c.Restore(nil), "is nil")
	require.ErrorContains(t, c.Snapshot(nil), "is nil")

	circle := make([]any, 1)
	circle[0] = circle
	require.NoError(t, other.SendValue(other.handles[0], "loop", circle))
	require.ErrorContains(t, other.Snapshot(&snapshot), `the event "loop" for member 0#1`)
	_, err := other.Checksum()
	require.ErrorContains(t, err, "contains itself")
	require.ErrorContains(t, c.Restore(&snapshot), "is empty")
	assert.Equal(t, before, c.checksum())
}

func TestTheChecksumSeesEveryKindOfChange(t *testing.T) {
	def, seen := compile(t, searching, friend), map[uint64]string{}
	for name, change := range map[string]func(*colony) error{
		"nothing":    func(*colony) error { return nil },
		"frame":      func(c *colony) error { return c.Update(0) },
		"queue":      func(c *colony) error { c.ants[0].acc = 9; return c.Update(0) },
		"removal":    func(c *colony) error { return c.Remove(c.handles[0]) },
		"generation": func(c *colony) error { defer c.spawn(); return c.Remove(c.handles[0]) },
		"interval":   func(c *colony) error { return c.SetInterval(c.handles[0], 2) },
		"variable":   func(c *colony) error { return c.brain(c.handles[0]).SetVariable(0, c.handles[0]) },
		"event":      func(c *colony) error { return c.Send(c.handles[0], "a") },
		"name":       func(c *colony) error { return c.Send(c.handles[0], "b") },
		"recipient":  func(c *colony) error { return c.Send(0, "a") },
		"value":      func(c *colony) error { return c.SendValue(c.handles[0], "a", 1) },
	} {
		c := newColony(t, def, 1, options{Expansions: 1})
		require.NoError(t, change(c))
		require.NotContains(t, seen, c.checksum(), name)
		seen[c.checksum()] = name
	}
}

func TestRollingBackDoesNotAllocate(t *testing.T) {
	c := newColony(t, compile(t, searching, friend), 200, options{})
	var snapshot crowd.Snapshot
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		require.NoError(t, c.Snapshot(&snapshot))
		c.run(1)
		require.NoError(t, c.Restore(&snapshot))
		c.checksum()
	}))
}
