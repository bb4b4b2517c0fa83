package guest_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/inspect"
)

var (
	made   = brain.NewSharedKey[int]("made")
	anvils = claim.NewTokens("anvils")
)

// village is a crowd whose members choose between two guests at random.
type village struct {
	*crowd.Crowd[*agent]
	t       *testing.T
	library guest.Library[*agent]
	board   *brain.Board
	first   crowd.Handle
}

func (v *village) stock() {
	work := brain.Do("work", func(c *context) {
		made.Edit(c, func(n *int) { *n++ })
		crowd.Send(c, crowd.Self(c), "rest")
	})
	assert.NoError(v.t, v.library.Add("anvil", claim.Token(anvils, bt.Sequence(bt.RandomWait[*agent](tick, 4*tick), work)), made))
	assert.NoError(v.t, v.library.Add("bed", bt.Cooldown(5*tick, bt.Timeout(3*tick, bt.WaitForEvent[*agent]("rest")))))
}

func (v *village) definition() *brain.Definition[*agent] {
	choose := brain.Do("choose", func(c *context) { using.Set(c, [...]string{"anvil", "bed"}[c.Rand().IntN(2)]) })
	def, err := brain.Compile(bt.Sequence(choose, guest.Run(&v.library, using)), using)
	require.NoError(v.t, err)
	return def
}

func newVillage(t *testing.T, workers int) *village {
	v := &village{t: t}
	v.stock()
	var err error
	v.Crowd, err = crowd.New(v.definition(), func(crowd.Handle) *agent { return nil }, crowd.Options[*agent]{Workers: workers})
	require.NoError(t, err)
	v.board, err = brain.NewBoard(made, anvils.Is(20))
	require.NoError(t, err)
	require.NoError(t, v.Share(v.board))
	for i := 199; i >= 0; i-- {
		v.first, err = v.Spawn(uint64(i))
		require.NoError(t, err)
	}
	return v
}

// play runs some frames, and returns the crowd's checksum and what it has made.
func (v *village) play(frames int) [2]uint64 {
	for range frames {
		require.NoError(v.t, v.Update(tick))
		require.LessOrEqual(v.t, anvils.Held(v.board), 20)
	}
	sum, err := v.Checksum()
	require.NoError(v.t, err)
	return [2]uint64{sum, uint64(made.Get(v.board))}
}

func TestACrowdIsTheSameOnAnyWorkersWhileItsLibraryIsRestocked(t *testing.T) {
	want := newVillage(t, 1).play(40)
	require.Greater(t, want[1], uint64(50))

	v, stop := newVillage(t, 4), make(chan struct{})
	var restocking sync.WaitGroup
	restocking.Add(1)
	go func() {
		defer restocking.Done()
		for {
			select {
			case <-stop:
				return
			case <-time.After(200 * time.Microsecond):
				v.stock()
			}
		}
	}()
	got := v.play(40)
	close(stop)
	restocking.Wait()
	assert.Equal(t, want, got)
}

func TestACrowdOfGuestsIsRolledBackSavedAndReloaded(t *testing.T) {
	want, v := newVillage(t, 1).play(40), newVillage(t, 2)
	v.play(10)
	var past crowd.Snapshot
	var pastOfBoard brain.Snapshot
	require.NoError(t, v.Snapshot(&past))
	require.NoError(t, v.board.Snapshot(&pastOfBoard))
	v.play(7)
	require.NoError(t, v.Restore(&past))
	require.NoError(t, v.board.Restore(&pastOfBoard))
	v.play(10)

	save, err := v.Save()
	require.NoError(t, err)
	require.NoError(t, v.Load(save))
	v.play(10)
	reports, err := v.Reload(v.definition())
	require.NoError(t, err)
	assert.Empty(t, reports)
	assert.Equal(t, want, v.play(10))

	for h := range v.All() {
		require.NoError(t, v.Remove(h))
	}
	assert.Zero(t, anvils.Held(v.board))
}

func TestAMembersObserverHearsOfWhatItsGuestWritesToABoard(t *testing.T) {
	v, recorder := newVillage(t, 2), inspect.NewRecorder(0)
	mind, err := v.Brain(v.first)
	require.NoError(t, err)
	mind.Observe(recorder)
	v.play(30)
	m := last(t, recorder.Recording())
	for i, variable := range m.Outline.Variables {
		if variable.Name == "made" {
			_, set := m.Variable(i)
			assert.True(t, set && variable.Shared)
			return
		}
	}
	assert.Fail(t, "the outline lacks the guest's variable")
}

func TestAToolCannotClearAPoolThatAGuestUses(t *testing.T) {
	v := newVillage(t, 1)
	mind, err := v.Brain(v.first)
	require.NoError(t, err)
	mind.Observe(inspect.NewRecorder(1))
	v.play(30)
	pool := slices.IndexFunc(mind.Outline().Variables, func(v brain.VariableInfo) bool { return v.Name == "anvils" })
	require.ErrorContains(t, mind.SetVariable(pool, nil), `"anvils" is a pool`)
}
