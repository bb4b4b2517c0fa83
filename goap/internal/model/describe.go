package model

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
)

// maxShown is the most targets that one record names.
const maxShown = 20

// label returns a target as people should see it: never an address, which would differ from run to run.
func (v *View) label(l *List, place int) string {
	if place < 0 {
		return "gone"
	}
	target := v.rosters[l.Index].At(place).Reflect()
	_, speaks := target.Interface().(fmt.Stringer)
	if speaks || target.Kind() == reflect.String || target.CanInt() || target.CanUint() {
		return fmt.Sprint(target.Interface())
	}
	return fmt.Sprintf("%s[%d]", l.Name, place)
}

// held is label for the value of a fact that holds a target.
func (v *View) held(l *List, x int64) string {
	if x == 0 {
		return "none"
	}
	return v.label(l, int(x-1))
}

// StepName returns an action's name with any target, as in "go(forge)".
func (v *View) StepName(action int, id int64) string {
	if over := v.rules[action].over; over != nil {
		return v.Actions[action].Name + "(" + v.label(over, v.place(over, id)) + ")"
	}
	return v.Actions[action].Name
}

// A summary is the last report of the targets, and the values that it was of.
type summary struct {
	values  []int64
	records []brain.Record
}

// Measures returns a record for each list, and for each fact that has to do with targets.
func (v *View) Measures(values []int64) []brain.Record {
	s := &v.summary
	same := len(s.values) == len(values) && slices.Equal(s.values[len(v.Schema):], values[len(v.Schema):])
	for i := 0; same && i < len(v.lifted); i++ {
		same = s.values[v.lifted[i].Index] == values[v.lifted[i].Index]
	}
	if same {
		return s.records
	}
	s.values, s.records = append(s.values[:0], values...), s.records[:0]
	add := func(label string, n int, text func(int) string) {
		var parts []string
		for i := range n {
			if part := text(i); part != "" {
				parts = append(parts, part)
			}
		}
		count := float64(len(parts))
		if len(parts) > maxShown {
			parts = append(parts[:maxShown], fmt.Sprintf("and %d more", len(parts)-maxShown))
		}
		s.records = append(s.records, brain.Record{Kind: brain.Measured, Label: label, Text: "[" + strings.Join(parts, ", ") + "]", Input: count, Value: count})
	}
	for _, l := range v.Lists {
		add(l.Name, v.count(l), func(i int) string { return v.label(l, i) })
	}
	for i := range v.lifted {
		f := v.lifted[i].Fact
		if f.Each == nil {
			x := values[f.Index]
			s.records = append(s.records, brain.Record{Kind: brain.Measured, Label: f.Name, Text: v.held(f.Holds, x), Input: float64(x), Value: float64(x)})
			continue
		}
		add(f.Name, v.count(f.Each), func(i int) string {
			switch x := v.of(f, values)[i]; {
			case x == 0:
				return ""
			case f.Kind == IntKind:
				return v.label(f.Each, i) + ": " + strconv.FormatInt(x, 10)
			case f.Holds != nil:
				return v.label(f.Each, i) + ": " + v.held(f.Holds, x)
			}
			return v.label(f.Each, i)
		})
	}
	return s.records
}

// WhyNot returns a precondition that none of an action's targets meets, and says so in
// words. The text is empty if there is no such thing.
func (v *View) WhyNot(action int, values []int64) (label, text string) {
	r := &v.rules[action]
	targets := v.count(r.over)
	if targets == 0 {
		return "no targets", fmt.Sprintf("the list %q is empty", r.over.Name)
	}
	for i := range r.tests {
		t, own := &r.tests[i], 0
		for own < targets && !v.passes(t, values, own) {
			own++
		}
		if own == targets {
			return t.text, "it needs [" + t.text + Either(r.over != nil, "], which holds for none of its targets", "], which does not hold")
		}
	}
	return "", ""
}

// Lifted reports whether an action has to do with targets.
func (m *Model) Lifted(action int) bool { return m.rules != nil && m.rules[action].lifted }
