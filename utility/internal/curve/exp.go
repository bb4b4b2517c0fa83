package curve

import "math"

// Every product that is then added is converted first. The conversion rounds
// it, which forbids the compiler to fuse the two.

const (
	steps = 64 // in the table, from one power of two to the next

	// ln 2 in two parts. The first is short enough to multiply exactly.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High

	// Adding rounder to a small number leaves it, rounded, in the low bits.
	rounder = 0x1.8p52

	expLimit = 700
)

// powers holds the bits of 2^(i/steps).
var powers = func() (table [steps]uint64) {
	for i := range table {
		x := float64(float64(i) * (math.Ln2 / steps))
		sum := 1.0
		for n := 20.0; n > 0; n-- {
			sum = 1 + float64(sum*x)/n
		}
		table[i] = math.Float64bits(sum)
	}
	return table
}()

// exp returns e^x to about 15 digits. Past ±expLimit it returns +Inf or 0.
func exp(x float64) float64 {
	if x > expLimit {
		return math.Inf(1)
	}
	if x < -expLimit {
		return 0
	}
	k := float64(x*(steps/math.Ln2)) + rounder
	n := math.Float64bits(k)
	k -= rounder
	r := x - float64(k*(ln2High/steps)) - float64(k*(ln2Low/steps))
	scale := math.Float64frombits(powers[n%steps] + n/steps<<52)

	r2 := float64(r * r)
	low := 1.0/2 + float64(r*(1.0/6))
	high := 1.0/24 + float64(r*(1.0/120))
	tail := r + float64(r2*(low+float64(r2*high)))
	return scale + float64(scale*tail)
}

// Log returns the natural logarithm of a positive, finite x, to about 15 digits.
func Log(x float64) float64 {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1)
	s2 := float64(s * s)
	sum := 0.0
	for _, term := range &atanhTerms {
		sum = float64(sum*s2) + term
	}
	return float64(float64(e)*math.Ln2) + float64(s*sum)
}

// atanhTerms is the series of 2 atanh(s)/s in s², highest first.
var atanhTerms = [...]float64{2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2}

// pow returns x^k for x in [0, 1] and a positive k.
func pow(x, k float64) float64 {
	switch {
	case k == 3:
		return float64(x * x * x)
	case k == 1 || x == 0:
		return x
	}
	return exp(float64(k * Log(x)))
}
