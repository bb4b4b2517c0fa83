package inspect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestMoment(t *testing.T) {
	w := watch(t, hybrid())
	w.Step()
	_, set := w.now().Variable(0)
	assert.False(t, set)
	w.Agent.hp = 0.5
	w.Steps(2)

	m := w.now()
	text, set := m.Variable(0)
	assert.Equal(t, "1", text)
	assert.True(t, set)
	status, frame := m.Status(find(t, m.Outline, "patrol"))
	assert.Equal(t, brain.Aborted, status)
	assert.Equal(t, int64(2), frame)
	measures := m.Latest(find(t, m.Outline, "wave"), brain.Measured)
	require.Len(t, measures, 1)
	assert.Equal(t, 0.8, measures[0].Value)

	assert.Empty(t, m.Latest(-1, brain.Scored))
	assert.Empty(t, m.Latest(0, brain.Sent))
	_, set = m.Variable(9)
	assert.False(t, set)
}

func TestAScopedVariableEndsWithItsScope(t *testing.T) {
	local := brain.NewKey[int]("local")
	w := watch(t, custom(func(b *brain.Builder[*boss]) brain.Node[*boss] {
		b.Scope(local)
		return b.Inline(bt.Sequence(bt.Set[*boss](local, 4), endless("idle")))
	}))
	w.Step()
	text, _ := w.now().Variable(1)
	assert.Equal(t, "4", text)
	w.Stop()
	_, set := w.now().Variable(1)
	assert.False(t, set)
}
