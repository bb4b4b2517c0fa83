package utility_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/utility"
)

func TestCurves(t *testing.T) {
	jump := utility.Piecewise(utility.Point{X: 0.25, Y: 0.2}, utility.Point{X: 0.5, Y: 1}, utility.Point{X: 0.5, Y: 0.6}, utility.Point{X: 0.9, Y: 0.2})
	for text, tc := range map[string]struct {
		curve utility.Curve
		want  [5]float64 // at 0, 0.25, 0.5, 0.75 and 1
	}{
		"linear(1, 0)":                     {utility.Curve{}, [5]float64{0, 0.25, 0.5, 0.75, 1}},
		"linear(-2, 1.25)":                 {utility.Linear(-2, 1.25), [5]float64{1, 0.75, 0.25, 0, 0}},
		"polynomial(2)":                    {utility.Polynomial(2), [5]float64{0, 0.0625, 0.25, 0.5625, 1}},
		"polynomial(0.5)":                  {utility.Polynomial(0.5), [5]float64{0, 0.5, 0.7071, 0.8660, 1}},
		"logistic(8, 0.5)":                 {utility.Logistic(8, 0.5), [5]float64{0.0180, 0.1192, 0.5, 0.8808, 0.9820}},
		"logistic(-1e+300, 0.5)":           {utility.Logistic(-1e300, 0.5), [5]float64{1, 1, 0.5, 0, 0}},
		"logit(8, 0.5)":                    {utility.Logit(8, 0.5), [5]float64{0, 0.3627, 0.5, 0.6373, 1}},
		"logit(-8, 0.5)":                   {utility.Logit(-8, 0.5), [5]float64{1, 0.6373, 0.5, 0.3627, 0}},
		"bell(0.25, 0.25)":                 {utility.Bell(0.25, 0.25), [5]float64{0.6065, 1, 0.6065, 0.1353, 0.0111}},
		"step(0.5)":                        {utility.Step(0.5), [5]float64{0, 0, 1, 1, 1}},
		"reciprocal(0.25)":                 {utility.Reciprocal(0.25), [5]float64{1, 0.5, 0.3333, 0.25, 0.2}},
		"inverse(linear(1, 0))":            {utility.Inverse(utility.Curve{}), [5]float64{1, 0.75, 0.5, 0.25, 0}},
		"inverse(inverse(step(1)))":        {utility.Inverse(utility.Inverse(utility.Step(1))), [5]float64{0, 0, 0, 0, 1}},
		"linear(2, 0) between 0.2 and 0.6": {utility.Linear(2, 0).Between(0.2, 0.6), [5]float64{0.2, 0.4, 0.6, 0.6, 0.6}},

		"piecewise(0.25:0.2, 0.5:1, 0.5:0.6, 0.9:0.2)": {jump, [5]float64{0.2, 0.2, 0.6, 0.35, 0.2}},
	} {
		assert.Equal(t, text, tc.curve.String())
		for i, want := range tc.want {
			assert.InDelta(t, want, tc.curve.At(float64(i)/4), 1e-4, "%s at %d/4", text, i)
		}
		assert.Equal(t, tc.curve.At(0), tc.curve.At(-3), text)
		assert.Equal(t, tc.curve.At(1), tc.curve.At(math.Inf(1)), text)
		assert.True(t, math.IsNaN(tc.curve.At(math.NaN())), text)
	}
}

func TestAStretchedCurveStillVetoes(t *testing.T) {
	for low := 0.01; low < 1; low += 0.01 {
		assert.Zero(t, utility.Inverse(utility.Polynomial(2).Between(low, 1)).At(1), low)
		assert.Zero(t, utility.Polynomial(2).Between(low, 0).At(1), low)
	}
}

func TestAnImpossibleCurveGivesNaN(t *testing.T) {
	assert.True(t, math.IsNaN(utility.Piecewise().At(0.5)))
}
