package brain_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestBrainsShareTheFirstBoardThatHasAKey(t *testing.T) {
	tally := brain.NewSharedKey[int]("tally")
	s := stepping(t, brain.Do("count", func(c *impContext) { tally.Set(c, tally.Get(c)+1) }), tally)
	assert.Contains(t, updateFault(t, s), "no board of this brain has it")

	var boards []*brain.Board
	for _, v := range []brain.Variable{brain.NewSharedKey[bool]("tally"), tally.Is(10), tally.Is(20)} {
		board, err := brain.NewBoard(v)
		require.NoError(t, err)
		boards = append(boards, board)
	}
	other := s.Brain.Definition().New(2)
	require.NoError(t, other.Share(nil, boards[1]))
	require.NoError(t, s.Brain.Share(boards...))
	s.Steps(2)
	assert.Equal(t, []int{12, 12, 20}, []int{tally.Get(other), tally.Get(boards[1]), tally.Get(boards[2])})
	value, _ := other.Variable(0)
	assert.Equal(t, 12, value)
	assert.NoError(t, boards[1].Err())
}

func TestAnOwnVariableThatHidesABoardsIsAFault(t *testing.T) {
	const hidden = `the key "tally" is each agent's own, and hides the one on a board; make it with NewSharedKey`
	own, shared := brain.NewKey[int]("tally"), brain.NewSharedKey[int]("tally")
	count := brain.Do("count", func(c *impContext) { own.Set(c, own.Get(c)+1) })
	board, err := brain.NewBoard(shared.Is(10))
	require.NoError(t, err)

	s := stepping(t, count, own)
	forgetful := s.Brain.Definition()
	require.ErrorContains(t, s.Brain.Share(board), hidden)
	s.Step()
	assert.Equal(t, []int{1, 10}, []int{own.Get(s.Brain), shared.Get(board)})

	_, err = s.Brain.Reload(s.Agent, stepping(t, count, shared).Brain.Definition())
	require.NoError(t, err)
	s.Step()
	assert.Equal(t, 11, shared.Get(board), "it was shared all the same")

	_, err = s.Brain.Reload(s.Agent, forgetful)
	require.ErrorContains(t, err, hidden)
	assert.Same(t, forgetful, s.Brain.Definition())
	s.Step()

	assert.NoError(t, stepping(t, bt.Subtree("apart", count, own)).Brain.Share(board))
	assert.Contains(t, fmt.Sprint(warningsOf(t, bt.Subtree("apart", count, shared))), "listing it here makes a private one")
	assert.ErrorContains(t, new(brain.Brain[*imp]).Share(board), "the brain has no definition")
}
