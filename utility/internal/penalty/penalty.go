// Package penalty bounds the scores of a group of options all at once, so that a
// reasoner can search them best first.
package penalty

import "math"

// GroupSize is the most options in a group.
const GroupSize = 16

// A Penalty is how far the logarithm of the bound on an option's score lies beneath
// that of the best in its group, so that sums stand for products. It is in fixed
// point, with the option's place in the group in the low bits.
type Penalty uint32

// Excluded is the penalty of an option that needs no more attention.
const Excluded Penalty = 1 << 31

// perUnit is small enough for the widest range of weights, and 32 factors, to stay below Excluded.
const perUnit = 1 << 14

// atMost rounds a difference of logarithms down to a penalty.
func atMost(gap float64) Penalty { return Penalty(max(0, int32(gap*perUnit)-1)) * GroupSize }

// AtLeast rounds one up, past the penalty of any option with that gap.
func AtLeast(gap float64) Penalty { return Penalty(max(0, int32(gap*perUnit)+2)) * GroupSize }

// RoughLog is at most the natural logarithm of a normal, positive x, give or take
// rounding, and less than 0.004 short of it.
func RoughLog(x float64) float64 {
	const point = 52
	b := math.Float64bits(x)
	m := float64(int64(b&(1<<point-1))) * (1.0 / (1 << point))
	// The exponent and the mantissa interpolate the binary logarithm linearly
	// between powers of two. This corrects for the curve between them.
	correction := float64(m * (1 - m) * (0.4215 - float64(0.1584*m)))
	return float64((float64(int(b>>point)-1023) + float64(m) + correction - 0.002) * math.Ln2)
}

// Option returns the place in the group of the option whose penalty it is.
func (h Penalty) Option() int { return int(h % GroupSize) }

// Set has one for each option of a group, two to a word.
type Set [GroupSize / 2]uint64

// NewSet returns a set in which only so many options are not excluded.
func NewSet(options int) (h Set) {
	for n := range GroupSize {
		if h.put(n, Penalty(n)); n >= options {
			h.Exclude(n)
		}
	}
	return h
}

func (h *Set) put(n int, more Penalty) { h[uint(n)%GroupSize/2] += uint64(more) << (n & 1 * 32) }

// Of returns an option's penalty.
func (h *Set) Of(n int) Penalty { return Penalty(h[uint(n)%GroupSize/2] >> (n & 1 * 32)) }

// Raise adds a difference of logarithms to an option's penalty.
func (h *Set) Raise(n int, gap float64) { h.put(n, atMost(gap)) }

// Exclude takes an option out of the search. It may be done once.
func (h *Set) Exclude(n int) { h.put(n, Excluded) }

// Add adds each option's penalty in another set to that in this.
func (h *Set) Add(more *Set) {
	h[0] += more[0]
	h[1] += more[1]
	h[2] += more[2]
	h[3] += more[3]
	h[4] += more[4]
	h[5] += more[5]
	h[6] += more[6]
	h[7] += more[7]
}

// Least returns the lowest penalty.
func (h *Set) Least() Penalty {
	pair := func(word uint64) Penalty { return min(Penalty(word), Penalty(word>>32)) }
	return min(
		min(min(pair(h[0]), pair(h[1])), min(pair(h[2]), pair(h[3]))),
		min(min(pair(h[4]), pair(h[5])), min(pair(h[6]), pair(h[7]))),
	)
}
