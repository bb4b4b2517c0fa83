package profile

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

func TestSleepersAreNeitherWokenNorCounted(t *testing.T) {
	def := compile(t, Timed(bt.Forever(bt.Sequence(bt.RandomWait[*agent](5*tick, 20*tick), do("step")))))
	plain, _ := muster(t, def, 1000, crowd.Options[*agent]{Sleep: true})
	sampled, members := muster(t, def, 1000, crowd.Options[*agent]{Sleep: true, Workers: 3})
	awake, _ := muster(t, def, 1000, crowd.Options[*agent]{})
	p, updates := profiler(t, 1), 0
	for range 40 {
		march(t, nil, plain, 1)
		march(t, nil, awake, 1)
		require.NoError(t, Update(p, sampled, tick))
		require.Equal(t, plain.Awake(), sampled.Awake())
		updates += plain.Awake()

		want, err := Stuck(awake, 10*tick)
		require.NoError(t, err)
		got, err := Stuck(sampled, 10*tick)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	assert.Less(t, updates, 8000)
	assert.InEpsilon(t, updates, p.Profile().Nodes[0].Calls, 0.001)

	want, err := plain.Checksum()
	require.NoError(t, err)
	got, err := sampled.Checksum()
	require.NoError(t, err)
	assert.Equal(t, want, got)

	lasted := func(c *crowd.Crowd[*agent]) (all []time.Duration) {
		for _, h := range members {
			m, err := c.Brain(h)
			require.NoError(t, err)
			all = append(all, lastedIn(t, m, def.Outline().Nodes[2].Label()))
		}
		return all
	}
	assert.Equal(t, lasted(awake), lasted(sampled))
}
