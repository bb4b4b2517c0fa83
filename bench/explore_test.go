package bench

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

type explored = struct{}

// exploredBoss has two phases, a tree and a reasoner, whose moves have commit windows and cooldowns.
// It can be stunned or killed at any frame, and reads two inputs of two values each.
func exploredBoss(tb testing.TB) explore.Search[explored] {
	const ms = time.Millisecond
	wounded, near := brain.NewKey[bool]("wounded"), brain.NewKey[bool]("near")
	is := func(key brain.Key[bool]) brain.Condition[explored] {
		return brain.IfContext(key.String(), func(c *brain.Context[explored]) bool { return key.Get(c) })
	}
	strike := func(d time.Duration) brain.Behaviour[explored] {
		return brain.Named("strike", brain.Commit(bt.Wait[explored](d)))
	}
	first := fsm.NewState("phase 1", bt.Forever(bt.Selector(
		bt.Sequence(is(near), bt.Cooldown(2000*ms, strike(600*ms))), bt.Cooldown(3000*ms, strike(900*ms)), bt.Wait[explored](300*ms),
	)))
	second := fsm.NewState("phase 2", utility.Reasoner(
		utility.NewOption("claw", strike(500*ms)).If(is(near)).Cooldown(1500*ms),
		utility.NewOption("bolt", strike(700*ms)).Weight(0.8).Cooldown(2500*ms),
		utility.NewOption("wave", strike(1000*ms)).Weight(0.6).Cooldown(4000*ms),
		utility.NewOption("rest", bt.Wait[explored](400*ms)).Weight(0.1),
	))
	fight, dead := hfsm.Group("fight", first, second), hfsm.Final[explored]("dead")
	first.When(is(wounded)).GoTo(second)
	fight.On("stunned").Interrupt(brain.Named("stun", bt.Wait[explored](800*ms)))
	fight.On("killed").Force().GoTo(dead)
	def, err := brain.Compile(hfsm.New(fight, dead), wounded, near)
	require.NoError(tb, err)
	return explore.Search[explored]{
		Brain:  def.New(1),
		Inputs: []explore.Input{{Name: "wounded", Values: []any{false, true}}, {Name: "near", Values: []any{false, true}}},
		Events: []brain.Event{{Name: "stunned"}, {Name: "killed"}},
		Never:  []explore.Claim{{Name: "strikes while stunned", Holds: func(m *explore.Moment) bool { return m.Running("stun") && m.Running("strike") }}},

		AlwaysReachable: []explore.Claim{{Name: "dead", Holds: func(m *explore.Moment) bool { return m.Running("dead") }}},
	}
}

// BenchmarkExplore times whole proofs, and its time is that of a state. Frames that are skipped do not count as states.
func BenchmarkExplore(b *testing.B) {
	search, states := exploredBoss(b), 0
	b.ReportAllocs()
	for b.Loop() {
		result, err := search.Run(context.Background())
		require.NoError(b, err)
		require.True(b, result.Complete && result.Violations == nil && result.Unreached == nil)
		states += result.States
	}
	b.ReportMetric(float64(b.Elapsed())/float64(states), "ns/op")
	b.ReportMetric(float64(states)/b.Elapsed().Seconds(), "states/s")
}
