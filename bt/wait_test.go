package bt_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/bt"
)

func TestWaitCountsNoneOfItsFirstFrame(t *testing.T) {
	assert.Equal(t, "RRSRRS", stage(t, nil, bt.Wait[agent](2*time.Second)).Steps(6))
	assert.Equal(t, "S", stage(t, nil, bt.Wait[agent](0)).Steps(1))
}

func TestNoTimerMovesInAPause(t *testing.T) {
	const d = time.Nanosecond
	for want, root := range map[string]tree{
		"RS": bt.Sequence(bt.Parallel(bt.Wait[agent](d), bt.RandomWait[agent](d, d), bt.Delay(d, noop))),
		"RF": bt.Timeout(d, busy),
		"FS": bt.Cooldown(d, noop),
	} {
		s := stage(t, nil, root)
		s.Step()
		s.Delta = 0
		assert.Equal(t, strings.Repeat(want[:1], 100), s.Steps(100))
		s.Delta = d
		assert.Equal(t, want[1:], s.Steps(1))
	}
}

func TestOnlyCooldownsGoOnDuringASuspension(t *testing.T) {
	const d = 2 * time.Second
	for want, root := range map[string]tree{"RS": bt.Wait[agent](d), "RF": bt.Timeout(d, busy), "SF": bt.Cooldown(d, noop)} {
		s := stage(t, nil, root)
		s.Step()
		require.NoError(t, s.Brain.Suspend(agent{}))
		s.Steps(5)
		require.NoError(t, s.Brain.Resume(agent{}))
		assert.Equal(t, want, s.Steps(2))
	}
}

func TestRandomWaitDrawsFromItsWholeRange(t *testing.T) {
	s := stage(t, nil, bt.RandomWait[agent](1, 3))
	s.Delta = 1
	seen := map[string]bool{}
	for _, wait := range strings.Split(s.Steps(200), "S")[:40] {
		seen[wait] = true
	}
	assert.Equal(t, map[string]bool{"R": true, "RR": true, "RRR": true}, seen)
	assert.Equal(t, "R", stage(t, nil, bt.RandomWait[agent](0, math.MaxInt64)).Steps(1))
}

func TestAReloadBringsARandomWaitIntoItsNewRange(t *testing.T) {
	s := stage(t, nil, bt.RandomWait[agent](time.Hour, 2*time.Hour))
	s.Step()
	s.reload(bt.RandomWait[agent](0, 2*time.Second))
	assert.Equal(t, "RS", s.Steps(2))
}

func TestWaitUntil(t *testing.T) {
	l := new(log)
	stage(t, l, bt.WaitUntil(l.If("c", "FS"))).frames("R: test c", "S: test c", "S: test c")
}
