package goap_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/run"
)

func snapshotOf(t require.TestingT, mind *brain.Brain[agent]) *brain.Snapshot {
	var s brain.Snapshot
	require.NoError(t, mind.Snapshot(&s))
	return &s
}

// rounds returns a planner over targets, whose plan is now and then out of date or held back.
func rounds(t *rapid.T) *mine {
	d := goap.NewDomain[agent]()
	stop := goap.NewTargetsContext(d, "stops", brain.NewKey[int]("stop"), func(c ctx) []int { return []int{1, 2, 3, 4, 5}[c.Frame()/9%2:] })
	at, seen := stop.Holder("at"), stop.Bool("seen").Sense(func(agent, int) bool { return false })
	distance := func(_ agent, from, to int) float64 { return float64(1 + (7*from+3*to)%5) }
	stop.Action("go").Gives(at.Set(stop)).CostBy(goap.CostBetween(at, stop, distance)).Runs(logged("go"))
	stop.Action("look").Needs(at.Is(stop)).Gives(seen.Set()).Runs(logged("look"))
	def, err := brain.Compile[agent](goap.Planner(d, d.Goal("tour", seen.True().ForAll())).Slice(rapid.IntRange(1, 4).Draw(t, "slice")))
	require.NoError(t, err)
	return &mine{Definition: def}
}

// A new brain has no course to go by, so it expands every state. A frame that is
// played again may have another allowance, as in a crowd whose inputs were mispredicted.
func TestARolledBackBrainDoesWhatANewOneWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := rapid.SampledFrom([]func(*rapid.T) *mine{flickering, rounds, func(t *rapid.T) *mine { return newMine(t, 3) }}).Draw(t, "planner")(t)
		mind, inCrowd := m.New(1), rapid.Bool().Draw(t, "in a crowd")
		past := []*brain.Snapshot{snapshotOf(t, mind)}
		for range 40 {
			if back := rapid.IntRange(-12, 6).Draw(t, "frames back"); back > 0 {
				require.NoError(t, mind.Restore(past[max(0, len(past)-1-back)]))
			}
			fresh := m.New(1)
			require.NoError(t, fresh.Restore(snapshotOf(t, mind)))
			var ours, theirs run.Lane
			if inCrowd {
				left, room := rapid.IntRange(0, 4).Draw(t, "allowance"), 50*rapid.IntRange(0, 6).Draw(t, "room")
				ours.Left, theirs.Left, ours.Room, theirs.Room = left, left, room, room
				run.OfBrain(mind).Lane, run.OfBrain(fresh).Lane = &ours, &theirs
			}
			require.Equal(t, m.play(t, fresh, 1), m.play(t, mind, 1))
			require.Equal(t, theirs.Left, ours.Left)
			run.OfBrain(mind).Lane, run.OfBrain(fresh).Lane = nil, nil
			past = append(past, snapshotOf(t, mind))
			require.Equal(t, snapshotOf(t, fresh).Checksum(), past[len(past)-1].Checksum())
		}
	})
}

func TestARollbackExpandsNoStateAgain(t *testing.T) {
	d := goap.NewDomain[agent]()
	def, err := brain.Compile[agent](goap.Planner(d, hopeless(d, 100_000, false)).Slice(5_000).Finishes())
	require.NoError(t, err)
	mind, m := def.New(1), &mine{Definition: def}
	s := run.OfBrain(mind)
	progress := func() [2]int {
		return [2]int{*goap.StateAt(slotOf(s, "plan")).Expanded, goap.ExpandedAt(slotOf(s, "scratch"))}
	}
	var past []*brain.Snapshot
	for range 19 {
		past = append(past, snapshotOf(t, mind))
		m.play(t, mind, 1)
	}
	require.NoError(t, mind.Restore(past[16]))
	m.play(t, mind, 1)
	assert.Equal(t, [2]int{85_000, 95_000}, progress(), "the workspace stays ahead")
	m.play(t, mind, 3)
	require.Equal(t, [2]int{0, 0}, progress(), "the search has ended")

	require.NoError(t, mind.Restore(past[17]))
	m.play(t, mind, 2)
	assert.Equal(t, [2]int{95_000, 0}, progress(), "the end needs no workspace")
	status, err := mind.Update(&Settler{}, time.Second)
	require.NoError(t, err)
	assert.Equal(t, brain.Failure, status)

	require.NoError(t, mind.Restore(past[10]))
	m.play(t, mind, 1)
	assert.Equal(t, [2]int{55_000, 55_000}, progress(), "only the end of the course was kept")
}

func TestAWorkspaceFarAheadOfItsAgentIsGivenUp(t *testing.T) {
	d := goap.NewDomain[agent]()
	def, err := brain.Compile[agent](goap.Planner(d, hopeless(d, 1_000_000, false)).Slice(10_000))
	require.NoError(t, err)
	mind, m := def.New(1), &mine{Definition: def}
	m.play(t, mind, 1)
	early := snapshotOf(t, mind)
	m.play(t, mind, 30)
	require.NoError(t, mind.Restore(early))
	m.play(t, mind, 1)
	assert.Equal(t, 20_000, goap.ExpandedAt(slotOf(run.OfBrain(mind), "scratch")))
}

func TestRollingBackSearchesAllocatesNothing(t *testing.T) {
	d := goap.NewDomain[agent]()
	def, err := brain.Compile[agent](goap.Planner(d, hopeless(d, 40, true)).Slice(7))
	require.NoError(t, err)
	mind, a := def.New(1), &Settler{}
	var past brain.Snapshot
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 200 {
			_ = mind.Snapshot(&past)
			for range 3 {
				_, _ = mind.Update(a, 0)
			}
			_ = mind.Restore(&past)
			_, _ = mind.Update(a, 0)
		}
	}))
}
