package utility

import "strconv"

// A Combiner says how an option's considerations make one score. Each output is
// multiplied by its consideration's weight, and the result by the option's. An
// option with no considerations scores its weight.
type Combiner uint8

const (
	// Product multiplies the outputs, so that a zero vetoes. So that having many
	// is no disadvantage, each of n outputs y is first raised to y + (1-y)*(1-1/n)*y.
	// It is the default.
	Product Combiner = iota
	// Sum adds the outputs, so that one can make up for another.
	Sum
	// Minimum takes the lowest output, so that a zero vetoes.
	Minimum
	// Maximum takes the highest output.
	Maximum
)

// String returns the combiner's name in lower case.
func (c Combiner) String() string {
	if c > Maximum {
		return "Combiner(" + strconv.Itoa(int(c)) + ")"
	}
	return [...]string{"product", "sum", "minimum", "maximum"}[c]
}

// maxConsiderations lets a decision keep its working on the stack.
const maxConsiderations = 32

// A row has a number for each consideration of an option.
type row [maxConsiderations]float64

// A formula is a Combiner for a given number of considerations.
type formula struct {
	how    Combiner
	makeUp float64 // 1 - 1/n
}

func newFormula(how Combiner, n int) formula {
	return formula{how, 1 - 1/float64(max(1, n))}
}

// compensate gives no more than 1 for a y in [0, 1], rounding included.
func (f *formula) compensate(y float64) float64 { return y + float64((1-y)*f.makeUp*y) }

// apply returns a score. It is the only arithmetic behind one, which is why a
// pruned decision and a full scoring agree to the bit.
func (f *formula) apply(weight float64, weights, outputs []float64) float64 {
	if f.how == Product || len(weights) == 0 {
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
		switch term := float64(weights[i] * outputs[i]); f.how {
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

var ones = func() (r row) {
	for i := range r {
		r[i] = 1
	}
	return r
}()

// ceiling returns the score if every output were 1, which no score exceeds.
func (f *formula) ceiling(weight float64, weights []float64) float64 {
	return f.apply(weight, weights, ones[:len(weights)])
}
