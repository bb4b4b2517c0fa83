package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/bt"
)

func TestWhatDecoratorsMakeOfTheirChildsResults(t *testing.T) {
	repeat := func(n int) func(tree) tree { return func(x tree) tree { return bt.Repeat(n, x) } }
	retry := func(n int) func(tree) tree { return func(x tree) tree { return bt.Retry(n, x) } }
	for i, row := range []struct {
		wrap         func(tree) tree
		script, want string
	}{
		{bt.Invert[agent], "RSF", "RFS"},
		{bt.Succeed[agent], "RSF", "RSS"},
		{bt.Fail[agent], "RSF", "RFF"},
		{repeat(3), "S", "RRSRRS"},
		{repeat(3), "SFS", "RFRRS"},
		{repeat(0), "F", "SS"},
		{retry(2), "FFFS", "RFRS"},
		{retry(0), "S", "FF"},
		{bt.Forever[agent], "SFS", "RRR"},
		{bt.UntilFailure[agent], "SSF", "RRS"},
		{bt.UntilSuccess[agent], "FFS", "RRS"},
		{bt.KeepRunning[agent], "SRSF", "RRRF"},
	} {
		l := new(log)
		assert.Equal(t, row.want, stage(t, l, row.wrap(l.Leaf("a", row.script))).Steps(len(row.want)), "row %d", i)
	}
}

func TestALoopStartsItsChildAtMostOnceAFrame(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Repeat(4, l.Leaf("a", "RSSRS"))).frames(
		"R: start a, update a",
		"R: update a, end a, start a, update a, end a",
		"R: start a, update a",
		"S: update a, end a, start a, update a, end a")
	stage(t, l, bt.UntilSuccess(l.If("c", "FFS"))).frames("R: test c", "R: test c", "S: test c")
	stage(t, l, bt.Forever(l.Leaf("a", "RF"))).frames("R: start a, update a", "R: update a, end a, start a, update a, end a")
	stage(t, l, bt.KeepRunning(l.Leaf("a", "RSR"))).frames("R: start a, update a", "R: update a, end a", "R: start a, update a")
}

func TestAnAbortedRetryHasAllItsAttemptsAgain(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Retry(3, l.Leaf("a", "FRF")))
	assert.Equal(t, "RR", s.Steps(2))
	s.Stop()
	assert.Equal(t, "RRF", s.Steps(3))
}

func TestALowerLimitMakesTheRunUnderWayTheLast(t *testing.T) {
	l := new(log)
	a := l.Leaf("a", "SSSRS")
	s := stage(t, l, bt.Repeat(9, a))
	s.Steps(4)
	l.Take()
	s.reload(bt.Repeat(2, a))
	s.frames("S: update a, end a")
}
