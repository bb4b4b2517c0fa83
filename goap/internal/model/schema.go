package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wits/wits/goap/internal/search"
)

// Schema is the facts of a domain, by index.
type Schema []*Fact

func (s Schema) own(f *Fact, err error) error {
	switch {
	case f == nil:
		return fmt.Errorf("%w: a condition or effect has no fact; make the fact with the domain's Bool, Int or Enum", ErrUnknownFact)
	case f.Index >= len(s) || s[f.Index] != f:
		return fmt.Errorf("%w: %q is not among the facts that were compiled; make it with this domain, beforehand", ErrUnknownFact, f.Name)
	}
	return err
}

// CondText returns a condition as a file would have it.
func (s Schema) CondText(c search.Cond) string {
	f := s[c.Var]
	yes, no, x := " == ", " != ", c.Lo
	switch {
	case f.Kind == BoolKind && c.Not:
		return "not " + f.Name
	case f.Kind == BoolKind:
		return f.Name
	case c.Lo == c.Hi:
	case c.Hi == math.MaxInt64:
		yes, no = " >= ", " < "
	default:
		yes, no, x = " <= ", " > ", c.Hi
	}
	if c.Not {
		return f.Name + no + f.Format(x)
	}
	return f.Name + yes + f.Format(x)
}

// EffectText is CondText for an effect.
func (s Schema) EffectText(e search.Effect) string {
	f := s[e.Var]
	switch {
	case f.Kind == BoolKind:
		return s.CondText(search.Cond{Var: e.Var, Not: e.Value == 0})
	case !e.Add:
		return f.Name + " = " + f.Format(e.Value)
	case e.Value < 0:
		return f.Name + " -= " + f.Format(e.Value)[1:]
	default:
		return f.Name + " += " + f.Format(e.Value)
	}
}

// Texts returns the text of each item.
func Texts[T any](items []T, text func(T) string) []string {
	var list []string
	for _, item := range items {
		list = append(list, text(item))
	}
	return list
}

// Join is Texts, with commas between them.
func Join[T any](items []T, text func(T) string) string {
	return strings.Join(Texts(items, text), ", ")
}

// Counted returns a number of things, as in "1 state" and "2 states".
func Counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

// contradiction returns conditions, all on one fact, that no value meets, or nil.
func (s Schema) contradiction(conds []search.Cond) []search.Cond {
	byFact := map[int][]search.Cond{}
	for _, c := range conds {
		byFact[c.Var] = append(byFact[c.Var], c)
	}
	for _, c := range conds {
		if lo, hi := s[c.Var].Bounds(); !search.Satisfiable(byFact[c.Var], lo, hi) {
			return byFact[c.Var]
		}
		delete(byFact, c.Var)
	}
	return nil
}

// Overflow returns the fault of an action that takes a fact outside 64 bits.
func (s Schema) Overflow(action string, fact int) error {
	return fmt.Errorf("action %q: %w: %q would not fit in 64 bits; give the action a precondition that bounds it",
		action, ErrOverflow, s[fact].Name)
}
