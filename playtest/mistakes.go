package playtest

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

const maxMistakes = 200

// mistakes collects those of one file.
type mistakes struct{ list []error }

func (m *mistakes) ok(err error) bool {
	if err != nil && !m.full() {
		m.list = append(m.list, err)
	}
	return err == nil
}

func (m *mistakes) full() bool { return len(m.list) >= maxMistakes }

// duration reads a time that is at least zero or one, and gives otherwise if there is none.
func (m *mistakes) duration(written load.Value, least, otherwise time.Duration) time.Duration {
	var d time.Duration
	switch {
	case !given(written) || !m.ok(written.Decode(&d)):
	case d >= least:
		return d
	case d < 0:
		m.ok(written.Errorf("the time is negative; give one such as 1.5s"))
	default:
		m.ok(written.Errorf("the time is zero; give one such as 100ms"))
	}
	return otherwise
}

// count reads a whole number from 1 to most, and gives otherwise if there is none.
func (m *mistakes) count(written load.Value, most, otherwise int) int {
	var n int
	switch {
	case !given(written) || !m.ok(written.Decode(&n)):
	case n >= 1 && n <= most:
		return n
	default:
		m.ok(written.Errorf("the number is %d; give one from 1 to %d", n, most))
	}
	return otherwise
}

// err returns the mistakes in the order of their places.
func (m *mistakes) err() error {
	all := split(errors.Join(m.list...))
	slices.SortStableFunc(all, func(x, y *brain.Error) int { return slices.Compare(placeOf(x), placeOf(y)) })
	var errs []error
	for _, e := range all {
		errs = append(errs, e)
	}
	return errors.Join(errs...)
}

var lineAndColumn = regexp.MustCompile(`:(\d+):(\d+)$`)

func placeOf(e *brain.Error) (place []int) {
	if found := lineAndColumn.FindStringSubmatch(e.Source); found != nil {
		for _, digits := range found[1:] {
			n, _ := strconv.Atoi(digits)
			place = append(place, n)
		}
	}
	return place
}

// split returns the errors that are joined in one.
func split(err error) (list []*brain.Error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range several.Unwrap() {
			list = append(list, split(one)...)
		}
	} else if err != nil {
		var placed *brain.Error
		errors.As(err, &placed)
		list = append(list, cmp.Or(placed, &brain.Error{Err: err}))
	}
	return list
}

// sourceOf returns a value's place, as in "witch.test.yaml:7:5".
func sourceOf(v load.Value) string { return v.Errorf("").Source }
