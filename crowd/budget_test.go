package crowd_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
)

// searching spends what it may on a search that has acc expansions to go.
var searching = script{update: func(c *context) {
	spent := min(c.Agent.acc, uint64(c.Expansions()))
	c.Agent.acc -= spent
	c.Expanded(int(spent), c.Agent.acc > 0)
}}.task()

func TestTheBudgetIsKeptToAndSharedEvenly(t *testing.T) {
	const need = 1_000_000
	def := compile(t, searching)
	rapid.Check(t, func(t *rapid.T) {
		budget, n := rapid.IntRange(1, 300).Draw(t, "budget"), rapid.IntRange(1, 150).Draw(t, "members")
		c := newColony(t, def, n, options{Expansions: budget, Workers: 2})
		for i := 0; i < n; i += 3 {
			c.ants[i].acc = need
		}
		before := 0
		for frame := range 20 {
			c.run(1)
			var got []int
			total := 0
			for i := 0; i < n; i += 3 {
				got = append(got, need-int(c.ants[i].acc))
				total += need - int(c.ants[i].acc)
			}
			require.LessOrEqual(t, total-before, budget)
			require.True(t, frame == 0 || total-before == budget, "none is wasted on those that do not search")
			require.LessOrEqual(t, slices.Max(got)-slices.Min(got), 1)
			before = total
		}
	})
}

func TestNobodyStarvesBehindMembersOfOtherIntervalsOrRemovedOnes(t *testing.T) {
	c := newColony(t, compile(t, searching), 9, options{Expansions: 1})
	for i, h := range c.handles {
		c.ants[i].acc = 5
		require.NoError(t, c.SetInterval(h, 1+i%3))
	}
	c.ants[0].acc = math.MaxInt32
	c.run(4)
	require.NoError(t, c.Remove(c.handles[1]))
	c.run(70)
	for _, a := range c.ants[2:] {
		assert.Zero(t, a.acc, a.id)
	}
}

func TestPlannersShareTheBudgetAndSurviveASave(t *testing.T) {
	d := goap.NewDomain[*ant]()
	crumbs := d.Int("crumbs").Sense(func(*ant) int { return 0 })
	d.Action("gather").Gives(crumbs.Add(1)).Runs(script{start: func(c *context) { c.Agent.acc = uint64(c.Frame()) }}.task())
	def := compile(t, goap.Planner(d, d.Goal("feast", crumbs.AtLeast(20))))
	startFrames := func(c *colony) (frames []uint64) {
		c.run(60)
		for _, a := range c.ants {
			frames = append(frames, a.acc)
		}
		return frames
	}
	assert.EqualValues(t, 1, slices.Max(startFrames(newColony(t, def, 100, options{}))), "no limit")
	assert.EqualValues(t, 1, slices.Max(startFrames(newColony(t, def, 100, options{Expansions: 10_000}))), "an ample one")

	want := startFrames(newColony(t, def, 100, options{Expansions: 70}))
	assert.GreaterOrEqual(t, slices.Max(want), uint64(100*20/70))
	assert.LessOrEqual(t, slices.Max(want)-slices.Min(want), uint64(2), fmt.Sprint(want))

	first, second := newColony(t, def, 100, options{Expansions: 70}), newColony(t, def, 100, options{Expansions: 70, Workers: 2})
	first.run(10)
	save, err := first.Save()
	require.NoError(t, err)
	require.NoError(t, second.Load(save))
	assert.Equal(t, want, startFrames(second))
}

func TestMembersThatWaitForTheBudgetHoldNoSearch(t *testing.T) {
	const members = 2000
	d := goap.NewDomain[*ant]()
	crumbs := d.Int("crumbs").Sense(func(*ant) int { return 0 })
	d.Action("gather").Gives(crumbs.Add(1)).Runs(script{}.task())
	c := newColony(t, compile(t, goap.Planner(d, d.Goal("feast", crumbs.AtLeast(20)))), members, options{Expansions: 1})
	before := heap()
	c.run(3)
	each := (heap() - before) / members
	t.Log(each, "bytes a member")
	assert.Less(t, each, int64(400))
	runtime.KeepAlive(c)
}

func TestEveryMemberActsWhateverTheBudgetTheIntervalsAndTheInterruptions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		period := rapid.Int64Range(2, 10).Draw(t, "period")
		cause := rapid.SampledFrom([]string{"better goal", "own goal", "fact", "stun", "host"}).Draw(t, "cause")
		now := func(c *context) bool { return c.Frame()%period == 0 }
		d := goap.NewDomain[*ant]()
		n, crumbs := d.Int("n"), d.Int("crumbs").Sense(func(*ant) int { return 0 })
		d.Action("up").Gives(n.Add(2)).Runs(script{}.task())
		d.Action("down").Gives(n.Add(-2)).Runs(script{}.task())
		dry := d.Bool("dry").SenseContext(func(c *context) bool { return cause != "fact" || !now(c) })
		d.Action("gather").Needs(dry.True()).Gives(crumbs.Add(1)).Runs(brain.Do("gather", func(c *context) { c.Agent.acc++ }))
		var root behaviour = goap.Planner(d,
			d.Goal("odd", n.Is(1)).If(brain.IfContext("seen", func(c *context) bool { return cause == "better goal" && now(c) })),
			d.Goal("feast", crumbs.AtLeast(4)).If(brain.IfContext("keen", func(c *context) bool { return cause != "own goal" || !now(c) })))
		if cause == "host" {
			root = bt.ReactiveSelector(bt.Guard(brain.IfContext("danger", now), script{}.task()), root)
		}
		def := compile(t, root)

		members, budget := rapid.IntRange(1, 30).Draw(t, "members"), rapid.IntRange(1, 4).Draw(t, "budget")
		c := newColony(t, def, members, options{Expansions: budget})
		intervals := rapid.IntRange(1, 3).Draw(t, "intervals")
		for i, h := range c.handles {
			require.NoError(t, c.SetInterval(h, 1+i%intervals))
		}
		for frame := int64(1); c.acted() < members; frame++ {
			require.Less(t, frame, int64(2000))
			stunned := cause == "stun" && frame%(period+5) == 0
			for i := 0; stunned && i < members; i++ {
				require.NoError(t, c.brain(c.handles[i]).Suspend(&c.ants[i]))
			}
			c.run(1)
			for i := 0; stunned && i < members; i++ {
				require.NoError(t, c.brain(c.handles[i]).Resume(&c.ants[i]))
			}
		}
	})
}

func TestSuspendedMembersSoonStopTakingShares(t *testing.T) {
	d := goap.NewDomain[*ant]()
	crumbs := d.Int("crumbs").Sense(func(*ant) int { return 0 })
	d.Action("gather").Gives(crumbs.Add(1)).Runs(brain.Do("gather", func(c *context) { c.Agent.acc++ }))
	c := newColony(t, compile(t, goap.Planner(d, d.Goal("feast", crumbs.AtLeast(20)))), 10, options{Expansions: 1})
	c.run(1)
	for i, h := range c.handles[:9] {
		require.NoError(t, c.brain(h).Suspend(&c.ants[i]))
	}
	c.run(30)
	assert.Positive(t, c.ants[9].acc)
}
