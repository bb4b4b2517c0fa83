package guest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/goap"
)

func TestPlannersInGuestsShareAMembersExpansionsAsIfCompiledIn(t *testing.T) {
	// firstSteps returns the frames in which three planners, side by side, have their plans.
	firstSteps := func(asGuest ...bool) []string {
		r := newRig(t)
		var planners []behaviour
		for i, is := range asGuest {
			name, domain := fmt.Sprint("planner ", i), goap.NewDomain[*agent]()
			progress := domain.Int("progress")
			begin := brain.Do("begin", func(c *context) { r.Hook(fmt.Sprint(name, " in frame ", c.Frame()))(c) })
			domain.Action("step").Gives(progress.Add(1)).Runs(bt.Sequence(begin, bt.Wait[*agent](1000*tick)))
			var planner behaviour = goap.Planner(domain, domain.Goal("finish", progress.AtLeast(60)))
			if is {
				r.add(name, planner)
				planner = bt.Subtree(name, r.use(), using.Is(name))
			}
			planners = append(planners, planner)
		}
		members, err := crowd.New(r.compile(bt.Parallel(planners...)), func(crowd.Handle) *agent { return nil }, crowd.Options[*agent]{Expansions: 6})
		require.NoError(t, err)
		_, err = members.Spawn(1)
		require.NoError(t, err)
		for range 40 {
			require.NoError(t, members.Update(tick))
		}
		return r.Take()
	}
	want := firstSteps(false, false, false)
	require.Len(t, want, 3)
	assert.NotEqual(t, "planner 0 in frame 1", want[0])
	assert.Equal(t, want, firstSteps(true, false, true))
	assert.Equal(t, want, firstSteps(false, true, false))
}
