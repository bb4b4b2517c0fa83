package bt_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestLoopsAtOnceTakeTheirTurnsInOneFrame(t *testing.T) {
	l := new(log)
	stage(t, l, bt.RepeatAtOnce(3, l.If("c", "SSSSF"))).frames("S: test c, test c, test c", "F: test c, test c")
	stage(t, l, bt.RetryAtOnce(3, l.If("c", "FFFFS"))).frames("F: test c, test c, test c", "S: test c, test c")
	stage(t, l, bt.LoopAtOnce(2, l.If("c", "FSSF"))).frames("S: test c, test c", "F: test c, test c")
	stage(t, l, bt.RepeatAtOnce(0, l.If("c", "F"))).frames("S:")
	stage(t, l, bt.RetryAtOnce(0, l.If("c", "S"))).frames("F:")
	stage(t, l, bt.LoopAtOnce(0, l.If("c", "F"))).frames("S:")
}

func TestALoopAtOnceKeepsItsCountWhileItsChildRuns(t *testing.T) {
	l := new(log)
	a := l.Leaf("a", "FRSRFSRS")
	s := stage(t, l, bt.LoopAtOnce(3, a))
	s.frames(
		"R: start a, update a, end a, start a, update a",
		"R: update a, end a, start a, update a",
		"F: update a, end a",
		"R: start a, update a, end a, start a, update a")
	s.reload(bt.LoopAtOnce(0, a))
	s.frames("S: update a, end a")
}

func TestNestedLoopsAtOnceShareAFramesLimit(t *testing.T) {
	calls := 0
	count := brain.Do("count", func(*brain.Context[agent]) { calls++ })
	const most = math.MaxInt32
	s := stage(t, new(log), bt.LoopAtOnce(most, bt.RepeatAtOnce(most, bt.Sequence(bt.LoopAtOnce(most, count)))))
	assert.Equal(t, "RR", s.Steps(2))
	assert.Equal(t, 2*1001, calls)

	calls = 0
	s = stage(t, new(log), bt.RepeatAtOnce(50, bt.LoopAtOnce(50, count)))
	assert.Equal(t, "RRS", s.Steps(3))
	assert.Equal(t, 50*50, calls, "no turn is lost")

	calls = 0
	s = stage(t, new(log), bt.Sequence(bt.LoopAtOnce(1001, count), bt.LoopAtOnce(1001, count)))
	assert.Equal(t, "S", s.Steps(1), "loops side by side have a limit each")
}

func TestALoopAtOnceRefusesAnImpossibleCount(t *testing.T) {
	assert.ErrorContains(t, tamper(t, bt.LoopAtOnce(2000, noop), `"count":1001`, `"count":2000`), "can only be 0 to 1999")
	_, err := brain.Compile(bt.RetryAtOnce(-1, noop))
	assert.ErrorContains(t, err, "the number of attempts is -1")
}

func TestALoopAtOnceOpensNoSecondWindowWhileItIsHeld(t *testing.T) {
	play := func(loop func(int, tree) tree) string {
		l := new(log)
		return stage(t, l, bt.Guard(l.If("c", "SFFFFF"), loop(99, brain.Commit(l.Leaf("a", "RSRSRS"))))).Steps(4)
	}
	assert.Equal(t, play(bt.Repeat[agent]), play(bt.RepeatAtOnce[agent]))
	assert.Contains(t, play(bt.LoopAtOnce[agent]), "F")
}
