package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func boardOf(t *testing.T, variables ...brain.Variable) *brain.Board {
	t.Helper()
	board, err := brain.NewBoard(variables...)
	require.NoError(t, err)
	return board
}

func TestABoardHasItsOwnSnapshots(t *testing.T) {
	alarm := brain.NewSharedKey[int]("alarm")
	route := brain.NewSharedKey[[]string]("route")
	board := boardOf(t, alarm.Is(1), route.Is([]string{"a"}))
	mind := marched(t, 0, strikes("a", 1), alarm)
	require.NoError(t, mind.Share(board))
	ofBoard, ofBrain := snapshotOf(t, board), snapshotOf(t, mind)
	alarm.Set(mind, 2)
	brain.Push(board, route, "b")
	assert.Equal(t, "$alarm: 1 against 2", brain.Compare(ofBoard, snapshotOf(t, board)).String())

	require.NoError(t, mind.Restore(ofBrain))
	assert.Equal(t, 2, alarm.Get(mind))
	require.NoError(t, board.Restore(ofBoard))
	assert.Equal(t, 1, alarm.Get(mind))
	assert.Equal(t, []string{"a"}, route.Get(board))
	assert.Equal(t, ofBoard.Checksum(), checksumOf(t, board))

	require.ErrorContains(t, board.Restore(ofBrain), "not of a board with these variables")
	require.ErrorContains(t, new(brain.Board).Restore(ofBoard), "not of a board with these variables")
	require.ErrorContains(t, board.Restore(nil), "nil")
	require.ErrorContains(t, mind.Restore(ofBoard), "another definition")
}

func TestABoardHasItsOwnSaves(t *testing.T) {
	loot, prey := brain.NewSharedKey[int]("loot"), brain.NewSharedKey[*village]("prey")
	route := brain.NewSharedKey[[]string]("route")
	board := boardOf(t, loot, prey)
	prey.Set(board, villages[1])
	_, err := board.Save()
	require.ErrorContains(t, err, "$prey: this *brain_test.village is a reference")
	save, err := board.Save(villageCodec)
	require.NoError(t, err)
	assert.Regexp(t, `^\{"format":"wits board","version":1,"definition":\d+,"variables":\{"loot":null,"prey":\{"value":"Birch"\}\}\}$`, jsonOf(t, save))

	same := boardOf(t, prey, loot.Is(3))
	require.NoError(t, same.Load(save, villageCodec))
	assert.Same(t, villages[1], prey.Get(same))
	assert.Zero(t, loot.Get(same))

	patched := boardOf(t, prey, route)
	require.ErrorIs(t, patched.Load(save, villageCodec), brain.ErrChanged)
	assert.Nil(t, prey.Get(patched))
	report, err := patched.Migrate(save, villageCodec)
	require.NoError(t, err)
	assert.Equal(t, "kept  $prey\nfresh $loot: it is no longer in the definition\nfresh $route: it is new\n", report.String())
	assert.Same(t, villages[1], prey.Get(patched))
	require.ErrorContains(t, midCampaign(t).Load(save), "of a wits board")
}

func TestABoardRefusesAKeyThatIsNotShared(t *testing.T) {
	_, err := brain.NewBoard(brain.NewKey[bool]("alarm").Is(true))
	assert.EqualError(t, err, `brain: NewBoard: the key "alarm" is each agent's own, so no brain would look for it on a board; make it with NewSharedKey`)
}
