package measure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxValues is the most that a sweep can have.
const MaxValues = 1000

// Values are those that a sweep gives to a constant or a variable.
type Values struct {
	// Texts are as a file would write them.
	Texts []string
	// numbers is nil unless all are numbers, or all are durations, which are here in seconds.
	numbers []float64
	timed   bool
}

// IsSweep reports whether a flag's value is a range, as in 1..5, or a list, as in 1,2,5.
func IsSweep(text string) bool {
	return strings.IndexAny(text, `[{$"'`) != 0 && (strings.Contains(text, "..") || strings.Contains(text, ","))
}

// ParseValues reads a list or a range. With no step, a range is cut into about ten round ones.
// With whole, they are whole numbers if its ends are.
func ParseValues(text, step string, whole bool) (Values, error) {
	first, last, isRange := strings.Cut(text, "..")
	if !isRange {
		if step != "" {
			return Values{}, errors.New("a list has no steps; remove --step, or give a range, as in 1..5")
		}
		return list(strings.Split(text, ","))
	}
	ends, err := list([]string{first, last})
	if err != nil || ends.numbers == nil {
		return ends, fmt.Errorf("%q is not a range; give two numbers or two durations, as in 0.1..0.9 or 500ms..2s", text)
	}
	from, to := ends.numbers[0], ends.numbers[1]
	if from >= to {
		return ends, fmt.Errorf("the range %q does not rise; give the lesser end first", text)
	}
	by := roundStep((to - from) / 10)
	if whole && !ends.timed && from == math.Trunc(from) && to == math.Trunc(to) {
		by = max(by, 1)
	}
	if step != "" {
		given, err := list([]string{step})
		if err != nil || given.numbers == nil || given.timed != ends.timed || given.numbers[0] <= 0 {
			return ends, fmt.Errorf("the step %q does not suit the range; give one of the same sort as its ends, and more than zero", step)
		}
		by = given.numbers[0]
	}
	steps := math.Ceil((to-from)/by - 1e-9)
	if !(steps < MaxValues) {
		return ends, fmt.Errorf("the range has more than %d values; raise --step", MaxValues)
	}
	v := Values{timed: ends.timed}
	for i := range int(steps) + 1 {
		x := min(from+float64(i)*by, to)
		if math.Abs(x) < by*1e-9 {
			x = 0
		}
		v.Texts, v.numbers = append(v.Texts, v.spell(x, 12)), append(v.numbers, x)
	}
	return v, nil
}

func list(texts []string) (v Values, _ error) {
	numbers, durations := 0, 0
	for _, text := range texts {
		if text = strings.TrimSpace(text); text == "" {
			return v, errors.New("one of the values is empty; give it, or remove its comma")
		}
		x, err := strconv.ParseFloat(text, 64)
		if err == nil && !math.IsNaN(x) && math.Abs(x) < 1e100 {
			numbers++
		}
		// Zero is of both sorts.
		if d, err := time.ParseDuration(text); err == nil {
			x, durations = d.Seconds(), durations+1
		}
		v.Texts, v.numbers = append(v.Texts, text), append(v.numbers, x)
	}
	if v.timed = numbers < len(texts); v.timed && durations < len(texts) || !slices.IsSorted(v.numbers) && len(texts) > 2 {
		v.numbers = nil
	}
	if len(texts) > MaxValues {
		return v, fmt.Errorf("there are more than %d values; give fewer", MaxValues)
	}
	return v, nil
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is about x or more.
func roundStep(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	for _, times := range [...]float64{1, 2, 5} {
		if x <= 1.2*times*unit {
			return times * unit
		}
	}
	return 10 * unit
}

// spell writes a number as one of the values, to so many figures.
func (v Values) spell(x float64, figures int) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', figures, 64), 64)
	if v.timed {
		return time.Duration(math.Round(x * float64(time.Second))).String()
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
