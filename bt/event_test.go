package bt_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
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

func TestTreesAndMachinesReadAPatternAlike(t *testing.T) {
	idle := brain.Action("idle", func(*brain.Context[agent]) brain.Status { return brain.Running })
	for _, pattern := range []string{"hit", "hit.", "hit.*", "*", ".*", "hit.heavy", "h*t", "*.heavy"} {
		waiting, heard := fsm.NewState("waiting", idle), fsm.NewState[agent]("heard", nil)
		waiting.On(pattern).GoTo(heard)
		machine, refused := brain.Compile(fsm.New(waiting, heard))
		for _, tree := range []brain.Behaviour[agent]{
			bt.Sequence(bt.WaitForEvent[agent](pattern), brain.Named("heard", idle)),
			bt.Interrupt(idle, brain.Named("heard", idle)).On(pattern),
		} {
			def, err := brain.Compile(tree)
			if refused != nil {
				assert.ErrorContains(t, err, "a * inside the event", pattern)
				continue
			}
			require.NoError(t, err)
			for _, event := range []string{"hit", "hit.heavy", "hitch", "miss"} {
				assert.Equal(t, hears(t, machine, event), hears(t, def, event), "%s on %s", pattern, event)
			}
		}
	}
}

func hears(t *testing.T, def *brain.Definition[agent], event string) bool {
	t.Helper()
	mind := def.New(1)
	_, before := mind.Update(agent{}, 0)
	sent := mind.Send(agent{}, event)
	_, after := mind.Update(agent{}, 0)
	require.NoError(t, errors.Join(before, sent, after))
	return mind.Running("heard")
}

func TestSendingASmallValueDoesNotAllocate(t *testing.T) {
	mind := compile(t, bt.Parallel(bt.Receive[agent]("go", other), bt.SendValue[agent]("go", number)), number.Is(7)).New(1)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = mind.Update(agent{}, 0)
		_, _ = mind.Update(agent{}, 0)
	}))
	assert.Equal(t, 7, other.Get(mind))
}
