package goap_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
)

const tick = 100 * time.Millisecond

// attempt notes its name, and ends with its result, after some updates.
type attempt struct {
	Name    string
	Updates int
	Result  brain.Status
}

func (a *attempt) Update(c ctx) brain.Status {
	if a.Updates--; a.Updates > 0 {
		return brain.Running
	}
	c.Agent.world[a.Name]++
	return a.Result
}

func TestLongFramesLetNoFailingGoalHideTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, updates := goap.NewDomain[agent](), rapid.IntRange(1, 4)
		var goals []*goap.Goal[agent]
		add := func(name string, ways int, result brain.Status) {
			done := d.Bool(name).Sense(func(agent) bool { return false })
			for way := range ways {
				d.Action(fmt.Sprint(name, " way ", way)).Gives(done.Set()).Runs(brain.Task("try", &attempt{name, updates.Draw(t, "updates"), result}))
			}
			goals = append(goals, d.Goal(name, done.True()))
		}
		for i := range rapid.IntRange(1, 8).Draw(t, "failing goals") {
			add(fmt.Sprint(i), rapid.IntRange(1, 3).Draw(t, "ways"), brain.Failure)
		}
		add("work", 1, brain.Success)
		def, err := brain.Compile[agent](goap.Planner(d, goals...))
		require.NoError(t, err)
		mind, a := def.New(1), &Settler{fixture: fixture{world: world{}}}
		dt := time.Duration(rapid.IntRange(500, 10_000).Draw(t, "dt")) * time.Millisecond
		for range 500 {
			_, err := mind.Update(a, dt)
			require.NoError(t, err)
		}
		require.Greater(t, a.world["work"], 1.0)
		require.Greater(t, a.world["0"], 3.0)
	})
}

func TestGoalsThatFailOneAfterAnotherDoNotHideTheNext(t *testing.T) {
	r := newRig(t)
	var goals []*goap.Goal[agent]
	for _, name := range []string{"A", "B", "C"} {
		r.action(name, "", name, "F").RetryAfter(tick)
		goals = append(goals, r.goal(name, name))
	}
	r.start(goap.Planner(r.Domain, goals...).Finishes())
	require.Equal(t, "RRRF", r.Steps(4))
	require.Equal(t, whole("A")+", "+whole("B")+", "+whole("C"), r.calls())
}

func TestARetryInOrdinaryFramesIsOnTime(t *testing.T) {
	r := newRig(t)
	r.action("shoot", "", "Dead", "F").RetryAfter(4 * tick)
	r.action("eat", "", "Fed", "RRF")
	r.action("nap", "", "Rested", "R")
	r.start(goap.Planner(r.Domain, r.goal("kill", "Dead"), r.goal("food", "Fed"), r.goal("rest", "Rested")))
	r.expect(whole("shoot"), begins("eat"), "update eat", "update eat, end eat", whole("shoot"))
	for range 2 {
		r.expect(begins("nap"), "update nap", "update nap", "abort nap, "+whole("shoot"))
	}
}

func TestARetryThatHidesNothingIsOnTimeInLongFrames(t *testing.T) {
	r := newRig(t)
	r.action("walk", "", "There", "F").RetryAfter(tick)
	r.action("eat", "There", "Fed", "R")
	r.action("nap", "There", "Rested", "R")
	r.start(goap.Planner(r.Domain, r.goal("food", "Fed"), r.goal("rest", "Rested")))
	for range 5 {
		r.expect(whole("walk")) // for each goal in turn
	}
}
