package release_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
)

// campers is a crowd of planners, with too few expansions to go round.
type campers struct {
	*crowd.Crowd[*actor]
	actors [8]actor
}

func newCampers(t *testing.T) *campers {
	friend := brain.NewKey[crowd.Handle]("friend")
	busy := fsm.NewState("busy", bt.Sequence[*actor](camp()))
	busy.On("meet").Do(func(c *context) { friend.Set(c, c.Event().Value.(crowd.Handle)) })
	busy.On("wave").Do(func(c *context) { c.Agent.note("sees %v wave", c.Event().Value) })
	busy.After(8 * tick).Do(func(c *context) { crowd.SendValue(c, friend.Get(c), "wave", crowd.Self(c)) })

	c := &campers{}
	var err error
	c.Crowd, err = crowd.New(compile(t, fsm.New(busy), friend),
		func(h crowd.Handle) *actor { return &c.actors[h.Index()] }, crowd.Options[*actor]{Expansions: 4})
	require.NoError(t, err)
	return c
}

// play returns the transcript of the frames after one, up to and including another.
// A member joins after frame 30, in a seat that was free in every save.
func (c *campers) play(t *testing.T, after, last int) (lines []string) {
	for frame := after + 1; frame <= last; frame++ {
		require.NoError(t, c.Update(tick))
		var all actor
		for h := range c.All() {
			for _, call := range c.actors[h.Index()].calls {
				all.note("%v %s", h, call)
			}
			c.actors[h.Index()].calls = nil
		}
		if frame == 30 {
			h, err := c.Spawn(9)
			require.NoError(t, err)
			all.note("%v joins", h)
		}
		lines = append(lines, all.line(frame))
	}
	return lines
}

// The saves have intervals, a free seat, a seat taken twice, searches that wait
// for expansions, and handles on blackboards and in events that are on their way.
func TestSavedCrowdsPlayOn(t *testing.T) {
	want := storedLines(t, "crowd.txt")
	eachSave(t, "crowd", func(t *testing.T, frame int, save crowd.Save) {
		loaded, migrated, savedAgain := newCampers(t), newCampers(t), newCampers(t)
		require.NoError(t, loaded.Load(save))
		assert.True(t, loaded.Has(2<<32|1), "a handle that the game stored")
		assert.False(t, loaded.Has(1<<32|1), "one that was stale")

		reports, err := migrated.Migrate(save)
		require.NoError(t, err)
		assert.Empty(t, reports)

		again, err := loaded.Save()
		require.NoError(t, err)
		require.NoError(t, savedAgain.Load(again))

		assert.Equal(t, want[frame:], loaded.play(t, frame, len(want)), "loaded")
		assert.Equal(t, want[frame:], migrated.play(t, frame, len(want)), "migrated")
		assert.Equal(t, want[frame:], savedAgain.play(t, frame, len(want)), "saved again")
	})
}
