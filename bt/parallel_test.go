package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestStoppingAParallelTwiceAbortsEachChildOnce(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Parallel(l.Leaf("a", "R"), l.Leaf("b", "R")))
	s.frames("R: start a, update a, start b, update b")
	s.Stop()
	s.Stop()
	s.calls("abort a, abort b")
}

func TestOneValueInTwoPlacesHasSeparateState(t *testing.T) {
	l := new(log)
	x := bt.Repeat(2, brain.Do("a", l.Hook("a")))
	stage(t, l, bt.Parallel(x, x)).frames("R: a, a", "S: a, a")
}

func TestParallelThresholds(t *testing.T) {
	l := new(log)
	three := func() *bt.ParallelBehaviour[agent] {
		return bt.Parallel(l.Leaf("a", "F"), l.Leaf("b", "RS"), l.Leaf("c", "RRF"))
	}
	for want, root := range map[string]tree{
		"F": three(), "RS": three().SucceedAt(1), "RRF": three().SucceedAt(2).FailAt(3), "FF": three().SucceedAt(1).FailAt(1),
	} {
		assert.Equal(t, want, stage(t, l, root).Steps(len(want)))
	}
}

func TestAFailAtThatCannotApplyIsWarnedOf(t *testing.T) {
	warnings := compile(t, bt.Parallel(busy, busy, busy).FailAt(2)).Outline().Warnings
	require.Len(t, warnings, 1)
	assert.ErrorContains(t, warnings[0], "fails with the first; give SucceedAt too")
	assert.Empty(t, compile(t, bt.Parallel(busy, busy, busy).SucceedAt(1).FailAt(2)).Outline().Warnings)
}

func TestParallelDecidesAfterEachChild(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Parallel(l.Leaf("a", "R"), l.Leaf("b", "RS"), l.Leaf("c", "R")).SucceedAt(1)).frames(
		"R: start a, update a, start b, update b, start c, update c",
		"S: update a, update b, end b, abort a, abort c")
}

func TestParallelKeepsItsOutcomeWhileAWindowIsOpen(t *testing.T) {
	l := new(log)
	next := brain.Commit(l.Leaf("next", "R"))
	stage(t, l, bt.Parallel(
		l.Leaf("a", "RF"),
		bt.Sequence(l.Leaf("b", "RRS"), next),
		bt.Sequence(brain.Commit(l.Leaf("hit", "RRRS")), next),
		l.Leaf("c", "R"),
	).SucceedAt(1).FailAt(1)).frames(
		"R: start a, update a, start b, update b, start hit, update hit, start c, update c",
		"R: update a, end a, update b, update hit, update c",
		"R: update b, end b, update hit, update c",
		"F: update hit, end hit, abort c")
}

func TestParallelResultsFollowTheirChildrenThroughAReload(t *testing.T) {
	l := new(log)
	a, b := l.Leaf("a", "S"), l.Leaf("b", "R")
	s := stage(t, l, bt.Parallel(a, b))
	s.frames("R: start a, update a, end a, start b, update b")
	s.reload(bt.Parallel(l.Leaf("c", "R"), b, a))
	s.frames("R: start c, update c, update b")
	s.reload(bt.Parallel(a))
	s.frames("S: abort c, abort b")
}
