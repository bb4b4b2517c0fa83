package utility

import (
	"strconv"

	"github.com/wits/wits/utility/internal/score"
)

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
const maxConsiderations = score.MaxFactors

// A row has a number for each consideration of an option.
type row [maxConsiderations]float64
