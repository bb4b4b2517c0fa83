package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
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
	other.Share(nil, boards[1])
	s.Brain.Share(boards...)
	s.Steps(2)
	assert.Equal(t, []int{12, 12, 20}, []int{tally.Get(other), tally.Get(boards[1]), tally.Get(boards[2])})
	value, _ := other.Variable(0)
	assert.Equal(t, 12, value)
	assert.NoError(t, boards[1].Err())
}
