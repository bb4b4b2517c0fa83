package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestAVariableIsSetOrNotAndOutlivesRuns(t *testing.T) {
	score, name := brain.NewKey[int]("score"), brain.NewKey[string]("name")
	s := stepping(t, brain.Do("score", func(c *impContext) { score.Edit(c, func(n *int) { *n++ }) }), score.Is(10), name)
	s.Steps(2)
	s.Stop()
	assert.Equal(t, 12, brain.NewKey[int]("score").Get(s.Brain))
	assert.Equal(t, 10, score.Get(s.Brain.Definition().New(1)))

	_, set := name.Lookup(s.Brain)
	assert.False(t, set)
	name.Set(s.Brain, "")
	_, set = name.Lookup(s.Brain)
	assert.True(t, set)
	score.Clear(s.Brain)
	n, set := score.Lookup(s.Brain)
	assert.False(t, set)
	assert.Zero(t, n)
}

func TestAVariableOwnsItsSlices(t *testing.T) {
	rows, mine := brain.NewKey[[][]int]("rows"), [][]int{{1}}
	mind := stepping(t, idling(), rows.Is(mine)).Brain
	other := mind.Definition().New(1)
	rows.Edit(other, func(r *[][]int) { (*r)[0][0] = 9 })
	mine[0][0] = 2
	assert.Equal(t, [][]int{{1}}, rows.Get(mind))
	rows.Set(mind, mine)
	brain.Push(mind, rows, mine[0])
	mine[0][0] = 3
	assert.Equal(t, [][]int{{2}, {2}}, rows.Get(mind))
}

func TestAStackIsLastInFirstOut(t *testing.T) {
	stack := brain.NewKey[[]int]("stack")
	mind := stepping(t, idling(), stack).Brain
	brain.Push(mind, stack, 1)
	brain.Push(mind, stack, 2)
	var popped []int
	for n, ok := brain.Pop(mind, stack); ok; n, ok = brain.Pop(mind, stack) {
		popped = append(popped, n)
	}
	assert.Equal(t, []int{2, 1}, popped)
}

func TestMisusingAKeyIsAFaultFromTheNextCall(t *testing.T) {
	anything, circle := brain.NewKey[[]any]("anything"), make([]any, 1)
	circle[0] = circle
	lost := brain.NewKey[[]int]("lost")
	for _, test := range []struct {
		want string
		use  func(brain.Blackboard)
	}{
		{`"lost" is not `, func(on brain.Blackboard) { lost.Get(on) }},
		{`"lost" is not `, func(on brain.Blackboard) { lost.Edit(on, nil) }},
		{`"lost" is not `, func(on brain.Blackboard) { brain.Push(on, lost, 1) }},
		{`"lost" is not `, func(on brain.Blackboard) { brain.Pop(on, lost) }},
		{"the zero Key", func(on brain.Blackboard) { brain.Key[int]{}.Set(on, 1) }},
		{"is used for type int but declared for type []interface {}", func(on brain.Blackboard) { brain.NewKey[int]("anything").Get(on) }},
		{"contains itself", func(on brain.Blackboard) { anything.Set(on, circle) }},
		{"contains itself", func(on brain.Blackboard) { brain.Push[any](on, anything, circle) }},
	} {
		s := stepping(t, brain.Do("use", func(c *impContext) {
			if c.Frame() == 2 {
				test.use(c)
			}
		}), anything)
		test.use(s.Brain)
		assert.Contains(t, updateFault(t, s), test.want)
		assert.Contains(t, updateFault(t, s), test.want)
		s.Step()
		assert.Empty(t, anything.Get(s.Brain))

		board, err := brain.NewBoard(brain.NewSharedKey[[]any]("anything"))
		require.NoError(t, err)
		test.use(board)
		assert.ErrorContains(t, board.Err(), test.want)
	}
}

func TestAKeyCanBeReadFromText(t *testing.T) {
	var key brain.Key[int]
	assert.Empty(t, key.String())
	require.Error(t, key.UnmarshalText(nil))
	require.NoError(t, key.UnmarshalText([]byte("n")))
	assert.Equal(t, 4, key.Get(stepping(t, idling(), brain.NewKey[int]("n").Is(4)).Brain))
}

func TestTheGamesOwnMisuseOfAKeyBlamesNoNode(t *testing.T) {
	s := stepping(t, idling())
	brain.NewKey[int]("ammo").Set(s.Brain, 1)
	assert.Equal(t, `before this call, in the game's own use of the blackboard: the key "ammo" is not declared; pass it to Compile`, updateFault(t, s))
}

func TestOnlyAKeyThatWasNeverMadeIsZero(t *testing.T) {
	assert.True(t, brain.Key[int]{}.IsZero())
	assert.False(t, brain.NewKey[int]("").IsZero())
}
