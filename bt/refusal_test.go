package bt_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
)

// locked is a game's own decorator, which always refuses.
type locked struct{ child tree }

func (l locked) Build(b *brain.Builder[agent]) brain.Node[agent] {
	b.Add(l.child)
	return brain.Node[agent]{
		Kind:    "locked",
		Update:  func(*ctx) brain.Status { return brain.Failure },
		Refuses: func(*ctx) bool { return true },
	}
}

// unlocked is a game's own wrapper, which knows nothing of refusals.
type unlocked struct{ inner tree }

func (u unlocked) Build(b *brain.Builder[agent]) brain.Node[agent] {
	n := b.Inline(u.inner)
	n.Update = func(*ctx) brain.Status { return brain.Success }
	return n
}

// abortsOfChase runs a guard over x ahead of a chase, and counts how often that is aborted
// in some frames after the first two.
func abortsOfChase(t *testing.T, x tree, observed bool) int {
	l := new(log)
	s := stage(t, l, bt.Forever(bt.ReactiveSelector(bt.Guard(yes, x), l.Leaf("chase", "R"))))
	if observed {
		s.Brain.Observe(inspect.NewRecorder(1))
	}
	s.Steps(3)
	l.Take()
	s.Steps(5)
	return strings.Count(strings.Join(l.Take(), " "), "abort chase")
}

func TestAGuardLeavesALaterBranchAloneForWhateverWouldRefuse(t *testing.T) {
	move := bt.Cooldown(time.Hour, noop)
	for name, x := range map[string]tree{
		"selector": bt.Selector(move, move), "reactive selector": bt.ReactiveSelector(bt.Guard(yes, move), move),
		"random": bt.RandomSelector(move, move), "weighted": bt.WeightedSelector(bt.Weight(1, move), bt.Weight(0, busy)),
		"after a condition": bt.Sequence(yes, move, noop), "either way": bt.IfThenElse(yes, move, locked{noop}),
		"memory": bt.MemorySequence(move, noop), "parallel": bt.Parallel(yes, move, noop), "switch": bt.Switch(bt.Case(yes, move)),
		"timeout": bt.Timeout(time.Minute, move), "limit": bt.Limit(99, move), "spent": bt.Limit(1, noop), "once": bt.Once(bt.Fail(noop)),
		"cooldowns": bt.CooldownOnEnd(0, move), "chance": bt.Chance(1, move), "repeat": bt.Repeat(1, move), "retry": bt.Retry(1, move),
		"repeat at once": bt.RepeatAtOnce(3, bt.Selector(move, move)), "retry at once": bt.RetryAtOnce(0, move), "loop at once": bt.LoopAtOnce(1, move),
		"keep running": bt.KeepRunning(move), "delay": bt.Delay(0, move), "subtree": bt.Subtree("sub", move),
		"interrupt": bt.Interrupt[agent](move, noop).On("hit"), "reset": bt.ResetOnLeaving[agent](locked{noop}),
		"named": brain.Commit(brain.Named("x", move)), "the game's own": bt.Timeout[agent](time.Minute, bt.Selector[agent](locked{noop}, move)),
	} {
		for _, observed := range []bool{false, true} {
			assert.Zero(t, abortsOfChase(t, x, observed), name)
		}
	}
}

func TestAGuardStillAbortsFirstForWhatWouldStart(t *testing.T) {
	l := new(log)
	move := l.Leaf("jab", "R")
	for name, x := range map[string]tree{
		"one is ready": bt.Selector[agent](locked{noop}, move), "inverted": bt.Sequence(bt.Invert[agent](locked{noop}), move),
		"wrapped": bt.Sequence[agent](unlocked{locked{noop}}, move), "in parallel": bt.Parallel[agent](locked{noop}, move).SucceedAt(1),
	} {
		s := stage(t, l, bt.ReactiveSelector(bt.Guard(l.If("sees", "FS"), x), l.Leaf("chase", "R")))
		s.Step()
		l.Take()
		s.Step()
		assert.Equal(t, []string{"test sees", "abort chase", "start jab", "update jab"}, l.Take(), name)
	}
}
