package load

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/syntax"
)

// maxMistakes is how many mistakes a load spells out.
const maxMistakes = 200

// mistakes collects errors. One in a subtree is kept once, however often that is used.
type mistakes struct {
	list []*brain.Error
	more bool
}

func (m *mistakes) full() bool { return len(m.list) >= maxMistakes }

func (m *mistakes) add(err error) {
	for _, e := range flatten(err) {
		switch text := e.Err.Error(); {
		case slices.ContainsFunc(m.list, func(other *brain.Error) bool { return other.Source == e.Source && other.Err.Error() == text }):
		case m.full():
			m.more = true
		default:
			m.list = append(m.list, &brain.Error{Source: e.Source, Path: syntax.Printable(e.Path), Err: e.Err})
		}
	}
}

func flatten(err error) (list []*brain.Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			list = append(list, flatten(inner)...)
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

// join returns the mistakes in the order of their places, or nil if there are none.
func (m *mistakes) join() error {
	type placed struct {
		syntax.Pos
		err error
	}
	all := make([]placed, len(m.list))
	for i, e := range m.list {
		all[i] = placed{syntax.Pos{File: e.Source}, e}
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
	if m.more {
		errs = append(errs, &brain.Error{Err: fmt.Errorf("there are more than these %d mistakes; mend them to see the rest", maxMistakes)})
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// oneOf is the remedy when a name is not among few.
func oneOf(names []string) string {
	const most = 16
	if len(names) == 0 {
		return "remove it"
	}
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = syntax.Quote(names[i])
	}
	if len(names) > most {
		shown = append(shown, "and so on")
	}
	return "use one of " + strings.Join(shown, ", ")
}

// cycle spells names that lead back to the first.
func cycle(names []string) string {
	var text strings.Builder
	for _, name := range names {
		text.WriteString(syntax.Quote(name) + " -> ")
	}
	return text.String() + syntax.Quote(names[0])
}
