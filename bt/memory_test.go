package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/bt"
)

func TestMemorySequenceKeepsItsPlaceAcrossFailureAndAbort(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.MemorySequence(l.If("a", "S"), l.Leaf("b", "FRS")))
	s.frames("F: test a, start b, update b, end b", "R: start b, update b")
	s.Stop()
	s.frames("S: abort b, start b, update b, end b", "S: test a, start b, update b, end b")
}

func TestMemorySequencesPlaceFollowsItsChildThroughAReload(t *testing.T) {
	l := new(log)
	a, b, c := l.If("a", "S"), l.If("b", "F"), l.If("c", "S")
	s := stage(t, l, bt.MemorySequence(a, b))
	s.frames("F: test a, test b")
	s.reload(bt.MemorySequence(c, a, b))
	s.frames("F: test b")
	s.reload(bt.MemorySequence(c, a))
	s.frames("S: test c, test a")
}

func TestOnceRepeatsTheResultOfTheFirstRunToFinish(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Once(l.Leaf("a", "RFS")))
	s.frames("R: start a, update a")
	s.Stop()
	s.frames("F: abort a, start a, update a, end a", "F:")
}

func TestLimitCountsStarts(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Limit(2, l.Leaf("a", "RRS")))
	s.Step()
	s.Stop()
	assert.Equal(t, "RSFF", s.Steps(4))
}

func TestResetOnLeavingForgetsOnlyWhatTheTreeNodesBeneathItRemember(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Sequence(bt.Once(l.If("outside", "S")), bt.ResetOnLeaving(bt.MemorySequence(
		bt.Once(l.If("once", "S")), bt.Limit(1, l.If("limit", "S")), l.If("script", "FS"),
	)))).frames("F: test outside, test once, test limit, test script", "S: test once, test limit, test script")
}

func TestLimitFinishedCountsNoRunThatIsAborted(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.LimitFinished(2, l.Leaf("a", "RFRS")))
	assert.Equal(t, "R", s.Steps(1))
	s.Stop()
	assert.Equal(t, "FRSF", s.Steps(4))
}
