package brain

import (
	"fmt"
	"strconv"
	"strings"
)

// Plot describes how one of a node's [Measured] values follows from its input, for
// tools to draw. A node gives it among its Params.
type Plot struct {
	Label    string    // that of the Measured records
	From, To float64   // the two ends of the range of inputs
	Values   []float64 // at even steps from the one end to the other; at least two
}

// Param returns the plot as a setting, which diagrams leave out. Its name is "curve "
// and the label, and its value is all the numbers with spaces between.
func (p Plot) Param() Param {
	numbers := append([]float64{p.From, p.To}, p.Values...)
	return Param{"curve " + p.Label, strings.Trim(fmt.Sprint(numbers), "[]")}
}

// Plot returns the plot that the setting holds, if it holds one. See [Plot.Param].
func (p Param) Plot() (Plot, bool) {
	label, ok := strings.CutPrefix(p.Name, "curve ")
	if !ok {
		return Plot{}, false
	}
	var numbers []float64
	for field := range strings.FieldsSeq(p.Value) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return Plot{}, false
		}
		numbers = append(numbers, x)
	}
	if len(numbers) < 4 {
		return Plot{}, false
	}
	return Plot{label, numbers[0], numbers[1], numbers[2:]}, true
}
