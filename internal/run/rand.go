package run

import "math/bits"

// Random returns the next 64 bits of a SplitMix64 generator.
func Random(r *uint64) uint64 {
	*r += 0x9e3779b97f4a7c15
	z := *r
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a random number in [0, bound), which must not be empty.
func Below(r *uint64, bound uint64) uint64 {
	// The high word of the product is uniform once the few low words that would
	// favour some results are drawn again.
	for {
		hi, lo := bits.Mul64(Random(r), bound)
		if lo >= bound || lo >= -bound%bound {
			return hi
		}
	}
}
