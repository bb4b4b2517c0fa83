package goap_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
)

func TestAPlannerWhoseWaysAreAvoidedLeavesALaterBranchAlone(t *testing.T) {
	r := newRig(t)
	hit := r.Bool("hit")
	r.Action("jab").Gives(hit.Set()).Runs(r.log.Leaf("jab", "F")).RetryAfter(4 * tick)
	r.w["sees"] = 1
	r.start(bt.ReactiveSelector(bt.Guard[agent](while("sees"), goap.Planner(r.Domain, r.Goal("hurt", hit.True())).Finishes()), r.log.Leaf("chase", "R")))
	r.expect(whole("jab"), begins("chase"), "update chase", "update chase", "abort chase, "+whole("jab"))
}

func TestAPlannerThatRefusesFailsAtOnce(t *testing.T) {
	refusals := 0
	rapid.Check(t, func(t *rapid.T) {
		d, senses := goap.NewDomain[agent](), 0
		var facts []*goap.Int[agent]
		for i := range 3 {
			fact := d.Int(fmt.Sprint(i))
			if rapid.IntRange(0, 3).Draw(t, "sensed") == 0 {
				fact.SenseContext(func(c ctx) int { senses++; return int(c.Frame() % 3) })
			}
			facts = append(facts, fact)
		}
		fact, level := rapid.SampledFrom(facts), rapid.IntRange(0, 2)
		for i := range rapid.IntRange(1, 4).Draw(t, "actions") {
			d.Action(fmt.Sprint("try ", i)).Needs(fact.Draw(t, "needs").AtLeast(level.Draw(t, "level"))).
				Gives(fact.Draw(t, "gives").Add(1)).Runs(bt.Fail(logged("try"))).RetryAfter(time.Duration(1+i) * 3 * tick)
		}
		var goals []*goap.Goal[agent]
		for i := range rapid.IntRange(1, 2).Draw(t, "goals") {
			goals = append(goals, d.Goal(fmt.Sprint("goal ", i), fact.Draw(t, "goal").AtLeast(level.Draw(t, "level"))).Budget(20))
		}
		planner := goap.Planner(d, goals...).Slice(rapid.SampledFrom([]int{1, 100}).Draw(t, "slice")).Finishes()
		def, err := brain.Compile(hostFunc(func(b *brain.Builder[agent]) brain.Node[agent] {
			child := b.Add(planner)
			return brain.Node[agent]{Update: func(c ctx) brain.Status {
				before, calls := senses, len(c.Agent.calls)
				refuses := c.Refuses(child)
				require.Equal(t, before, senses)
				if status := c.Run(child); refuses {
					refusals++
					require.Equal(t, brain.Failure, status)
					require.Len(t, c.Agent.calls, calls)
				}
				return brain.Running
			}}
		}))
		require.NoError(t, err)
		mind, a := def.New(1), &Settler{}
		for range 40 {
			_, err := mind.Update(a, tick)
			require.NoError(t, err)
		}
	})
	assert.Positive(t, refusals)
}
