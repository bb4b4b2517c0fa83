package utility

import (
	"fmt"

	"github.com/wits/wits/utility/internal/callback"
	"github.com/wits/wits/utility/internal/curve"
)

// buckets is how finely a factor's ceilings divide its range.
const buckets = 32

// A factor is a compiled consideration.
type factor struct {
	direct callback.Direct
	cell   uint8 // its place in the inputCache, if the option is plain
	input  callback.Source[float64]
	response
	name   string
	ranged bool
	weight weight
}

// remark points out an input that suggests a forgotten range, or returns "".
func (f *factor) remark(input float64) string {
	if !f.ranged && (input < -0.5 || input > 1.5) {
		return fmt.Sprintf("%.6g is clamped to %v; give the consideration a range", input, curve.Clamp(input))
	}
	return ""
}

// A response is what a factor makes of its input.
type response struct {
	low, toBucket float64
	// ceilings[i] is no less than what the factor multiplies a score by for any
	// input in bucket i. A look-up is all that most losers ever cost.
	ceilings [buckets]float32
	span     float64
	curve    curve.Curve
}

func newResponse(low, high float64, c Curve, f *formula) response {
	// The slack covers rounding: in finding the bucket, in the curve and in the float32.
	const slack = 1e-6
	r := response{low: low, toBucket: buckets / (high - low), span: high - low}
	if c.mistake == "" { // building goes on after one, to find the others
		r.curve = c.orDefault().curve
	}
	for i := range r.ceilings {
		r.ceilings[i] = 1
		if f.how == Product {
			_, most := r.curve.Bounds(max(0, (float64(i)-slack)/buckets), min(1, (float64(i+1)+slack)/buckets))
			r.ceilings[i] = float32(f.compensate(most) + slack)
		}
	}
	return r
}

// output returns the curve's value for an input that is not NaN.
func (r *response) output(input float64) float64 {
	return r.curve.At(curve.Clamp((input - r.low) / r.span))
}

// bucket returns the bucket of an input that is not NaN.
func (r *response) bucket(input float64) uint8 {
	at := (input - r.low) * r.toBucket
	if at < 0 {
		return 0
	}
	if at >= buckets {
		return buckets - 1
	}
	return uint8(at)
}

// ceiling returns the ceiling for an input that is not NaN.
func (r *response) ceiling(input float64) float64 { return float64(r.ceilings[r.bucket(input)]) }
