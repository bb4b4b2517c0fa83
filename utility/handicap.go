package utility

import "math"

// heatSize is the most options in a heat.
const heatSize = 16

// A handicap is how far the logarithm of an option's ceiling lies beneath that of
// the best in its heat, so that sums stand for products. It is in fixed point,
// with the option's place in the heat in the low bits.
type handicap uint32

const (
	// perUnit is small enough for the widest range of weights, and 32 factors, to
	// stay below retired.
	perUnit          = 1 << 14
	retired handicap = 1 << 31
)

// atMost rounds a difference of logarithms down to a handicap.
func atMost(gap float64) handicap { return handicap(max(0, int32(gap*perUnit)-1)) * heatSize }

// atLeast rounds one up, past the handicap of any option with that gap.
func atLeast(gap float64) handicap { return handicap(max(0, int32(gap*perUnit)+2)) * heatSize }

// roughLog is at most the natural logarithm of a normal, positive x, give or take
// rounding, and less than 0.004 short of it.
func roughLog(x float64) float64 {
	const point = 52
	b := math.Float64bits(x)
	m := float64(int64(b&(1<<point-1))) * (1.0 / (1 << point))
	// The exponent and the mantissa draw a chord of the binary logarithm. This is its sag.
	sag := float64(m * (1 - m) * (0.4215 - float64(0.1584*m)))
	return float64((float64(int(b>>point)-1023) + float64(m) + sag - 0.002) * math.Ln2)
}

func (h handicap) option() int { return int(h % heatSize) }

// handicaps has one for each option of a heat, two to a word.
type handicaps [heatSize / 2]uint64

func newHandicaps(options int) (h handicaps) {
	for n := range heatSize {
		if h.put(n, handicap(n)); n >= options {
			h.retire(n)
		}
	}
	return h
}

func (h *handicaps) put(n int, more handicap) { h[uint(n)%heatSize/2] += uint64(more) << (n & 1 * 32) }
func (h *handicaps) of(n int) handicap        { return handicap(h[uint(n)%heatSize/2] >> (n & 1 * 32)) }
func (h *handicaps) raise(n int, gap float64) { h.put(n, atMost(gap)) }
func (h *handicaps) retire(n int)             { h.put(n, retired) }

func (h *handicaps) add(more *handicaps) {
	h[0] += more[0]
	h[1] += more[1]
	h[2] += more[2]
	h[3] += more[3]
	h[4] += more[4]
	h[5] += more[5]
	h[6] += more[6]
	h[7] += more[7]
}

func (h *handicaps) least() handicap {
	pair := func(word uint64) handicap { return min(handicap(word), handicap(word>>32)) }
	return min(
		min(min(pair(h[0]), pair(h[1])), min(pair(h[2]), pair(h[3]))),
		min(min(pair(h[4]), pair(h[5])), min(pair(h[6]), pair(h[7]))),
	)
}
