package bt_test

import (
	"testing"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestSequenceResumesAndNeverAbortsAFinishedChild(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Sequence(l.Leaf("a", "RS"), l.Leaf("b", "S"), l.Leaf("c", "R")))
	s.frames("R: start a, update a", "R: update a, end a, start b, update b, end b, start c, update c", "R: update c")
	s.Stop()
	s.calls("abort c")
}

func TestSelectorResumesAndFailsWhenAllHave(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Selector(l.If("a", "FS"), l.Leaf("b", "RRF"))).
		frames("R: test a, start b, update b", "R: update b", "F: update b, end b", "S: test a")
}

func TestAFailedBranchIsAbortedBeforeTheNextStarts(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Selector(bt.ReactiveSequence(l.If("c", "SF"), l.Leaf("go", "R")), l.Leaf("sit", "R"))).
		frames("R: test c, start go, update go", "R: test c, abort go, start sit, update sit", "R: update sit")
}

func TestReactiveSequenceAbortsALaterChildAndStartsItAfresh(t *testing.T) {
	l := new(log)
	stage(t, l, bt.ReactiveSequence(l.Leaf("a", "SRS"), l.Leaf("b", "R"))).frames(
		"R: start a, update a, end a, start b, update b",
		"R: start a, update a, abort b",
		"R: update a, end a, start b, update b")
}

func TestAFalseGuardDoesNotCallItsChild(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Selector(bt.Guard(no, l.Leaf("a", "S")), l.Leaf("b", "S"))).frames("S: start b, update b, end b")
}

func TestOnlyAGuardDirectlyUnderAReactiveSelectorAbortsFirst(t *testing.T) {
	const first, after = "R: test c, abort old, start new, update new", "R: test c, start new, update new, abort old"
	l := new(log)
	c, child, old := l.If("c", "FS"), l.Leaf("new", "R"), l.Leaf("old", "R")
	for name, row := range map[string]struct {
		branch tree
		want   string
	}{
		"guard":       {bt.Guard(c, child), first},
		"named":       {brain.Named("flee", bt.Guard(c, child)), first},
		"committed":   {brain.Commit(bt.Guard(c, child)), first},
		"over window": {bt.Guard(c, brain.Commit(child)), first},
		"deeper":      {bt.Sequence(bt.Guard(c, child)), after},
		"sequence":    {bt.ReactiveSequence(c, child), after},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, l, bt.ReactiveSelector(row.branch, old)).frames("R: test c, start old, update old", row.want)
		})
	}
}

func TestABranchDisplacedByAGuardThatThenFailsStartsAgain(t *testing.T) {
	l := new(log)
	stage(t, l, bt.ReactiveSelector(bt.Guard(l.If("c", "FS"), no), l.Leaf("old", "R"))).
		frames("R: test c, start old, update old", "R: test c, abort old, start old, update old")
}

func TestAGuardOverAMoveThatIsNotReadyDisplacesNothing(t *testing.T) {
	l := new(log)
	throw := l.Leaf("throw", "S")
	for name, move := range map[string]tree{
		"cooldown": bt.Cooldown(time.Hour, throw),
		"limit":    bt.Limit(1, throw),
		"within":   bt.Subtree("grenade", bt.Sequence(bt.Cooldown(time.Hour, throw), noop)),
	} {
		for _, guard := range []tree{bt.Guard(yes, move), brain.Commit(bt.Guard(yes, move))} {
			t.Run(name, func(t *testing.T) {
				stage(t, l, bt.ReactiveSelector(guard, l.Leaf("reload", "RRS"))).frames(
					"S: start throw, update throw, end throw", "R: start reload, update reload", "R: update reload", "S: update reload, end reload")
			})
		}
	}
	stage(t, l, bt.ReactiveSelector(bt.Guard(yes, bt.Cooldown(2*time.Second, throw)), l.Leaf("reload", "R"))).frames(
		"S: start throw, update throw, end throw", "R: start reload, update reload", "S: abort reload, start throw, update throw, end throw")
}

func TestIfThenElseTestsOnceARun(t *testing.T) {
	l := new(log)
	stage(t, l, bt.IfThenElse(l.If("c", "SF"), l.Leaf("a", "RF"), l.Leaf("b", "S"))).
		frames("R: test c, start a, update a", "F: update a, end a", "S: test c, start b, update b, end b")
}

func TestAWindowIsTheOnlyChildThatAReactiveCompositeRuns(t *testing.T) {
	l := new(log)
	stage(t, l, bt.ReactiveSelector(bt.Guard(l.If("c", "FS"), l.Leaf("flee", "R")), brain.Commit(l.Leaf("hit", "RRS")))).
		frames("R: test c, start hit, update hit", "R: update hit", "S: update hit, end hit", "R: test c, start flee, update flee")
}

func TestAStringOfWindowsDoesNotStarveEarlierChildren(t *testing.T) {
	l := new(log)
	a, b := brain.Commit(l.Leaf("a", "RS")), brain.Commit(l.Leaf("b", "R"))
	const opening = "R: test c, start a, update a"
	t.Run("within one child", func(t *testing.T) {
		stage(t, l, bt.Guard(l.If("c", "SF"), bt.Sequence(a, b))).frames(opening, "R: update a, end a", "F: test c")
		stage(t, l, bt.Guard(l.If("c", "S"), bt.Sequence(a, b))).frames(opening, "R: update a, end a", "R: test c, start b, update b")
	})
	t.Run("in a loop", func(t *testing.T) {
		stage(t, l, bt.Guard(l.If("c", "SF"), bt.Forever(a))).frames(opening, "R: update a, end a", "F: test c")
	})
	t.Run("from child to child", func(t *testing.T) {
		stage(t, l, bt.ReactiveSequence(l.If("c", "SF"), a, b)).frames(opening, "F: update a, end a, test c")
		stage(t, l, bt.ReactiveSequence(l.If("c", "S"), a, b)).frames(opening, "R: update a, end a, test c, start b, update b")
	})
	t.Run("before a selector gives up", func(t *testing.T) {
		stage(t, l, bt.ReactiveSelector(l.If("c", "FS"), bt.Invert(a))).frames(opening, "S: update a, end a, test c")
	})
}

func TestAHeldReactiveCompositeGoesOnWithItsRunningChild(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Guard(yes, bt.Parallel(bt.Guard(l.If("c", "SF"), l.Leaf("a", "R")), brain.Commit(l.Leaf("hit", "RS"))))).frames(
		"R: test c, start a, update a, start hit, update hit",
		"R: update a, update hit, end hit",
		"F: test c, abort a")
}

func TestASequenceKeepsItsPlaceThroughAReload(t *testing.T) {
	l := new(log)
	a, b, c := l.Leaf("a", "S"), l.Leaf("b", "R"), l.Leaf("c", "R")
	s := stage(t, l, bt.Sequence(noop, brain.Named("inner", bt.Sequence(a, b))))
	s.frames("R: start a, update a, end a, start b, update b")
	s.reload(bt.Sequence(c, noop, brain.Named("inner", bt.Sequence(a, c, b))))
	s.frames("R: update b", "R: update b")
	s.reload(bt.Sequence(c, noop, brain.Named("inner", bt.Sequence(a, c))))
	s.frames("R: abort b, start a, update a, end a, start c, update c", "R: update c")
}
