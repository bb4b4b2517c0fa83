package utility

import (
	"fmt"
	"math"

	"github.com/wits/wits/utility/internal/curve"
)

// A Curve turns an input, scaled to run from 0 to 1, into an output from 0 to
// 1. What would fall outside that is clamped. A curve gives the same bits on
// every platform. The zero Curve is Linear(1, 0), which changes nothing.
//
// A curve made from impossible numbers is reported when it is compiled.
type Curve struct {
	curve   curve.Curve
	text    string
	mistake string
}

func newCurve(shape curve.Shape, name string, numbers ...float64) Curve {
	c := Curve{curve: curve.Curve{Shape: shape, P: numbers[0], Gain: 1}}
	c.text = fmt.Sprintf("%s(%v)", name, numbers[0])
	if len(numbers) > 1 {
		c.curve.Q = numbers[1]
		c.text = fmt.Sprintf("%s(%v, %v)", name, numbers[0], numbers[1])
	}
	return c.needs(finite(c.curve.P) && finite(c.curve.Q), "use finite numbers")
}

func (c Curve) needs(ok bool, remedy string) Curve {
	if !ok && c.mistake == "" {
		c.mistake = remedy
	}
	return c
}

func (c Curve) orDefault() Curve {
	if c.text == "" {
		return Linear(1, 0)
	}
	return c
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func fraction(x float64) bool { return 0 <= x && x <= 1 }

// Linear is slope*x + intercept.
func Linear(slope, intercept float64) Curve {
	return newCurve(curve.Linear, "linear", slope, intercept)
}

// Polynomial is x to a positive power. Above 1 it rises late, and below 1 early.
func Polynomial(exponent float64) Curve {
	return newCurve(curve.Power, "polynomial", exponent).
		needs(exponent > 0, "use an exponent above 0, and Inverse for a curve that falls")
}

// Logistic is the S of 1 / (1 + e^(-steepness*(x-midpoint))). It falls if
// steepness is negative. It only nears 0, so do not count on it to veto.
func Logistic(steepness, midpoint float64) Curve {
	return newCurve(curve.Logistic, "logistic", steepness, midpoint)
}

// Logit is Logistic on its side, midpoint + ln(x/(1-x))/steepness: steep at both
// ends and level in the middle. It falls if steepness is negative.
func Logit(steepness, midpoint float64) Curve {
	return newCurve(curve.Logit, "logit", steepness, midpoint).
		needs(steepness != 0, "use a steepness other than 0")
}

// Bell is 1 at centre and falls away on both sides, to 0.61 at a distance of
// width and to 0.01 at three times that.
func Bell(centre, width float64) Curve {
	return newCurve(curve.Bell, "bell", centre, width).needs(width > 0, "use a width above 0")
}

// Step is 0 below threshold, and 1 from there on.
func Step(threshold float64) Curve {
	return newCurve(curve.Step, "step", threshold).
		needs(fraction(threshold), "use a threshold from 0 to 1, as a fraction of the range")
}

// Reciprocal is half / (half + x): it starts at 1, has halved at x = half, and
// has a long tail.
func Reciprocal(half float64) Curve {
	return newCurve(curve.Reciprocal, "reciprocal", half).needs(half > 0, "use a number above 0")
}

// A Point is a corner of a [Piecewise] curve. X and Y run from 0 to 1.
type Point struct{ X, Y float64 }

// Piecewise joins points, given in order of X, with straight lines, and is level
// before the first and after the last. Two points at one X make a jump, and the
// later one counts there.
func Piecewise(points ...Point) Curve {
	c := Curve{curve: curve.Curve{Shape: curve.Piecewise, Gain: 1}}.needs(len(points) > 0, "give it some points")
	text := []byte("piecewise(")
	for i, p := range points {
		c = c.needs(fraction(p.X) && fraction(p.Y), "keep each X and Y from 0 to 1; X is a fraction of the range")
		if i > 0 {
			c = c.needs(points[i-1].X <= p.X, "give the points in order of X")
			text = append(text, ", "...)
		}
		text = fmt.Appendf(text, "%v:%v", p.X, p.Y)
		c.curve.Points = append(c.curve.Points, curve.Point(p))
	}
	c.text = string(text) + ")"
	return c
}

// Inverse is c upside down: 1 - c(x).
func Inverse(c Curve) Curve {
	c = c.orDefault()
	c.text = "inverse(" + c.text + ")"
	return c.stretch(1, 0)
}

// Between returns the curve with its output stretched, so that 0 becomes low
// and 1 becomes high. A low above 0 keeps a consideration from vetoing.
func (c Curve) Between(low, high float64) Curve {
	c = c.orDefault()
	c.text = fmt.Sprintf("%s between %v and %v", c.text, low, high)
	return c.stretch(low, high).
		needs(fraction(low) && fraction(high), "keep both ends from 0 to 1, and use a weight for more")
}

func (c Curve) stretch(low, high float64) Curve {
	// Mapping the two ends, not the gain, keeps an end of 0 exactly 0.
	at := func(y float64) float64 { return low + float64((high-low)*y) }
	from, to := at(c.curve.Base), at(c.curve.Base+c.curve.Gain)
	c.curve.Base, c.curve.Gain = from, to-from
	return c
}

// At returns the output for x, which is first clamped. It is NaN if x is NaN or
// the curve is impossible.
func (c Curve) At(x float64) float64 {
	switch {
	case c.mistake != "" || math.IsNaN(x):
		return math.NaN()
	case c.text == "":
		return curve.Clamp(x)
	}
	return c.curve.At(curve.Clamp(x))
}

// String describes the curve, as in "inverse(polynomial(2))".
func (c Curve) String() string { return c.orDefault().text }
