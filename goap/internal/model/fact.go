package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/near"
)

// A Kind is a sort of fact.
type Kind uint8

// The kinds. Signatures in saves depend on their numbers.
const (
	BoolKind Kind = iota
	IntKind
	EnumKind
	TargetKind
)

// A Fact never changes once it is made, so definitions share it with its domain.
type Fact struct {
	Name   string
	Kind   Kind
	Index  int
	Values []string // of an enumeration
	// Each is the list for each of whose targets it has a value, and Holds the one that its values are of.
	Each, Holds *List
	Filter      bool // it is a Where
}

// Lifted reports whether the fact has to do with targets.
func (f *Fact) Lifted() bool { return f.Each != nil || f.Holds != nil }

// Title returns the name, and the lists that the fact has to do with.
func (f *Fact) Title() string {
	title := f.Name
	if f.Each != nil {
		title += " for each of " + f.Each.Name
	}
	if f.Holds != nil {
		title += " among " + f.Holds.Name
	}
	return title
}

// Same is the condition that a fact holds the same target as a term, or does not.
func (f *Fact) Same(t Term, not bool) Condition {
	return Condition{Fact: f, Cond: search.Cond{Not: not}, Other: t}
}

// Bounds returns the least and the greatest value.
func (f *Fact) Bounds() (lo, hi int64) {
	switch f.Kind {
	case BoolKind:
		return 0, 1
	case EnumKind:
		return 0, int64(len(f.Values) - 1)
	default:
		return math.MinInt64, math.MaxInt64
	}
}

// Format returns a value as people should see it.
func (f *Fact) Format(x int64) string {
	switch f.Kind {
	case BoolKind:
		return strconv.FormatBool(x != 0)
	case EnumKind:
		return f.Values[x]
	case TargetKind: // only a View knows the others
		return "none"
	default:
		return strconv.FormatInt(x, 10)
	}
}

func (f *Fact) lookUp(value string) (int64, error) {
	if i := slices.Index(f.Values, value); i >= 0 {
		return int64(i), nil
	}
	remedy := "use one of those given to Enum"
	if len(f.Values) <= 20 {
		remedy = fmt.Sprintf("use one of %q", f.Values)
	}
	return 0, fmt.Errorf("%w: %q has no value %q; %s", ErrUnknownFact, f.Name, value, near.Remedy(value, f.Values, remedy))
}

// Within is the condition that the fact lies in [lo, hi].
func (f *Fact) Within(lo, hi int64) Condition {
	return Condition{Fact: f, Cond: search.Cond{Lo: lo, Hi: hi}}
}

// Outside is the opposite of Within.
func (f *Fact) Outside(lo, hi int64) Condition {
	return Condition{Fact: f, Cond: search.Cond{Lo: lo, Hi: hi, Not: true}}
}

// Set is the effect of making the fact x.
func (f *Fact) Set(x int64) Effect { return Effect{Fact: f, Effect: search.Effect{Value: x}} }

// Is is the condition that an enumeration has a value, or has not.
func (f *Fact) Is(value string, not bool) Condition {
	e := f.Become(value)
	return Condition{Fact: f, Cond: search.Cond{Lo: e.Effect.Value, Hi: e.Effect.Value, Not: not}, Err: e.Err}
}

// Become is the effect of giving an enumeration a value.
func (f *Fact) Become(value string) Effect {
	if f == nil {
		return Effect{}
	}
	x, err := f.lookUp(value)
	return Effect{Fact: f, Effect: search.Effect{Value: x}, Err: err}
}

// Add is the effect of adding x to the fact.
func (f *Fact) Add(x int64) Effect {
	return Effect{Fact: f, Effect: search.Effect{Value: x, Add: true}}
}
