// Package curve evaluates response curves. It uses only the arithmetic that
// IEEE 754 defines exactly, so a curve gives the same bits on every platform.
package curve

// Shape is a family of curves.
type Shape uint8

// The shapes, with what they make of a Curve's P and Q.
const (
	Linear     Shape = iota // Px + Q
	Logistic                // 1 / (1 + e^(-P(x-Q)))
	Power                   // x^P
	Logit                   // Q + ln(x/(1-x))/P
	Bell                    // e^(-((x-P)/Q)²/2)
	Step                    // 1 from P on, and 0 before
	Reciprocal              // P / (P+x)
	Piecewise               // straight lines through Points
)

// Point is a corner of a Piecewise curve.
type Point struct{ X, Y float64 }

// Curve maps [0, 1] to [0, 1], as Base + Gain*Clamp(shape(x)).
type Curve struct {
	Shape      Shape
	P, Q       float64
	Base, Gain float64
	Points     []Point // in order of X
}

// Clamp returns the number in [0, 1] that is nearest to x. It keeps a NaN.
func Clamp(x float64) float64 {
	if x <= 0 {
		return 0
	}
	if x > 1 {
		return 1
	}
	return x
}

// At returns the curve's value at an x in [0, 1].
func (c *Curve) At(x float64) float64 {
	var y float64
	switch c.Shape {
	case Linear:
		y = Clamp(float64(c.P*x) + c.Q)
	case Power:
		if y = float64(x * x); c.P != 2 {
			y = pow(x, c.P)
		}
	case Logistic:
		y = 1 / (1 + exp(float64(c.P*(c.Q-x))))
	default:
		y = Clamp(c.rare(x))
	}
	return c.scale(y)
}

func (c *Curve) scale(y float64) float64 { return Clamp(c.Base + float64(c.Gain*y)) }

func (c *Curve) rare(x float64) float64 {
	switch c.Shape {
	case Logit:
		if x == 0 || x == 1 {
			if (x == 1) == (c.P > 0) {
				return 1
			}
			return 0
		}
		return c.Q + Log(x/(1-x))/c.P
	case Bell:
		z := (x - c.P) / c.Q
		return exp(float64(-0.5 * z * z))
	case Step:
		if x >= c.P {
			return 1
		}
		return 0
	case Reciprocal:
		return c.P / (c.P + x)
	default:
		return through(c.Points, x)
	}
}

func through(points []Point, x float64) float64 {
	// The search is for the first point beyond x.
	lo, hi := 0, len(points)
	for lo < hi {
		if mid := (lo + hi) / 2; points[mid].X <= x {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	if lo == 0 {
		return points[0].Y
	}
	a := points[lo-1]
	if lo == len(points) {
		return a.Y
	}
	b := points[lo]
	return a.Y + float64((b.Y-a.Y)*((x-a.X)/(b.X-a.X)))
}

// Bounds returns the least and the greatest value of the curve for x in
// [from, to], give or take rounding.
func (c *Curve) Bounds(from, to float64) (least, most float64) {
	least, most = 1, 0
	see := func(y float64) { least, most = min(least, y), max(most, y) }
	see(c.At(from))
	see(c.At(to))
	if c.Shape == Bell && from < c.P && c.P < to {
		see(c.At(c.P))
	}
	for _, p := range c.Points {
		if from <= p.X && p.X <= to {
			see(c.scale(p.Y))
		}
	}
	return least, most
}
