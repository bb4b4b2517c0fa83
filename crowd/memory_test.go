package crowd_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/goap"
)

// hoarder searches for a goal that is out of reach, which takes some 4 MB, and then
// makes a short plan in every frame. Its states are wide, so that it needs few expansions.
func hoarder(t *testing.T, slice int) *brain.Definition[*ant] {
	d := goap.NewDomain[*ant]()
	n, rested := d.Int("n"), d.Bool("rested").Sense(func(*ant) bool { return false })
	var needs []goap.Condition
	var gives []goap.Effect
	for i := range 500 {
		other := d.Int(fmt.Sprint(i))
		needs, gives = append(needs, other.AtLeast(0)), append(gives, other.Add(0))
	}
	d.Action("up").Needs(needs...).Gives(append(gives, n.Add(2))...).Runs(script{}.task())
	d.Action("down").Gives(n.Add(-2)).Runs(script{}.task())
	d.Action("rest").Gives(rested.Set()).Runs(brain.Do("rest", func(c *context) { c.Agent.acc++ }))
	return compile(t, goap.Planner(d, d.Goal("odd", n.Is(1)).Budget(1000), d.Goal("ease", rested.True())).Slice(slice))
}

// acted returns how many members have run an action.
func (c *colony) acted() (n int) {
	for _, a := range c.ants {
		if a.acc > 0 {
			n++
		}
	}
	return n
}

func TestSearchesKeepToTheirMemoryAndAllEnd(t *testing.T) {
	const members = 70 // who would hold 280 MB
	for name, tc := range map[string]struct{ slice, expansions int }{"shared": {math.MaxInt, 1000}, "sliced": {50, 0}} {
		t.Run(name, func(t *testing.T) {
			c := newColony(t, hoarder(t, tc.slice), members, options{Expansions: tc.expansions})
			before, peak := heap(), int64(0)
			for frame := 0; c.acted() < members; frame += 10 {
				require.Less(t, frame, 1000)
				c.run(10)
				peak = max(peak, heap()-before)
			}
			assert.Less(t, peak, int64(110<<20))
			assert.Less(t, heap()-before, int64(8<<20))
			runtime.KeepAlive(c)
		})
	}
}

func TestTakingTurnsAtMemoryWastesLittleOfTheBudget(t *testing.T) {
	const members = 40 // who each need a whole frame's expansions
	c, frames := newColony(t, hoarder(t, math.MaxInt), members, options{Expansions: 1000}), 0
	for ; c.acted() < members; frames++ {
		require.Less(t, frames, 2*members)
		c.run(1)
	}
	t.Log(frames, "frames")
}

// dreamer searches for ever, unless it is to count: then it needs a plan of so many steps.
// Its states take 1 KB each.
func dreamer(steps int) behaviour {
	d := goap.NewDomain[*ant]()
	n, counted := d.Int("n"), d.Int("counted")
	var needs []goap.Condition
	var gives []goap.Effect
	for i := range 120 {
		other := d.Int(fmt.Sprint(i))
		needs, gives = append(needs, other.AtLeast(0)), append(gives, other.Add(0))
	}
	d.Action("up").Needs(needs...).Gives(append(gives, n.Add(2))...).Runs(script{}.task())
	d.Action("down").Gives(n.Add(-2)).Runs(script{}.task())
	d.Action("count").Needs(needs...).Gives(append(gives, counted.Add(1))...).Runs(brain.Do("count", func(c *context) { c.Agent.acc++ }))
	counts := brain.If("counts", func(a *ant) bool { return a.id < 0 })
	return goap.Planner(d, d.Goal("count", counted.AtLeast(steps)).If(counts), d.Goal("odd", n.Is(1)))
}

func TestAShortSearchDoesNotWaitForLongOnes(t *testing.T) {
	const members, expansions = 300, 6000
	for _, tc := range []struct{ steps, after int }{{600, 20}, {150, 0}} {
		c := newColony(t, compile(t, dreamer(tc.steps)), members, options{Expansions: expansions})
		c.run(tc.after)
		c.ants[members-1].id = -1
		equalShares := tc.steps / (expansions / members)
		for frame := 0; c.acted() == 0; frame++ {
			require.Less(t, frame, 6*equalShares, tc)
			c.run(1)
		}
	}
}

func TestSearchesThatDoNotRunGiveUpTheirMemory(t *testing.T) {
	const members, batch = 60, 10 // who would hold 180 MB
	working := brain.IfContext("working", func(c *context) bool {
		frame := int(c.Frame()) - 12*(c.Agent.id/batch)
		return frame == 1 || 3 <= frame && frame <= 5
	})
	c := newColony(t, compile(t, bt.ReactiveSelector(bt.Guard(working, dreamer(1)), script{}.task())), members, options{Expansions: 1000 * batch})
	before := heap()
	c.run(40)
	require.Greater(t, heap()-before, int64(30<<20), "aborted searches are kept")
	c.run(40)
	assert.Less(t, heap()-before, int64(90<<20))
	for _, h := range c.handles {
		require.NoError(t, c.Remove(h))
	}
	assert.Less(t, heap()-before, int64(8<<20))
	runtime.KeepAlive(c)
}

func TestTheLimitOnMemoryDependsOnTheStateAlone(t *testing.T) {
	def := hoarder(t, math.MaxInt)
	colonyOf := func(workers int) *colony { return newColony(t, def, 70, options{Expansions: 1000, Workers: workers}) }
	original, restored, loaded := colonyOf(1), colonyOf(2), colonyOf(2)
	original.run(16) // past the limit, where some give up their memory

	var snapshot crowd.Snapshot
	require.NoError(t, original.Snapshot(&snapshot))
	restored.run(1)
	require.NoError(t, restored.Restore(&snapshot))
	save, err := original.Save()
	require.NoError(t, err)
	require.NoError(t, loaded.Load(save))
	for range 5 {
		for _, c := range []*colony{original, restored, loaded} {
			c.run(1)
			require.Equal(t, original.checksum(), c.checksum())
		}
	}
}
