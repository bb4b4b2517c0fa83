package bt_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

var skip = bt.SkipIf(yes, busy)

// outcome runs a tree for a frame, and returns its status, or K if it was skipped.
func outcome(t *testing.T, root tree) string {
	t.Helper()
	status := stage(t, new(log), root, stocked...).Steps(1)
	if status == "S" && stage(t, new(log), bt.Selector(root, no), stocked...).Steps(1) == "F" {
		return "K"
	}
	return status
}

func TestWhatEachHostMakesOfASkip(t *testing.T) {
	for want, trees := range map[string][]tree{
		"K": {
			skip, bt.OnlyWhile(no, busy), bt.SkipIf(no, skip), bt.Guard(yes, skip), bt.Sequence(skip, skip), bt.Selector(skip, skip),
			bt.ReactiveSequence(skip), bt.ReactiveSelector(skip, skip), bt.MemorySequence(skip, skip), bt.AsyncSequence(skip, skip), bt.AsyncSelector(skip, skip),
			bt.Invert(skip), bt.Succeed(skip), bt.Fail(skip), bt.Repeat(2, skip), bt.Retry(2, skip), bt.UntilFailure(skip), bt.UntilSuccess(skip),
			bt.RepeatAtOnce(2, skip), bt.RetryAtOnce(2, skip), bt.LoopAtOnce(2, skip),
			bt.IfThenElse(no, noop, skip), bt.IfThenElse(skip, busy, busy), bt.WhileDoElse(yes, skip, noop), bt.WhileDoElse(skip, busy, busy),
			bt.Switch(bt.Default(skip)), bt.Parallel(skip, skip).SucceedAt(1), bt.Once(skip), bt.OnceThenSkip(skip), bt.Subtree("sub", skip),
			bt.Timeout(time.Minute, skip), bt.Delay(0, skip), bt.Finally(skip, func(*ctx) {}), bt.ResetOnLeaving(skip), brain.Named("x", brain.Commit(skip)),
		},
		"S": {
			bt.SkipIf(no, noop), bt.Sequence(skip, noop), bt.Sequence(bt.SkipIf(no, noop), skip), bt.Selector(skip, noop), bt.MemorySequence(skip, noop),
			bt.Parallel(skip, skip), bt.Parallel(skip, noop), bt.Parallel(skip, noop, busy).SucceedAt(2).SkipsSucceed(),
			bt.Repeat(0, skip), bt.Limit(9, skip), bt.RandomSelector(skip),
		},
		"F": {bt.Sequence(skip, no), bt.Selector(bt.SkipIf(no, no), skip), bt.ReactiveSelector(skip, no), bt.AsyncSelector(skip, no)},
		"R": {bt.KeepRunning(skip), bt.Forever(skip), bt.Parallel(skip, noop).SucceedAt(2), bt.StepThrough(numbers, number, skip)},
	} {
		for i, root := range trees {
			assert.Equal(t, want, outcome(t, root), "%s %d", want, i)
		}
	}
}

func TestSkipIfTestsOnceAndOnlyWhileEveryFrame(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Selector(bt.SkipIf(l.If("c", "FS"), l.Leaf("a", "RS")), l.If("next", "F"))).frames(
		"R: test c, start a, update a", "S: update a, end a", "F: test c, test next")
	stage(t, l, bt.Selector(bt.Sequence(bt.OnlyWhile(l.If("c", "SF"), l.Leaf("a", "R"))), l.If("next", "F"))).frames(
		"R: test c, start a, update a", "F: test c, abort a, test next")
}

func TestOnlyWhileWaitsForAWindow(t *testing.T) {
	l := new(log)
	stage(t, l, bt.OnlyWhile(l.If("c", "SF"), brain.Commit(l.Leaf("a", "RRF")))).frames(
		"R: test c, start a, update a", "R: update a", "F: update a, end a")
}

func TestASequenceRemembersThatAChildHasActed(t *testing.T) {
	l := new(log)
	first, second := bt.SkipIf(no, noop), bt.OnlyWhile(l.If("c", "SF"), busy)
	stage(t, l, bt.Selector(bt.Sequence(first, second), no)).frames("R: test c", "S: test c")
	// A reactive one starts again on each frame.
	first, second = bt.SkipIf(l.If("d", "FS"), noop), bt.OnlyWhile(l.If("c", "SF"), busy)
	stage(t, l, bt.Selector(bt.ReactiveSequence(first, second), no)).frames("R: test d, test c", "F: test d, test c")
}

func TestParallelTriesASkippedChildAgain(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Parallel(bt.SkipIf(l.If("c", "SF"), l.Leaf("a", "S")), busy).SucceedAt(1)).frames("R: test c", "S: test c, start a, update a, end a")
}

func TestOnceThenSkip(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Sequence(bt.OnceThenSkip(l.If("a", "F")), l.If("b", "S"))).frames("F: test a", "S: test b")
}

func TestASkipIsNotTakenForAChildThatNeverFails(t *testing.T) {
	assert.Empty(t, compile(t, bt.Selector(bt.SkipIf(yes, noop), bt.Sequence(bt.SkipIf(yes, bt.Fail(noop)), no), noop)).Outline().Warnings)
}

func TestSkippingAllocatesNothing(t *testing.T) {
	mind := compile(t, bt.Sequence(skip, bt.Parallel(skip, bt.Selector(skip, skip)), bt.AsyncSequence(skip, noop, noop))).New(1)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = mind.Update(agent{}, 0) }))
}

func TestAsyncCompositesWaitOnlyAfterAChildThatFinishesAtOnce(t *testing.T) {
	l := new(log)
	stage(t, l, bt.AsyncSequence(l.If("a", "S"), skip, l.Leaf("b", "RS"), l.If("c", "S"))).frames(
		"R: test a", "R: start b, update b", "S: update b, end b, test c")
	stage(t, l, bt.AsyncSelector(l.If("a", "F"), l.If("b", "FS"), l.If("c", "F"))).frames(
		"R: test a", "R: test b", "F: test c", "R: test a", "S: test b")
}

func TestAnAsyncSequencesPlaceFollowsItsChildThroughAReload(t *testing.T) {
	l := new(log)
	a, b, c := l.If("a", "S"), l.If("b", "S"), l.If("c", "S")
	s := stage(t, l, bt.AsyncSequence(a, b))
	s.frames("R: test a")
	s.reload(bt.AsyncSequence(c, a, b))
	s.frames("S: test b")
}

func TestHooksFollowTheWayThatTheChildEnds(t *testing.T) {
	l := new(log)
	var called []string
	hook := func(name string) func(*ctx) { return func(*ctx) { called = append(called, name) } }
	hooks := bt.Hooks[agent]{OnSuccess: hook("success"), OnFailure: hook("failure"), OnFinish: hook("finish"), OnAbort: hook("abort")}
	s := stage(t, l, bt.WithHooks(bt.SkipIf(l.If("c", "FFSF"), l.Leaf("a", "SFR")), hooks))
	assert.Equal(t, "SFSR", s.Steps(4))
	s.Stop()
	assert.Equal(t, []string{"success", "finish", "failure", "finish", "abort"}, called)
	assert.Equal(t, "K", outcome(t, bt.WithHooks(skip, hooks)))

	_, err := brain.Compile(bt.WithHooks(noop, bt.Hooks[agent]{}))
	assert.ErrorContains(t, err, "it has no hooks")
}

func TestStepThroughTakesAnItemAFrameFromTheFirst(t *testing.T) {
	var seen []int
	visit := brain.Do("visit", func(c *ctx) { seen = append(seen, number.Get(c)) })
	assert.Equal(t, "RRSR", stage(t, new(log), bt.StepThrough(numbers, number, visit), stocked...).Steps(4))
	assert.Equal(t, []int{1, 2, 1}, seen)
	assert.Equal(t, "F", stage(t, new(log), bt.StepThrough(numbers, number, no), stocked...).Steps(1))
	assert.Equal(t, "S", stage(t, new(log), bt.StepThrough(numbers, number, no), numbers).Steps(1))
}
