package release_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

var (
	alarm   = brain.NewSharedKey[bool]("alarm")
	gold    = brain.NewSharedKey[uint64]("gold")
	danger  = brain.NewSharedKey[float64]("danger")
	curfew  = brain.NewSharedKey[time.Duration]("curfew")
	motto   = brain.NewSharedKey[string]("$motto")
	route   = brain.NewSharedKey[[]spot]("route")
	threat  = brain.NewSharedKey[map[int]float32]("threat")
	leader  = brain.NewSharedKey[crowd.Handle]("leader")
	rally   = brain.NewSharedKey[any]("rally")
	cleared = brain.NewSharedKey[int]("cleared")

	spotCodec = brain.PlainCodec[spot]("spot")
)

func newBoard(t *testing.T) *brain.Board {
	board, err := brain.NewBoard(alarm, gold, danger, curfew, motto, route, threat, leader, rally, cleared.Is(7))
	require.NoError(t, err)
	return board
}

func TestASavedBoardHasEveryValue(t *testing.T) {
	eachSave(t, "board", func(t *testing.T, _ int, save brain.Save) {
		board := newBoard(t)
		require.NoError(t, board.Load(save, spotCodec))
		assert.True(t, alarm.Get(board))
		assert.Equal(t, uint64(math.MaxUint64), gold.Get(board))
		assert.Equal(t, math.Inf(1), danger.Get(board))
		assert.Equal(t, -90*time.Second, curfew.Get(board))
		assert.Equal(t, "é\xff", motto.Get(board))
		assert.Equal(t, []spot{{0.1, -2}, {3, 4}}, route.Get(board))
		assert.Equal(t, map[int]float32{-1: 0.7, 12: 3}, threat.Get(board))
		assert.Equal(t, "12#3", leader.Get(board).String())
		assert.Equal(t, spot{5, 6}, rally.Get(board))
		_, set := cleared.Lookup(board)
		assert.False(t, set)
	})
}
