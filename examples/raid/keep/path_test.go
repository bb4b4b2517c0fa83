package keep

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/wits/wits/internal/seeded"
)

func TestTheGroundIsARectangle(t *testing.T) {
	for y, row := range Ground {
		assert.Len(t, row, Width, "row %d", y)
	}
}

func TestAUnitThatFollowsAPathArrives(t *testing.T) {
	point := rapid.Custom(func(t *rapid.T) Vec {
		return Vec{float64(rapid.IntRange(0, 10*Width).Draw(t, "x")) / 10, float64(rapid.IntRange(0, 10*Height).Draw(t, "y")) / 10}
	}).Filter(Fits)
	rapid.Check(t, func(t *rapid.T) {
		trip := Trip{point.Draw(t, "from"), point.Draw(t, "to")}
		path, err := FindPath(context.Background(), trip)
		require.NoError(t, err)
		u := Unit{At: trip.From}
		for range 20 * Rate {
			u.Walk(u.Beyond(nil, path)[0], 4)
			if u.move(); u.At.Distance(trip.To) < 0.01 {
				return
			}
		}
		t.Fatalf("it is stuck at %v, on %v", u.At, path)
	})
}

func TestAPathBendsOnlyForObstacles(t *testing.T) {
	path, err := FindPath(t.Context(), Trip{Vec{26.5, 10.5}, Vec{37.5, 11.5}})
	require.NoError(t, err)
	assert.Equal(t, []Vec{{37.5, 11.5}}, path)

	path, err = FindPath(t.Context(), Trip{Vec{23.5, 2.5}, Vec{25.5, 2.5}})
	require.NoError(t, err)
	assert.Equal(t, []Vec{{23.5, 10.5}, {25.5, 10.5}, {25.5, 2.5}}, path, "through the door")
}

func TestASearchCanFailOrBeCancelled(t *testing.T) {
	_, err := FindPath(t.Context(), Trip{Vec{26.5, 10.5}, Vec{28.5, 4.5}})
	assert.ErrorContains(t, err, "obstacle")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = FindPath(ctx, Trip{Vec{2.5, 2.5}, Vec{37.5, 11.5}})
	assert.ErrorIs(t, err, context.Canceled)
}
