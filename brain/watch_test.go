package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
)

func TestAToolCanReadWhatIsAttached(t *testing.T) {
	s := stepping(t, idling())
	assert.Empty(t, s.Brain.Observers())
	assert.Zero(t, s.Brain.Overrides())

	seen, off := new(diary), brain.Overrides{Results: map[int]brain.Status{0: brain.Failure}}
	s.Brain.Observe(seen)
	require.NoError(t, s.Brain.Override(off))
	clear(s.Brain.Overrides().Results)
	assert.Equal(t, []brain.Observer{seen}, s.Brain.Observers())
	assert.Equal(t, off, s.Brain.Overrides())
}

type scopedIdler struct{ first brain.Variable }

func (s scopedIdler) Build(b *brain.Builder[int]) brain.Node[int] {
	b.Scope(s.first)
	return brain.Node[int]{Kind: "idler", Update: func(*brain.Context[int]) brain.Status { return brain.Running }}
}

func TestAnObserverIsToldOfValuesThatTheBrainDidNotWrite(t *testing.T) {
	alarm := brain.NewSharedKey[int]("alarm")
	board, err := brain.NewBoard(alarm.Is(1))
	require.NoError(t, err)
	s := braintest.New[int](t, 0, scopedIdler{brain.NewKey[int]("local").Is(7)}, alarm)
	require.NoError(t, s.Brain.Share(board))
	seen := new(diary)
	s.Brain.Observe(seen)
	s.Step()
	assert.Equal(t, []string{
		"synced", "written alarm 1: success", "frame started", "started idler", "written local 7: success", "frame ended: running",
	}, seen.take())

	alarm.Set(board, 2)
	s.Steps(2)
	assert.Equal(t, []string{
		"frame started", "written alarm 2: success", "frame ended: running", "frame started", "frame ended: running",
	}, seen.take())
}
