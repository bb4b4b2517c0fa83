package profile

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/guest"
)

func TestANodeKeepsItsCostThroughAReload(t *testing.T) {
	steps := func(name string) behaviour { return bt.Sequence(do(name)) }
	first := compile(t, bt.Sequence(do("stays"), do("goes"), steps("a"), steps("b"), brain.Named("edited", steps("old"))))
	second := compile(t, bt.Sequence(do("new"), steps("c"), steps("a"), steps("b"), do("stays"), brain.Named("edited", steps("young"))))
	p := profiler(t, 1)
	c, _ := muster(t, first, 1, crowd.Options[*agent]{})
	march(t, p, c, 10)
	_, err := c.Reload(second)
	require.NoError(t, err)
	assert.Equal(t, map[string]int64{
		"sequence": 14, "new": 4, "stays": 14, "goes (gone)": 10,
		"sequence/sequence": 4, "sequence/sequence/c": 4,
		"sequence/sequence[2]": 14, "sequence/sequence[2]/a": 14,
		"sequence/sequence[3]": 14, "sequence/sequence[3]/b": 14,
		"edited": 14, "edited/young": 4, "edited/old (gone)": 10,
	}, march(t, p, c, 4).calls())

	costs := map[string]float64{}
	assert.EqualValues(t, 7, p.Costs(func(path string, _, _ time.Duration, calls float64) { costs[path] = calls }))
	assert.InDelta(t, 4.0/14, costs["new"], 1e-9)
	assert.NotContains(t, costs, "goes")

	_, err = c.Reload(first)
	require.NoError(t, err)
	calls := march(t, p, c, 2).calls()
	assert.Equal(t, [3]int64{12, 4, 16}, [3]int64{calls["goes"], calls["new (gone)"], calls["sequence/sequence/a"]})
}

func TestOldDefinitionsAreLetGo(t *testing.T) {
	p := profiler(t, 1)
	for range 20 {
		play(t, p, spawn(compile(t, bt.Sequence(do("a"), do("a"))), 1), 2)
	}
	assert.Len(t, p.totals.tree.root.versions, keptVersions)
	assert.Equal(t, map[string]int64{"sequence": 40, "a": 40, "a[2]": 40}, p.Profile().calls())
}

func TestGuestsAreProfiledWhereTheyRun(t *testing.T) {
	mood, tool := brain.NewKey[string]("mood"), brain.NewKey[string]("tool")
	var library guest.Library[*agent]
	require.NoError(t, library.Add("work", guest.Run(&library, tool)))
	require.NoError(t, library.Add("axe", busy("chop")))
	require.NoError(t, library.Add("rest", busy("sit")))
	p, minds := profiler(t, 1), spawn(compile(t, brain.Named("day", guest.Run(&library, mood)), mood.Is("work"), tool.Is("axe")), 1)

	nodes := play(t, p, minds, 4).Nodes
	for i, id := range minds[0].Active() {
		assert.Equal(t, minds[0].Outline().Path(id), nodes[i].Path)
	}
	require.NoError(t, library.Add("axe", bt.Sequence(busy("chop"))))
	play(t, p, minds, 2)
	mood.Set(minds[0], "rest")
	assert.Equal(t, map[string]int64{
		"day": 16, "day/work": 6, "day/work/guest": 6, "day/work/guest/axe": 6, "day/work/guest/axe/chop (gone)": 4,
		"day/work/guest/axe/sequence": 2, "day/work/guest/axe/sequence/chop": 2, "day/rest": 10, "day/rest/sit": 10,
	}, play(t, p, minds, 10).calls())
}

func TestPastTheLimitAGuestIsChargedToItsSite(t *testing.T) {
	mood := brain.NewKey[string]("mood")
	var library guest.Library[*agent]
	p, minds := profiler(t, 1), spawn(compile(t, guest.Run(&library, mood)), 1)
	p.totals.tree.guestRows = maxGuestRows - 1
	for i := range 3 {
		require.NoError(t, library.Add(fmt.Sprint("mood ", i), busy("act")))
		mood.Set(minds[0], fmt.Sprint("mood ", i))
		play(t, p, minds, 2)
	}
	assert.Equal(t, map[string]int64{"guest": 6, "mood 0": 2, "mood 0/act": 2}, p.Profile().calls())
}
