package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestEventNamesMatchByDottedPrefix(t *testing.T) {
	for _, row := range [][3]string{
		{"hit", "hit", "S"}, {"hit", "hit.heavy", "S"}, {"hit.*", "hit.heavy", "S"}, {"*", "miss", "S"},
		{"hit", "hitch", "R"}, {"hit.heavy", "hit", "R"},
	} {
		s := stage(t, nil, bt.WaitForEvent[agent](row[0]))
		s.Send(row[1])
		assert.Equal(t, row[2], s.Steps(1), "%s and %s", row[0], row[1])
	}
}

func TestWaitForEventHearsOnlyWhileItRuns(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Sequence(l.Leaf("a", "RS"), bt.WaitForEvent[agent]("go")))
	s.Step()
	s.Send("go")
	assert.Equal(t, "RR", s.Steps(2))
	s.Send("go")
	assert.Equal(t, "SR", s.Steps(2))
}

func TestOneBranchCanSignalAnother(t *testing.T) {
	assert.Equal(t, "RS", stage(t, nil, bt.Parallel(bt.Send[agent]("go"), bt.WaitForEvent[agent]("go"))).Steps(2))
}

func TestAValueTravelsWithItsEventAsItWasWhenSent(t *testing.T) {
	got := brain.NewKey[[]int]("got")
	s := stage(t, nil, bt.Parallel(bt.Receive[agent]("go", got), bt.Sequence(bt.SendValue[agent]("go", numbers), bt.Pop[agent](numbers, number))), stocked...)
	assert.Equal(t, "RS", s.Steps(2))
	assert.Equal(t, []int{1, 2}, got.Get(s.Brain))
	assert.Equal(t, "F", stage(t, nil, bt.SendValue[agent]("go", number)).Steps(1))
}

func TestReceiveRefusesAValueOfAnotherType(t *testing.T) {
	s := stage(t, nil, bt.Receive[agent]("go", other), stocked...)
	require.EqualError(t, s.Brain.SendValue(agent{}, "go", "seven"),
		`receive: the value of the event "go" has type string, and the key "other" is for int; send that type`)
	assert.Equal(t, "R", s.Steps(1))
	s.Send("go")
	assert.Equal(t, "S", s.Steps(1))
	_, set := other.Lookup(s.Brain)
	assert.False(t, set)
}
