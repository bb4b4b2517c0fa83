package score

import "github.com/wits/wits/utility/internal/curve"

// Buckets is how finely a Response's Ceilings divide its range.
const Buckets = 32

// A Response is what a factor makes of its input.
type Response struct {
	Low, Span float64
	toBucket  float64
	// Ceilings[i] is no less than what the factor multiplies a score by for any
	// input in bucket i. A look-up is all that most losers ever cost.
	Ceilings [Buckets]float32
	Curve    curve.Curve
}

// NewResponse returns that of a factor of a formula, for inputs from low to high.
func NewResponse(low, high float64, c curve.Curve, f *Formula) Response {
	// The slack covers rounding: in finding the bucket, in the curve and in the float32.
	const slack = 1e-6
	r := Response{Low: low, toBucket: Buckets / (high - low), Span: high - low, Curve: c}
	for i := range r.Ceilings {
		r.Ceilings[i] = 1
		if f.How == Product {
			_, most := r.Curve.Bounds(max(0, (float64(i)-slack)/Buckets), min(1, (float64(i+1)+slack)/Buckets))
			r.Ceilings[i] = float32(f.compensate(most) + slack)
		}
	}
	return r
}

// Output returns the curve's value for an input that is not NaN.
func (r *Response) Output(input float64) float64 {
	return r.Curve.At(curve.Clamp((input - r.Low) / r.Span))
}

// Bucket returns the bucket of an input that is not NaN.
func (r *Response) Bucket(input float64) uint8 {
	at := (input - r.Low) * r.toBucket
	if at < 0 {
		return 0
	}
	if at >= Buckets {
		return Buckets - 1
	}
	return uint8(at)
}

// Ceiling returns the ceiling for an input that is not NaN.
func (r *Response) Ceiling(input float64) float64 { return float64(r.Ceilings[r.Bucket(input)]) }
