package crowd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

func TestCrowdsWithDifferentTagsRefuseEachOthersHandles(t *testing.T) {
	var foreign crowd.Handle
	def := compile(t, script{
		update: func(c *context) {
			crowd.Send(c, foreign, "from a callback")
			crowd.Remove(c, foreign, func(crowd.Handle) { c.Agent.note("removed") })
		},
		hear: func(c *context, e brain.Event) { c.Agent.note(e.Name) },
	}.task())
	bosses, adds := newColony(t, def, 1, options{Tag: 1}), newColony(t, def, 1, options{Tag: 2})
	foreign = bosses.handles[0]
	assert.Equal(t, "0#10000001", foreign.String())
	assert.Equal(t, "0#20000001", adds.handles[0].String())

	assert.False(t, adds.Has(foreign))
	assert.ErrorIs(t, adds.Remove(foreign), crowd.ErrStale)
	assert.ErrorIs(t, adds.SetInterval(foreign, 2), crowd.ErrStale)
	_, err := adds.Brain(foreign)
	assert.ErrorIs(t, err, crowd.ErrStale)
	require.NoError(t, adds.Send(foreign, "from the game"))
	require.NoError(t, adds.Send(adds.handles[0], "its own"))
	adds.run(3)
	assert.Equal(t, adds.handles, adds.members())
	assert.Equal(t, []string{"its own"}, adds.ants[0].notes)
}

func TestSavedMembersKeepTheirHandlesUnderAnyTag(t *testing.T) {
	def := compile(t, script{}.task())
	for _, tag := range []uint8{0, 1, 2} {
		saved, loaded := newColony(t, def, 2, options{Tag: tag}), newColony(t, def, 2, options{Tag: 2})
		require.NoError(t, loaded.loadBytes(saved.bytes()))
		assert.Equal(t, saved.handles, loaded.members())
		assert.Equal(t, saved.checksum(), loaded.checksum())

		require.NoError(t, loaded.Remove(saved.handles[0]))
		assert.Equal(t, "0#20000002", loaded.spawn().String())
		assert.Equal(t, "2#20000001", loaded.spawn().String())
	}
}
