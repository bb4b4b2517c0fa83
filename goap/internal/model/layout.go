package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/target"
)

// maxCosts is the most costs that one search can have.
const maxCosts = 2_000_000

// A layout says where things lie among the values of a domain that has targets. First
// comes one value for each fact, then the length of each list, the ids of each list's
// targets, and the values of each fact that is kept for each target. So a search that has
// frozen its values needs nothing else. A fact that holds a target has its place in the
// list plus one, or zero.
type layout struct {
	*Model
	counts []int64 // by list
	ids    []int   // by list
	at     []int   // by fact
	size   int
}

// set needs only the values up to the lengths.
func (l *layout) set(m *Model, values []int64) {
	l.Model, l.counts, l.ids, l.at, l.size = m, l.counts[:0], l.ids[:0], l.at[:0], len(m.Schema)+len(m.Lists)
	for _, n := range values[len(m.Schema):l.size] {
		l.counts, l.ids, l.size = append(l.counts, n), append(l.ids, l.size), l.size+int(n)
	}
	for i, f := range m.Schema {
		if l.at = append(l.at, i); f.Each != nil {
			l.at[i], l.size = l.size, l.size+l.count(f.Each)
		}
	}
}

// count returns the length of a list, or 1 for none.
func (l *layout) count(list *List) int {
	if list == nil {
		return 1
	}
	return int(l.counts[list.Index])
}

// of returns the values of a fact.
func (l *layout) of(f *Fact, values []int64) []int64 { return values[l.at[f.Index]:][:l.count(f.Each)] }

func (l *layout) bounds(f *Fact) (lo, hi int64) {
	if f.Holds != nil {
		return 0, int64(l.count(f.Holds))
	}
	return f.Bounds()
}

// variable returns where an operand's value is, for the action's target and the i-th of all.
func (l *layout) variable(o operand, own, i int) int {
	switch {
	case o.all:
		return l.at[o.fact.Index] + i
	case o.fact.Each != nil:
		return l.at[o.fact.Index] + own
	}
	return o.fact.Index
}

func (l *layout) value(o operand, values []int64, own, i int) int64 {
	if o.own {
		return int64(own + 1)
	}
	return values[l.variable(o, own, i)]
}

func (l *layout) passes(t *test, values []int64, own int) bool {
	for i := range l.count(t.over) {
		x := l.value(t.operand, values, own, i)
		if !t.other.given() && !t.cond.Admits(x) || t.other.given() && (x != 0 && x == l.value(t.other, values, own, i)) == t.cond.Not {
			return false
		}
	}
	return true
}

// vetoes reports whether a filter rules one of an action's targets out.
func (l *layout) vetoes(r *rule, values []int64, own int) bool {
	for i := range r.tests {
		if t := &r.tests[i]; t.fact.Filter && !l.passes(t, values, own) {
			return true
		}
	}
	return false
}

// factAt returns the fact of a variable.
func (l *layout) factAt(variable int) int {
	if variable < len(l.Schema) {
		return variable
	}
	return slices.IndexFunc(l.Schema, func(f *Fact) bool {
		return f.Each != nil && l.at[f.Index] <= variable && variable < l.at[f.Index]+l.count(f.Each)
	})
}

// table returns the shape of the costs of a Pricing: a row for each value of to, with a
// cost for each value of from. Among a search's costs, it follows one for each of the action's targets.
func (l *layout) table(r *rule) (rows, width int) {
	switch {
	case !r.from.given():
		return 0, 0
	case !r.to.given():
		return 1, l.count(r.holds(r.from)) + 1
	}
	return l.count(r.holds(r.to)) + 1, l.count(r.holds(r.from)) + 1
}

func (l *layout) costCount(g *Goal) (n int64) {
	for _, action := range g.Actions {
		rows, width := l.table(&l.rules[action])
		n += int64(l.count(l.rules[action].over) + rows*width)
	}
	return n
}

var errWrongSize = errors.New("the search has the wrong number of facts or costs")

// CheckStart refuses values and costs that no search for a goal could have begun from. It does not allocate.
func (m *Model) CheckStart(g *Goal, values []int64, costs []float64) error {
	next := len(m.Schema) + len(m.Lists)
	if len(values) < next {
		return errWrongSize
	}
	l := layout{Model: m, counts: values[len(m.Schema):next]}
	for _, n := range l.counts {
		if next += int(n); n < 0 || n > target.MaxTargets {
			return errWrongSize
		}
	}
	if slices.ContainsFunc(costs, func(cost float64) bool { return !(cost >= 0) }) {
		return fmt.Errorf("%w: the search has one that is negative or NaN", ErrCost)
	}
	for at, f := range m.Schema {
		if f.Each != nil {
			if at, next = next, next+l.count(f.Each); next > len(values) {
				return errWrongSize
			}
		}
		for _, x := range values[at:][:l.count(f.Each)] {
			if lo, hi := l.bounds(f); x < lo || x > hi {
				return fmt.Errorf("the search starts with %q at %d, which is not one of its values", f.Name, x)
			}
		}
	}
	if len(values) != next || g.Task != nil && len(costs) != len(g.Actions) || g.Task == nil && int64(len(costs)) != l.costCount(g) {
		return errWrongSize
	}
	return nil
}

// fingerprint is as [search.Task.Fingerprint].
func (l *layout) fingerprint(g *Goal, h uint64, values []int64, costs []float64) uint64 {
	mix := func(x int64) { h = (h ^ h>>29 ^ uint64(x)) * 0x9e3779b97f4a7c15 }
	for _, n := range l.counts {
		mix(n)
	}
	// Of a counter that no action changes, only what the tests make of it matters.
	constant := func(f *Fact) bool { return f.Kind == IntKind && !g.changes[f.Index] }
	for _, f := range l.Schema {
		if g.tested[f.Index] && !constant(f) {
			for _, x := range l.of(f, values) {
				mix(x)
			}
		}
	}
	tests := func(r *rule) {
		for i := range r.tests {
			if t := &r.tests[i]; constant(t.fact) {
				for _, x := range l.of(t.fact, values) {
					mix(flag(t.cond.Admits(x)))
				}
			}
		}
	}
	tests(&g.rule)
	for _, action := range g.Actions {
		tests(&l.rules[action])
	}
	for i, cost := range costs {
		if math.IsInf(cost, 1) {
			mix(int64(i) + 1)
		}
	}
	return h
}

func flag(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// appendEffects adds what an action does to values. With no target, it leaves out the changes that need one.
func (l *layout) appendEffects(list []search.Effect, r *rule, values []int64, own int) []search.Effect {
	needsOwn := func(o operand) bool { return o.own || o.fact != nil && o.fact.Each != nil && !o.all }
	for j := range r.changes {
		ch := &r.changes[j]
		if own < 0 && (needsOwn(ch.operand) || needsOwn(ch.from)) {
			continue
		}
		for i := range l.count(ch.over()) {
			e := ch.effect
			if e.Var = l.variable(ch.operand, own, i); ch.from.given() {
				e.Value = l.value(ch.from, values, own, i)
			}
			list = append(list, e)
		}
	}
	return list
}

func (c *change) over() *List {
	if c.all {
		return c.fact.Each
	}
	return nil
}
