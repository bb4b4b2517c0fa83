package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
)

func TestAPlotTravelsAsASetting(t *testing.T) {
	want := brain.Plot{Label: "far off", From: 8, To: -0.5, Values: []float64{0, 0.25, 1}}
	assert.Equal(t, brain.Param{Name: "curve far off", Value: "8 -0.5 0 0.25 1"}, want.Param())
	got, ok := want.Param().Plot()
	assert.True(t, ok)
	assert.Equal(t, want, got)
	for _, other := range []brain.Param{{Name: "route", Value: "1 2 3 4"}, {Name: "curve a", Value: "1 2 3"}, {Name: "curve a", Value: "1 2 3 sharp"}} {
		_, ok := other.Plot()
		assert.False(t, ok, other)
	}
}
