package brain

import "github.com/wits/wits/internal/run"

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
func (r *Rand) Uint64() uint64 { return run.Random((*uint64)(r)) }

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 {
	// The conversion keeps the scaling from being fused into the caller's sum.
	return float64(float64(r.Uint64()>>11) / (1 << 53))
}

// IntN returns a number in [0, n). It panics unless n is positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("brain: a random number below n needs a positive n")
	}
	return int(run.Below((*uint64)(r), uint64(n)))
}
