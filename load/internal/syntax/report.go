package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
)

// MaxMistakes is how many mistakes a load spells out.
const MaxMistakes = 200

// Report collects the errors of a load. One in a subtree is kept once, however often that is used.
type Report struct {
	List []*brain.Error
	// More says that some were dropped.
	More bool
}

// Full reports whether any more would be dropped.
func (r *Report) Full() bool { return len(r.List) >= MaxMistakes }

// Add notes an error, or each of several that are joined.
func (r *Report) Add(err error) {
	for _, e := range Flatten(err) {
		switch text := e.Err.Error(); {
		case slices.ContainsFunc(r.List, func(other *brain.Error) bool { return other.Source == e.Source && other.Err.Error() == text }):
		case r.Full():
			r.More = true
		default:
			r.List = append(r.List, &brain.Error{Source: e.Source, Path: Printable(e.Path), Err: e.Err})
		}
	}
}

// Flatten returns the errors that are joined in err.
func Flatten(err error) (list []*brain.Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			list = append(list, Flatten(inner)...)
		}
		return list
	}
	if placed := new(brain.Error); errors.As(err, &placed) {
		return []*brain.Error{placed}
	}
	if err != nil {
		return []*brain.Error{{Err: err}}
	}
	return nil
}

var position = regexp.MustCompile(`:(\d+):(\d+)$`)

// Err returns the mistakes in the order of their places, or nil if there are none.
func (r *Report) Err() error {
	type placed struct {
		Pos
		err error
	}
	all := make([]placed, len(r.List))
	for i, e := range r.List {
		all[i] = placed{Pos{File: e.Source}, e}
		if found := position.FindStringSubmatch(e.Source); found != nil {
			all[i].File = strings.TrimSuffix(e.Source, found[0])
			all[i].Line, _ = strconv.Atoi(found[1])
			all[i].Column, _ = strconv.Atoi(found[2])
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	var errs []error
	for _, p := range all {
		errs = append(errs, p.err)
	}
	if r.More {
		errs = append(errs, &brain.Error{Err: fmt.Errorf("there are more than these %d mistakes; mend them to see the rest", MaxMistakes)})
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// Errorf notes a mistake at a place.
func (r *Report) Errorf(at Pos, format string, args ...any) { r.Add(at.Errorf(format, args...)) }
