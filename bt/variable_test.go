package bt_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestSetCopyAndClear(t *testing.T) {
	assert.Equal(t, "S", stage(t, nil, bt.Sequence(
		brain.Not(bt.IsSet[agent](number)), brain.Not(bt.Equals[agent](number, 0)), bt.Invert(bt.Copy[agent](other, number)),
		bt.Set[agent](number, 0), bt.IsSet[agent](number), bt.Equals[agent](number, 0),
		bt.Set[agent](number, 7), bt.Copy[agent](other, number), bt.Clear[agent](number),
		bt.Equals[agent](other, 7), brain.Not(bt.IsSet[agent](number)),
	)).Steps(1))
}

func TestSetKeepsItsOwnCopy(t *testing.T) {
	items := []int{1, 2}
	s := stage(t, nil, bt.Sequence(bt.Set[agent](numbers, items), bt.Pop[agent](numbers, number)))
	items[1] = 9
	s.Steps(2)
	assert.Equal(t, 2, number.Get(s.Brain))
}

func TestASquadSharesAValue(t *testing.T) {
	alarm := brain.NewSharedKey[bool]("alarm")
	board, err := brain.NewBoard(alarm)
	require.NoError(t, err)
	scout, guard := stage(t, nil, bt.Set[agent](alarm, true)), stage(t, nil, bt.WaitUntil(bt.IsSet[agent](alarm)))
	require.NoError(t, scout.Brain.Share(board))
	require.NoError(t, guard.Brain.Share(board))
	assert.Equal(t, "RSS", guard.Steps(1)+scout.Steps(1)+guard.Steps(1))
}

func TestNoAddressGetsIntoAName(t *testing.T) {
	type handle struct{ to *int }
	type nest map[string][]nest
	key := brain.NewKey[any]("k")
	for _, row := range []struct {
		v    any
		want string
	}{
		{new(int), "*int"}, {(*int)(nil), "nil"}, {nil, "nil"}, {handle{new(int)}, "bt_test.handle"}, {nest{}, "bt_test.nest"},
		{time.Second, "1s"}, {[2]string{"a", "b"}, "[a b]"}, {struct{ x, y int }{1, 2}, "{1 2}"},
	} {
		assert.Equal(t, "k == "+row.want, bt.Equals[agent](key, row.v).String())
	}
}
