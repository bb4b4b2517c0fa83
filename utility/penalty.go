package utility

import "math"

// groupSize is the most options in a pruneGroup.
const groupSize = 16

// A penalty is how far the logarithm of the bound on an option's score lies beneath
// that of the best in its pruneGroup, so that sums stand for products. It is in fixed
// point, with the option's place in the group in the low bits.
type penalty uint32

const (
	// perUnit is small enough for the widest range of weights, and 32 factors, to
	// stay below excluded, the penalty of an option that needs no more attention.
	perUnit          = 1 << 14
	excluded penalty = 1 << 31
)

// atMost rounds a difference of logarithms down to a penalty.
func atMost(gap float64) penalty { return penalty(max(0, int32(gap*perUnit)-1)) * groupSize }

// atLeast rounds one up, past the penalty of any option with that gap.
func atLeast(gap float64) penalty { return penalty(max(0, int32(gap*perUnit)+2)) * groupSize }

// roughLog is at most the natural logarithm of a normal, positive x, give or take
// rounding, and less than 0.004 short of it.
func roughLog(x float64) float64 {
	const point = 52
	b := math.Float64bits(x)
	m := float64(int64(b&(1<<point-1))) * (1.0 / (1 << point))
	// The exponent and the mantissa interpolate the binary logarithm linearly
	// between powers of two. This corrects for the curve between them.
	correction := float64(m * (1 - m) * (0.4215 - float64(0.1584*m)))
	return float64((float64(int(b>>point)-1023) + float64(m) + correction - 0.002) * math.Ln2)
}

func (h penalty) option() int { return int(h % groupSize) }

// penalties has one for each option of a pruneGroup, two to a word.
type penalties [groupSize / 2]uint64

func newPenalties(options int) (h penalties) {
	for n := range groupSize {
		if h.put(n, penalty(n)); n >= options {
			h.exclude(n)
		}
	}
	return h
}

func (h *penalties) put(n int, more penalty)  { h[uint(n)%groupSize/2] += uint64(more) << (n & 1 * 32) }
func (h *penalties) of(n int) penalty         { return penalty(h[uint(n)%groupSize/2] >> (n & 1 * 32)) }
func (h *penalties) raise(n int, gap float64) { h.put(n, atMost(gap)) }
func (h *penalties) exclude(n int)            { h.put(n, excluded) }

func (h *penalties) add(more *penalties) {
	h[0] += more[0]
	h[1] += more[1]
	h[2] += more[2]
	h[3] += more[3]
	h[4] += more[4]
	h[5] += more[5]
	h[6] += more[6]
	h[7] += more[7]
}

func (h *penalties) least() penalty {
	pair := func(word uint64) penalty { return min(penalty(word), penalty(word>>32)) }
	return min(
		min(min(pair(h[0]), pair(h[1])), min(pair(h[2]), pair(h[3]))),
		min(min(pair(h[4]), pair(h[5])), min(pair(h[6]), pair(h[7]))),
	)
}
