package utility

import (
	"fmt"

	"github.com/wits/wits/utility/internal/callback"
	"github.com/wits/wits/utility/internal/curve"
	"github.com/wits/wits/utility/internal/score"
)

const buckets = score.Buckets

// A factor is a compiled consideration.
type factor struct {
	direct callback.Direct
	cell   uint8 // its place in the inputCache, if the option is plain
	input  callback.Source[float64]
	score.Response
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

// compiled returns a stand-in for a curve with a mistake, since building goes on to find the others.
func (c Curve) compiled() (compiled curve.Curve) {
	if c.mistake == "" {
		compiled = c.orDefault().curve
	}
	return compiled
}
