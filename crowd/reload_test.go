package crowd_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/run"
)

func noting(name string) behaviour {
	return brain.Named(name, script{
		start: func(c *context) { c.Agent.note("start ", name) },
		end:   func(c *context) { c.Agent.note("end ", name) },
		hear:  noteEvent,
	}.task())
}

func TestReloadMovesEveryMemberAndKeepsThemSideBySide(t *testing.T) {
	name := brain.NewKey[string]("name")
	odd := brain.If("odd", func(a *ant) bool { return a.id%2 == 1 })
	tree := func(even string) behaviour {
		return brain.Named("root", bt.Selector(brain.Named("odd", bt.Sequence(odd, noting("kept"))), noting(even)))
	}
	next := compile(t, tree("new"), name)
	c := newColony(t, compile(t, tree("old"), name), 100, options{})
	c.run(1)
	mind := c.brain(c.handles[99])
	name.Set(mind, "Adam")
	require.NoError(t, c.Send(c.handles[99], "hello"))

	_, err := c.Reload(nil)
	require.ErrorContains(t, err, "the definition is nil")
	reports, err := c.Reload(next)
	require.NoError(t, err)
	require.Len(t, reports, 50)
	assert.Equal(t, c.handles[2], reports[1].Handle)
	assert.Contains(t, reports[1].String(), "fresh root/old")

	runtime.GC()
	last := c.spawn()
	c.run(1)
	assert.Equal(t, []string{"start old", "end old", "start new"}, c.ants[98].notes)
	assert.Equal(t, []string{"start kept", "hello <nil>"}, c.ants[99].notes)
	assert.Equal(t, []string{"start new"}, c.ants[100].notes)
	assert.Equal(t, "Adam", name.Get(mind))
	a, b := run.OfBrain(mind), run.OfBrain(c.brain(last))
	assert.Equal(t, a.Prog.Nth(a.Mem, 1), b.Mem)
	assert.Same(t, next, c.Definition())
}

func TestAMembersReportIsThatOfALoneBrain(t *testing.T) {
	name := brain.NewKey[string]("name")
	def, next := compile(t, noting("work")), compile(t, noting("work"), name)
	c, lone := newColony(t, def, 2, options{}), def.New(1)
	c.run(1)
	_, err := lone.Update(new(ant), 1)
	require.NoError(t, err)

	want, err := lone.Reload(new(ant), next)
	require.NoError(t, err)
	require.True(t, len(want.Kept) > 0 && len(want.Fresh) > 0)
	reports, err := c.Reload(next)
	require.NoError(t, err)
	assert.Equal(t, []crowd.Report{{Handle: c.handles[0], Report: want}, {Handle: c.handles[1], Report: want}}, reports)

	want, err = lone.Reload(new(ant), next)
	require.NoError(t, err)
	got, err := c.brain(c.handles[1]).Reload(new(ant), next)
	require.NoError(t, err)
	assert.Equal(t, want, got, "on its own, a member has a report even if all is kept")
}

func TestAPanicDoesNotLeaveAMemberOnTheOldDefinition(t *testing.T) {
	count := brain.NewKey[int]("count")
	for root, want := range map[*bt.ParallelBehaviour[*ant]]int{
		bt.Parallel(script{end: func(*context) { panic("never") }}.task()): 5,
		bt.Parallel[*ant](stubborn{}):                                      0,
	} {
		c := newColony(t, compile(t, root, count), 2, options{})
		c.run(1)
		count.Set(c.brain(c.handles[1]), 5)
		_, err := c.Reload(compile(t, noting("new"), count))
		require.ErrorContains(t, err, "member 0#1: panic: never")
		c.run(1)
		assert.Equal(t, []string{"start new"}, c.ants[1].notes)
		assert.Equal(t, want, count.Get(c.brain(c.handles[1])))
	}
}

func TestAMemberReloadedOnItsOwnRunsButCannotBeSaved(t *testing.T) {
	c := newColony(t, compile(t, noting("old")), 2, options{})
	var snapshot crowd.Snapshot
	require.NoError(t, c.Snapshot(&snapshot))
	_, err := c.brain(c.handles[1]).Reload(&c.ants[1], compile(t, noting("new")))
	require.NoError(t, err)
	c.run(1)
	_, err = c.Save()
	require.ErrorContains(t, err, "member 1#1: its brain was reloaded on its own")
	require.ErrorContains(t, c.Snapshot(new(crowd.Snapshot)), "reload the whole crowd")
	require.NoError(t, c.Restore(&snapshot))
	c.run(1)
	assert.Equal(t, []string{"start new", "start old"}, c.ants[1].notes)
}
