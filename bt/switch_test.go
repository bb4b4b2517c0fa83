package bt_test

import (
	"testing"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestSwitchAbortsTheOldBranchFirstAndDoesNotFallThrough(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Switch(
		bt.Case(l.If("x", "FFS"), l.Leaf("a", "F")),
		bt.Case(l.If("y", "FS"), l.Leaf("b", "R")),
		bt.Default(l.Leaf("c", "R")),
	)).frames(
		"R: test x, test y, start c, update c",
		"R: test x, test y, abort c, start b, update b",
		"F: test x, abort b, start a, update a, end a")
}

func TestSwitchFailsWhenNoCaseHolds(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Switch(bt.Case(l.If("x", "SSF"), l.Leaf("a", "R")))).
		frames("R: test x, start a, update a", "R: test x, update a", "F: test x, abort a")
}

func TestWhileDoElseWaitsForAWindow(t *testing.T) {
	l := new(log)
	stage(t, l, bt.WhileDoElse(l.If("c", "SF"), bt.Forever(brain.Commit(l.Leaf("a", "RS"))), l.Leaf("b", "R"))).
		frames("R: test c, start a, update a", "R: update a, end a", "R: test c, start b, update b")
}

func TestWhileDoElseUpdatesNoBranchWhileItsTestRuns(t *testing.T) {
	l := new(log)
	stage(t, l, bt.WhileDoElse(l.Leaf("c", "SRF"), l.Leaf("a", "R"), l.Leaf("b", "R"))).frames(
		"R: start c, update c, end c, start a, update a",
		"R: start c, update c",
		"R: update c, end c, abort a, start b, update b")
}
