package guest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/run"
)

func TestAMistakeLeavesTheLibraryAsItWas(t *testing.T) {
	r := newRig(t)
	r.add("anvil", r.note("hammer"))
	require.ErrorContains(t, r.library.Add("anvil", bt.Sequence[*agent]()), "anvil/sequence: it has no children")
	require.ErrorContains(t, r.library.Add("bed", nil), "the behaviour is nil")
	require.ErrorContains(t, r.library.Add("", r.note("sleep")), "the name is empty")
	require.ErrorContains(t, r.library.Add("bed", hfsm.In(fsm.NewState[*agent]("night", nil))), "night")
	assert.Equal(t, []string{"anvil"}, r.library.Names())
	assert.Equal(t, "anvil/hammer", r.library.Outline("anvil").Path(1))
	assert.Nil(t, r.library.Outline("bed"))

	_, err := brain.Compile(guest.Run[*agent](nil, brain.Key[string]{}))
	require.ErrorContains(t, err, "the library is nil")
	require.ErrorContains(t, err, "the zero Key")
}

func TestLintAllowsForWhatIsOnTheOtherSide(t *testing.T) {
	r := newRig(t)
	r.add("anvil", bt.Sequence(bt.Send[*agent]("done"), bt.Copy[*agent](brain.NewKey[int]("copy"), count), bt.Wait[*agent](2)))
	warnings := r.library.Outline("anvil").Warnings
	require.Len(t, warnings, 1)
	require.ErrorContains(t, warnings[0], "no unit")
	assert.Empty(t, r.compile(bt.Sequence(bt.Send[*agent]("begin"), r.use())).Outline().Warnings)
}

func TestARunningGuestMovesToItsReplacement(t *testing.T) {
	r := newRig(t)
	anvil := func(second string) behaviour {
		return bt.Parallel(brain.Named("once", bt.Once(r.note("light"))), r.Leaf("pump", "R"), r.Leaf(second, "R")).SucceedAt(3)
	}
	r.add("anvil", brain.Named("all", anvil("hammer")))
	r.host(r.use())
	r.frames(1)
	past := r.snapshot()
	r.add("anvil", brain.Named("all", anvil("file")))
	calls := r.frames(1)
	assert.Contains(t, calls, "abort hammer")
	assert.Contains(t, calls, "start file")
	assert.NotContains(t, calls, "light", "what it remembers is kept")

	sum := r.checksum()
	require.NoError(t, r.mind.Restore(past))
	assert.Equal(t, calls, r.frames(1), "a rollback meets the replacement again")
	assert.Equal(t, sum, r.checksum())
}

func TestARunThatStillMatchesGoesOnAfterAReplacement(t *testing.T) {
	r := newRig(t)
	anvil := func(after string) behaviour { return bt.Sequence(r.Leaf("hammer", "RRS"), r.note(after)) }
	r.add("anvil", anvil("quench"))
	r.host(r.use())
	r.frames(1)
	r.add("anvil", anvil("polish"))
	assert.Equal(t, []string{"update hammer", "update hammer", "end hammer", "polish"}, r.frames(2))
}

func TestAReplacementHasItsOwnFirstValuesIfNothingWasHeld(t *testing.T) {
	r := newRig(t)
	look := brain.Do("look", func(c *context) { r.Hook(fmt.Sprint(count.Get(c)))(c) })
	r.add("anvil", look, count.Is(1))
	r.host(r.use())
	assert.Equal(t, []string{"1"}, r.frames(1))
	r.add("anvil", look, count.Is(2))
	assert.Equal(t, []string{"2"}, r.frames(1))
}

func TestARemovedGuestIsAbortedAndForgotten(t *testing.T) {
	r := newRig(t)
	anvil := bt.Sequence(bt.Once(r.note("light")), brain.Commit(r.Leaf("hammer", "R")))
	r.add("anvil", anvil)
	r.host(r.use())
	first := r.frames(1)
	r.library.Remove("anvil")
	_, err := r.update()
	require.ErrorIs(t, err, guest.ErrMissing)
	assert.Equal(t, []string{"abort hammer"}, r.Take())
	r.add("anvil", anvil)
	assert.Equal(t, first, r.frames(1))
}

func TestABrainDoesNotGatherTheGuestsThatItHasDoneWith(t *testing.T) {
	r := newRig(t)
	r.host(r.use())
	r.add("anvil", bt.Once(r.note("light")))
	r.frames(1)
	var reused brain.Snapshot
	for i := range 200 {
		name, quest := fmt.Sprint("quest ", i), r.note("go")
		if i%2 == 0 {
			quest = bt.Once(quest) // which is remembered until it is removed
		}
		r.add(name, quest)
		r.with(name)
		require.NoError(t, r.mind.Snapshot(&reused))
		require.Equal(t, r.checksum(), reused.Checksum())
		if i%2 == 0 {
			r.library.Remove(name)
		}
	}
	programs := 0
	run.Each(run.OfBrain(r.mind), func(*run.State) { programs++ })
	assert.Less(t, programs, 40)
	assert.Empty(t, r.with("anvil"))
}
