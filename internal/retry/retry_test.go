package retry

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAGraceGrowsOnlyWhileItIsTooShort(t *testing.T) {
	var g Grace
	lasts := func(due bool) (updates int) {
		g.Begin()
		for g.Pass(due); g.Holds(); g.Pass(due) {
			updates++
		}
		return updates
	}
	for i := range 2 * maxUpdates {
		assert.Equal(t, min(i, maxUpdates), lasts(true))
	}
	g = Grace{Updates: 3}
	assert.Equal(t, []int{3, 3}, []int{lasts(false), lasts(false)})
}

func TestAGraceCoversOnlyRetriesThatAreDueWithinIt(t *testing.T) {
	g := Grace{Updates: 2}
	assert.True(t, g.Covers(30, 10))
	assert.False(t, g.Covers(31, 10))
	assert.False(t, g.Covers(0, 10))
	assert.False(t, g.Covers(1, 0))
}
