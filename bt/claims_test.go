package bt_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/run"
)

// probe finds out what is claimed of its child.
type probe[A any] struct {
	child  brain.Behaviour[A]
	claims *run.Claims
}

func (p probe[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	child := b.Add(p.child)
	*p.claims = run.DraftOf(b).Infos[child].Claims
	return brain.Node[A]{Update: func(c *brain.Context[A]) brain.Status { return c.Run(child) }}
}

func TestShadowedBranchesAreWarnedOf(t *testing.T) {
	wait := bt.Wait[agent](time.Second)
	for want, root := range map[string]tree{
		"selector: child 2 of 3 never fails":           bt.Selector(no, bt.Sequence(noop, wait), busy),
		"reactive selector: child 1 of 2 never fails":  bt.ReactiveSelector(bt.Succeed(busy), busy),
		"sequence: child 1 of 2 never succeeds":        bt.Sequence(bt.Forever(busy), busy),
		"memory sequence: child 1 of 2 never succeeds": bt.MemorySequence(bt.Parallel(bt.KeepRunning(busy), noop), busy),
	} {
		warnings := compile(t, root).Outline().Warnings
		require.Len(t, warnings, 1, want)
		assert.ErrorContains(t, warnings[0], want)
	}
	assert.Empty(t, compile(t, bt.Selector(
		bt.Guard(yes, bt.Forever(noop)), bt.Cooldown(time.Second, noop), bt.Timeout(time.Second, wait), bt.Limit(1, noop),
		bt.Chance(0.5, noop), bt.Switch(bt.Case(yes, noop)), bt.Retry(0, noop), bt.Invert(noop), bt.RandomSelector(bt.Fail(noop), busy), wait,
	)).Outline().Warnings)
}

func TestWhatClaimsToFinish(t *testing.T) {
	wait := bt.Wait[agent](time.Second)
	for want, trees := range map[bool][]tree{
		true: {
			bt.Sequence(noop, wait), bt.Guard(yes, wait), bt.Repeat(2, wait), bt.Timeout(time.Second, bt.Forever(busy)),
			bt.Parallel(wait, busy).SucceedAt(1), bt.RandomSelector(no, wait), bt.WhileDoElse(yes, wait, noop),
		},
		false: {
			bt.Forever(noop), bt.UntilFailure(noop), bt.KeepRunning(noop), bt.Sequence(noop, busy), bt.ReactiveSequence(wait, wait),
			bt.Parallel(wait, busy), bt.WaitUntil(no), bt.WaitForEvent[agent]("go"), bt.Guard(yes, bt.Forever(wait)),
		},
	} {
		for i, root := range trees {
			var claims run.Claims
			compile(t, probe[agent]{root, &claims})
			assert.Equal(t, want, claims.Finishes, "tree %d", i)
		}
	}
}

func TestNoTreeGivesAResultThatItClaimsNeverTo(t *testing.T) {
	claimed := 0
	for seed := range uint64(3000) {
		g := newGrower(seed)
		var claims run.Claims
		def, err := brain.Compile(probe[*puppet]{g.grow(1 + g.IntN(3)), &claims})
		require.NoError(t, err)
		if !claims.NeverFails && !claims.NeverSucceeds {
			continue
		}
		claimed++
		r := newRig(def)
		for r.agent.frame = 0; r.agent.frame < 30; r.agent.frame++ {
			status, _ := r.mind.Update(r.agent, time.Second) // some leaves fault on purpose
			require.False(t, status == brain.Failure && claims.NeverFails || status == brain.Success && claims.NeverSucceeds, "seed %d", seed)
		}
	}
	assert.Greater(t, claimed, 300)
}

func TestAWindowThatNeverFinishesIsWarnedOf(t *testing.T) {
	swing := bt.Wait[agent](time.Second)
	def, err := brain.Compile(brain.Commit(bt.Forever(swing)))
	require.NoError(t, err)
	require.Len(t, def.Outline().Warnings, 1)
	assert.ErrorContains(t, def.Outline().Warnings[0], "a window that never finishes")

	def, err = brain.Compile(bt.Forever(brain.Commit(swing)))
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings)
}
