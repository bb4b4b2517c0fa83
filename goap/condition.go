package goap

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wits/wits/goap/internal/search"
)

// A Condition is a test of one fact, made by one of the fact's methods. Unlike a
// [brain.Condition], it can be asked of a world that is only imagined. The zero
// Condition is an [ErrUnknownFact].
type Condition struct {
	fact *fact
	cond search.Cond
	err  error
}

// An Effect is a change to one fact, made by one of the fact's methods. The zero
// Effect is an [ErrUnknownFact].
type Effect struct {
	fact   *fact
	effect search.Effect
	err    error
}

// schema is the facts of a domain, by index.
type schema []*fact

func (s schema) own(f *fact, err error) error {
	switch {
	case f == nil:
		return fmt.Errorf("%w: a condition or effect has no fact; make the fact with the domain's Bool, Int or Enum", ErrUnknownFact)
	case f.index >= len(s) || s[f.index] != f:
		return fmt.Errorf("%w: %q is not among the facts that were compiled; make it with this domain, beforehand", ErrUnknownFact, f.name)
	}
	return err
}

func (s schema) condText(c search.Cond) string {
	f := s[c.Var]
	yes, no, x := " == ", " != ", c.Lo
	switch {
	case f.kind == boolKind && c.Not:
		return "not " + f.name
	case f.kind == boolKind:
		return f.name
	case c.Lo == c.Hi:
	case c.Hi == math.MaxInt64:
		yes, no = " >= ", " < "
	default:
		yes, no, x = " <= ", " > ", c.Hi
	}
	if c.Not {
		return f.name + no + f.format(x)
	}
	return f.name + yes + f.format(x)
}

func (s schema) effectText(e search.Effect) string {
	f := s[e.Var]
	switch {
	case f.kind == boolKind:
		return s.condText(search.Cond{Var: e.Var, Not: e.Value == 0})
	case !e.Add:
		return f.name + " = " + f.format(e.Value)
	case e.Value < 0:
		return f.name + " -= " + f.format(e.Value)[1:]
	default:
		return f.name + " += " + f.format(e.Value)
	}
}

func texts[T any](items []T, text func(T) string) []string {
	var list []string
	for _, item := range items {
		list = append(list, text(item))
	}
	return list
}

func join[T any](items []T, text func(T) string) string {
	return strings.Join(texts(items, text), ", ")
}

// counted returns a number of things, as in "1 state" and "2 states".
func counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

// contradiction returns conditions, all on one fact, that no value meets, or nil.
func (s schema) contradiction(conds []search.Cond) []search.Cond {
	byFact := map[int][]search.Cond{}
	for _, c := range conds {
		byFact[c.Var] = append(byFact[c.Var], c)
	}
	for _, c := range conds {
		if lo, hi := s[c.Var].bounds(); !search.Satisfiable(byFact[c.Var], lo, hi) {
			return byFact[c.Var]
		}
		delete(byFact, c.Var)
	}
	return nil
}

func (s schema) overflow(action string, fact int) error {
	return fmt.Errorf("action %q: %w: %q would not fit in 64 bits; give the action a precondition that bounds it",
		action, ErrOverflow, s[fact].name)
}
