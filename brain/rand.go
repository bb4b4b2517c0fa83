package brain

import "math/bits"

// Rand is a SplitMix64 generator, and its whole state. A seed gives the same
// numbers on every platform and in every release. It is a Source for
// math/rand/v2, and is not for secrets.
type Rand uint64

// NewRand returns a generator. Seeds that are close give unrelated numbers.
func NewRand(seed uint64) *Rand {
	r := Rand(seed)
	r = Rand(r.Uint64())
	return &r
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 {
	// The conversion keeps the scaling from being fused into the caller's sum.
	return float64(float64(r.Uint64()>>11) / (1 << 53))
}

// IntN returns a number in [0, n). It panics unless n is positive.
func (r *Rand) IntN(n int) int { return int(r.Int64N(int64(n))) }

// Int64N returns a number in [0, n). It panics unless n is positive.
func (r *Rand) Int64N(n int64) int64 {
	if n <= 0 {
		panic("brain: a random number below n needs a positive n")
	}
	// The high word of the product is uniform once the few low words that would
	// favour some results are drawn again.
	bound := uint64(n)
	for {
		hi, lo := bits.Mul64(r.Uint64(), bound)
		if lo >= bound || lo >= -bound%bound {
			return int64(hi)
		}
	}
}
