// Package score is the arithmetic of an option's score, and of the bounds on it by
// which a reasoner prunes.
package score

// How is a utility.Combiner.
type How uint8

// The ways to combine outputs.
const (
	Product How = iota
	Sum
	Minimum
	Maximum
)

// MaxFactors is the most considerations that a Formula can combine.
const MaxFactors = 32

// A Formula combines a given number of considerations.
type Formula struct {
	How    How
	makeUp float64 // 1 - 1/n
}

// NewFormula returns one for n considerations.
func NewFormula(how How, n int) Formula {
	return Formula{how, 1 - 1/float64(max(1, n))}
}

// compensate gives no more than 1 for a y in [0, 1], rounding included.
func (f *Formula) compensate(y float64) float64 { return y + float64((1-y)*f.makeUp*y) }

// Apply returns a score. It is the only arithmetic behind one, which is why a
// pruned decision and a full scoring agree to the bit.
func (f *Formula) Apply(weight float64, weights, outputs []float64) float64 {
	if f.How == Product || len(weights) == 0 {
		for _, w := range weights {
			weight *= w
		}
		for _, y := range outputs {
			weight *= f.compensate(y)
		}
		return float64(weight)
	}
	total := float64(weights[0] * outputs[0])
	for i := 1; i < len(weights); i++ {
		switch term := float64(weights[i] * outputs[i]); f.How {
		case Sum:
			total += term
		case Minimum:
			total = min(total, term)
		default:
			total = max(total, term)
		}
	}
	return float64(weight * total)
}

var ones = func() (r [MaxFactors]float64) {
	for i := range r {
		r[i] = 1
	}
	return r
}()

// Ceiling returns the score if every output were 1, which no score exceeds.
func (f *Formula) Ceiling(weight float64, weights []float64) float64 {
	return f.Apply(weight, weights, ones[:len(weights)])
}
