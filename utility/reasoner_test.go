package utility_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility"
)

const tick = 100 * time.Millisecond

func TestAMarginStopsDithering(t *testing.T) {
	var r rig
	r.start(t, facts{"Y": 0.5}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R")).Margin(0.1))
	assert.Equal(t, "start X, update X", r.frame(facts{"X": 0.51}))
	assert.Equal(t, `score: scores 0.5, below the 0.51 of "X"`, r.why("Y"))
	assert.Equal(t, "update X", r.frame(facts{"X": 0.49}))
	assert.Equal(t, `margin: scores 0.5, within the margin of 0.1 over the 0.49 of "X"`, r.why("Y"))
	assert.Equal(t, "update X", r.frame(facts{"X": 0.51}))
	assert.Equal(t, "abort X, start Y, update Y", r.frame(facts{"X": 0.2}))
}

func TestAMarginDoesNotProtectAnOptionThatIsOut(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 1, "Y": 0.01}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R")).Margin(0.5).MinRun(time.Hour))
	r.frame(nil)
	assert.Equal(t, "abort X, start Y, update Y", r.frame(facts{"X": 0}))
	assert.Equal(t, `X: vetoed by "X", whose input is 0`, r.why("X"))
}

func TestATieGoesToTheFirstDeclared(t *testing.T) {
	var r rig
	r.start(t, facts{"Y": 0.25}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R").Weight(2)))
	assert.Equal(t, "start Y, update Y", r.frame(nil))
	assert.Equal(t, "abort Y, start X, update X", r.frame(facts{"X": 0.5}))
	assert.Equal(t, `tie: ties with "X", which is declared first`, r.why("Y"))
}

func TestACommittedOptionFinishes(t *testing.T) {
	var r rig
	x := utility.NewOption("X", brain.Commit(r.log.Leaf("X", "RRS")), input("X"))
	r.start(t, facts{"X": 1, "Y": 0.2}, utility.Reasoner(x, r.option("Y", "R")))
	assert.Equal(t, "start X, update X", r.frame(nil))
	assert.Equal(t, "update X", r.frame(facts{"X": 0}))
	assert.Equal(t, "window: would win, but waits for a commit window", r.why("Y"))
	assert.Len(t, r.told(brain.Held, "X"), 1)
	assert.Equal(t, "update X, end X", r.frame(nil))
	assert.Equal(t, "start Y, update Y", r.frame(nil))
}

func TestAStringOfWindowsCannotStarveABetterOption(t *testing.T) {
	var r rig
	combo := bt.Sequence(brain.Commit(r.log.Leaf("a", "RRRS")), brain.Commit(r.log.Leaf("b", "R")))
	r.start(t, facts{"X": 1, "Y": 0.2}, utility.Reasoner(utility.NewOption("X", combo, input("X")), r.option("Y", "R")).Interval(2*tick))
	r.Steps(2)
	r.calls()
	assert.Equal(t, "update a", r.frame(facts{"X": 0.1}))
	assert.Equal(t, "update a, end a", r.frame(nil), "a held decision is made afresh, whatever the interval")
	assert.Equal(t, "start Y, update Y", r.frame(nil))
}

func TestAHeldChangeIsDroppedWhenItsCauseIsGone(t *testing.T) {
	var r rig
	x := utility.NewOption("X", bt.Sequence(brain.Commit(r.log.Leaf("a", "RS")), r.log.Leaf("b", "R")), input("X"))
	r.start(t, facts{"X": 1, "Y": 0.2}, utility.Reasoner(x, r.option("Y", "R")))
	r.frame(nil)
	assert.Equal(t, "update a, end a", r.frame(facts{"X": 0.1}))
	assert.Equal(t, "start b, update b", r.frame(facts{"X": 1}))
}

func TestAReasonerThatIsHeldFromAboveStartsNothing(t *testing.T) {
	var r rig
	inner := utility.Reasoner(r.option("X", "RRF"), r.option("Y", "R"), r.option("Z", "R"))
	both := bt.Parallel[agent](brain.Commit(r.log.Leaf("swing", "R")), inner)
	r.start(t, facts{"calm": 1, "X": 0.9, "Y": 0.5}, bt.ReactiveSelector(
		bt.Guard(brain.Not(flag("calm")), r.log.Leaf("flee", "R")), brain.Behaviour[agent](both)))
	r.frame(nil)
	assert.Equal(t, "update swing, update X", r.frame(facts{"calm": 0, "Y": 1}))
	assert.Equal(t, "update swing, update X, end X", r.frame(nil))
	assert.Equal(t, "update swing", r.frame(nil))
}

func TestANestedReasonerReactsInTheSameFrame(t *testing.T) {
	var r rig
	inner := utility.Reasoner(r.option("X", "R"), r.option("Y", "R"))
	r.start(t, facts{"X": 0.6, "Y": 0.5}, utility.Reasoner(utility.NewOption[agent]("fight", inner)))
	assert.Equal(t, "start X, update X", r.frame(nil))
	assert.Equal(t, "abort X, start Y, update Y", r.frame(facts{"Y": 0.7}))
	r.Stop()
	assert.Equal(t, "abort Y", r.calls())
}

func TestANaNPutsItsOptionOutAndIsNamed(t *testing.T) {
	for _, observed := range []bool{false, true} {
		var r rig
		r.start(t, facts{"X": 1, "Y": 0.5}, brain.Named[agent]("mind", utility.Reasoner(run.Place(r.option("X", "R"), "a.yaml:3:1"), r.option("Y", "R"))))
		if !observed {
			r.Brain.Observe()
		}
		r.frame(nil)
		r.Agent.facts["X"] = math.NaN()
		for _, want := range []string{"abort X, start Y, update Y", "update Y"} {
			status, err := r.Brain.Update(r.Agent, tick)
			assert.Equal(t, brain.Running, status)
			assert.ErrorIs(t, err, utility.ErrScore)
			assert.EqualError(t, err, `a.yaml:3:1: mind/X: bad score: the input "X" is NaN; return a number, or guard the option with If`)
			assert.Equal(t, want, r.calls())
		}
		assert.Equal(t, "abort Y, start X, update X", r.frame(facts{"X": 1}))
	}
}

func TestTheNextBestGetsItsTurn(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.8, "Z": 0.7},
		utility.Reasoner(r.option("Z", "R"), r.option("Y", "F"), r.option("X", "RFS")).RetryAfter(2*tick))
	r.frame(nil)
	assert.Equal(t, "update X, end X, start Y, update Y, end Y, start Z, update Z", r.frame(nil))
	assert.Equal(t, "update Z", r.frame(nil))
	assert.Equal(t, "failure: failed, and sits out for 100ms more", r.why("X"))
	assert.Equal(t, "abort Z, start X, update X, end X", r.frame(nil))
}

func TestEachOptionSitsOutForItsOwnTime(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.8, "Z": 0.7},
		utility.Reasoner(r.option("X", "FR"), r.option("Y", "F").RetryAfter(0), r.option("Z", "R")).RetryAfter(3*tick))
	r.Steps(3)
	assert.Equal(t, 3, strings.Count(r.calls(), "start Y"))
	assert.Equal(t, "failure: failed, and sits out for 100ms more", r.why("X"))
	assert.Equal(t, "abort Z, start X, update X", r.frame(nil), "the failures of Y do not keep it out")
}

func TestAReasonerThatFinishesGivesEachOptionAWholeTurn(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.8, "Z": 0.7},
		utility.Reasoner(r.option("X", "F"), r.option("Y", "RRF"), r.option("Z", "RRS")).RetryAfter(tick).Finishes())
	assert.Equal(t, "RRRR", r.Steps(4))
	assert.Equal(t, "failure: failed, and sits out while the others have their turn", r.why("X"))
	assert.Equal(t, "S", r.Steps(1))
	assert.NotContains(t, r.calls(), "abort")
}

func TestAReasonerInAStateGoesOnChoosing(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.5}, fsm.New(fsm.NewState("phase", utility.Reasoner(r.option("X", "S"), r.option("Y", "RS")))))
	assert.Equal(t, "start X, update X, end X", r.frame(nil))
	assert.Equal(t, "start X, update X, end X", r.frame(nil))
	assert.Equal(t, "start Y, update Y", r.frame(facts{"Y": 1}))
	assert.Equal(t, "update Y, end Y", r.frame(facts{"X": 0}))
	assert.Empty(t, r.frame(facts{"Y": 0}))
	assert.Equal(t, "start X, update X, end X", r.frame(facts{"X": 1}))
}

func TestAReasonerIdlesUntilAFailedOptionIsBack(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 1}, utility.Reasoner(r.option("X", "FS")).RetryAfter(2*tick))
	assert.Equal(t, "RR", r.Steps(2))
	assert.Equal(t, "start X, update X, end X", r.calls())
	assert.Equal(t, "R", r.Steps(1))
	assert.Equal(t, "start X, update X, end X", r.calls())
}

func TestASuccessDoesNotBringBackAFailedOption(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 1, "Y": 0.5}, utility.Reasoner(r.option("X", "F"), r.option("Y", "S")))
	assert.Equal(t, "start X, update X, end X, start Y, update Y, end Y", r.frame(nil))
	assert.Equal(t, "start Y, update Y, end Y", r.frame(nil))
}

func TestTheFallbackStartsAgainAndTheIntervalStillHolds(t *testing.T) {
	var r rig
	r.start(t, facts{}, utility.Reasoner(r.option("X", "R")).Fallback(r.log.Leaf("rest", "SFR")).Interval(3*tick))
	assert.Equal(t, "start rest, update rest, end rest", r.frame(nil))
	r.Agent.facts["X"] = 1
	assert.Equal(t, "RRR", r.Steps(3))
	assert.Equal(t, "start rest, update rest, end rest, start rest, update rest, abort rest, start X, update X", r.calls())
}

func TestToolsAreToldWhetherAReasonerFinishes(t *testing.T) {
	outline := func(r *reasoning) *brain.Outline {
		def, err := brain.Compile(bt.Sequence[agent](r, idle))
		require.NoError(t, err)
		return def.Outline()
	}
	endless, once := outline(utility.Reasoner(idler("x"))), outline(utility.Reasoner(idler("x")).Finishes())
	require.Len(t, endless.Warnings, 1)
	assert.ErrorContains(t, endless.Warnings[0], "never")
	assert.Empty(t, endless.Nodes[1].Params)
	assert.Empty(t, once.Warnings)
	assert.Equal(t, []brain.Param{{Name: "finishes", Value: "true"}}, once.Nodes[1].Params)
}

func TestOnceFailsWhenEveryOptionHasAndThenStartsFresh(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.8}, utility.Reasoner(r.option("X", "FS"), r.option("Y", "F")).RetryAfter(0).Finishes())
	assert.Equal(t, "FS", r.Steps(2))
	assert.Equal(t, "start X, update X, end X, start Y, update Y, end Y, start X, update X, end X", r.calls())
}

func TestTheFallbackRunsWhileEveryOptionIsOut(t *testing.T) {
	var r rig
	x := r.option("X", "R").If(flag("armed")).If(flag("awake"))
	r.start(t, facts{"X": 0.01, "armed": 1}, utility.Reasoner(x).Fallback(r.log.Leaf("rest", "RRF")).Margin(0.5).MinRun(time.Hour).Finishes())
	assert.Equal(t, "start rest, update rest", r.frame(nil))
	assert.Equal(t, `awake: vetoed: "awake" does not hold`, r.why("X"))
	assert.Len(t, r.told(brain.Tested, "X"), 2)
	assert.Equal(t, "update rest", r.frame(nil))
	assert.Equal(t, "abort rest, start X, update X", r.frame(facts{"awake": 1}))
	assert.Equal(t, `fallback: "X" runs instead`, r.why("fallback"))
	r.Agent.facts["armed"] = 0
	assert.Equal(t, brain.Failure, r.Step())
	assert.Equal(t, "abort X, start rest, update rest, end rest", r.calls())
}

func TestOnceWithNoFallbackAVetoAbortsAndFails(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 1}, utility.Reasoner(r.option("X", "R")).Finishes())
	r.frame(nil)
	r.Agent.facts["X"] = 0
	assert.Equal(t, brain.Failure, r.Step())
	assert.Equal(t, "abort X", r.calls())
}

func TestARankOutvotesScoresAndTheLeastRunningTime(t *testing.T) {
	var r rig
	panicky := r.option("Z", "R").Rank(-1).RankFrom(func(g agent) int { return int(g.facts["fear"]) })
	r.start(t, facts{"X": 1, "Z": 0.001}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R").Rank(1), panicky).MinRun(time.Hour))
	r.frame(nil)
	assert.Equal(t, "abort X, start Y, update Y", r.frame(facts{"Y": 0.01}))
	assert.Equal(t, `rank: has rank 0, below the 1 of "Y"`, r.why("X"))
	assert.Equal(t, "abort Y, start Z, update Z", r.frame(facts{"fear": 3}))
	assert.Equal(t, "abort Z, start Y, update Y", r.frame(facts{"fear": 0}))
}

// pause suspends the brain for a second.
func (r *rig) pause(t *testing.T) {
	require.NoError(t, r.Brain.Suspend(r.Agent))
	r.Steps(10)
	require.NoError(t, r.Brain.Resume(r.Agent))
	r.calls()
}

func TestTheLeastRunningTimeStandsStillWhileSuspended(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.5}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R").MinRun(0)).MinRun(2*tick))
	r.frame(nil)
	r.pause(t)
	assert.Equal(t, "update X", r.frame(facts{"Y": 1}))
	assert.Equal(t, `min run: "X" runs for at least 100ms more`, r.why("Y"))
	assert.Equal(t, "abort X, start Y, update Y", r.frame(nil))
	assert.Equal(t, "abort Y, start X, update X", r.frame(facts{"Y": 0.1}))
}

func TestTheIntervalStandsStillWhileSuspended(t *testing.T) {
	var r rig
	x := r.option("X", "R").If(r.log.If("able", "S"))
	r.start(t, facts{"X": 0.5}, utility.Reasoner(x, r.option("Y", "RF")).Interval(2*tick))
	assert.Equal(t, "test able, start X, update X", r.frame(nil))
	r.pause(t)
	assert.Equal(t, "update X", r.frame(facts{"Y": 1}))
	assert.Equal(t, "the next decision is in 100ms", r.told(brain.Noted, "")[0].Text)
	assert.Equal(t, "test able, abort X, start Y, update Y", r.frame(nil))
	assert.Equal(t, "update Y, end Y, test able, start X, update X", r.frame(nil), "a failure does not wait")
}

func TestACooldownFollowsAnyEndAndGoesOnWhileSuspended(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.5}, utility.Reasoner(r.option("X", "RS").Cooldown(time.Second), r.option("Y", "R")).Finishes())
	r.frame(nil)
	assert.Equal(t, "abort X, start Y, update Y", r.frame(facts{"Y": 1}))
	assert.Equal(t, "update Y", r.frame(facts{"Y": 0.5}))
	assert.Equal(t, "cooldown: cooling down for 900ms more", r.why("X"))
	assert.Equal(t, 0.9, r.told(brain.Scored, "X")[0].Value)
	r.pause(t)
	assert.Equal(t, "abort Y, start X, update X, end X", r.frame(nil))
	assert.Equal(t, "start Y, update Y", r.frame(nil), "it outlives the reasoner's run")
	r.Delta = 0
	r.Steps(100)
	assert.NotContains(t, r.calls(), "X")
}

func TestAnOverrideSwitchesAnOptionOff(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.5}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R")).RetryAfter(0))
	r.frame(nil)
	require.NoError(t, r.Brain.Override(brain.Overrides{Results: map[int]brain.Status{1: brain.Failure}}))
	assert.Equal(t, "abort X, start Y, update Y", r.frame(nil))
	assert.Equal(t, "update Y", r.frame(nil))
	assert.Equal(t, "override: switched off by an override", r.why("X"))
}

func TestOneReasonerInTwoPlacesHasSeparateState(t *testing.T) {
	var r rig
	shared := utility.Reasoner(r.option("X", "S").Cooldown(time.Hour)).Finishes()
	r.start(t, facts{"X": 1}, bt.Sequence[agent](shared, shared))
	assert.Equal(t, "SF", r.Steps(2))
}

func TestChangingADescriptionAfterCompileChangesNothing(t *testing.T) {
	var r rig
	x := r.option("X", "R")
	reasoner := utility.Reasoner(x, r.option("Y", "R"))
	r.start(t, facts{"X": 0.6, "Y": 0.5}, reasoner)
	x.Weight(0).Rank(-1).If(flag("never"))
	reasoner.Margin(1)
	assert.Equal(t, "start X, update X", r.frame(nil))
	assert.Equal(t, "abort X, start Y, update Y", r.frame(facts{"Y": 0.7}))
}
