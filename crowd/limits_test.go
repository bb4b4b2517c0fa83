package crowd

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestAFullCrowdRefusesMembersAndEvents(t *testing.T) {
	def, err := brain.Compile(brain.Do("idle", func(*brain.Context[int]) {}))
	require.NoError(t, err)
	c, err := New(def, Handle.Index, Options[int]{})
	require.NoError(t, err)
	c.count, c.post.waiting = maxMembers, make([]letter, maxWaiting)
	_, err = c.Spawn(1)
	assert.ErrorIs(t, err, errFull)
	assert.ErrorIs(t, c.Send(0, "one more"), errPostFull)
}
