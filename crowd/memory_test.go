package crowd_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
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

func TestTheSharesOfThoseThatWaitForMemoryArePassedOn(t *testing.T) {
	c := newColony(t, hoarder(t, math.MaxInt), 70, options{Expansions: 1000})
	c.run(30)
	assert.GreaterOrEqual(t, c.acted(), 10, "each needs a whole frame's expansions")
}

func TestTheLimitOnMemoryDependsOnTheStateAlone(t *testing.T) {
	def := hoarder(t, math.MaxInt)
	colonyOf := func(workers int) *colony { return newColony(t, def, 70, options{Expansions: 1000, Workers: workers}) }
	original, restored, loaded := colonyOf(1), colonyOf(2), colonyOf(2)
	original.run(16)
	require.Positive(t, original.acted(), "it is past the limit, where the oldest go first")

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
