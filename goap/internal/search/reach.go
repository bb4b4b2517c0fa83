package search

import (
	"math"
	"slices"
)

// reach is a set of literals that may come to hold.
type reach struct {
	has     []bool
	waiting []int32 // by op, the preconditions that are not yet in the set
	todo    []literal
}

// Hopeless returns a condition of the goal that can never come to hold from
// values, even if the free variables may take any value at any time.
func (t *Task) Hopeless(values []int64, free []bool) (Cond, bool) {
	var r reach
	if r.propagate(t, &t.fixed, func(l literal) bool {
		c := t.cond(l)
		return free[c.Var] || c.Admits(values[c.Var])
	}) {
		return Cond{}, false
	}
	return t.cond(t.goal[r.missing(t.goal)]), true
}

// relax finds what could hold if no action undid anything. It reports whether
// that includes the goal: if not, no plan exists.
func (r *reach) relax(t *Task, p *prices, start []uint64) bool {
	return r.propagate(t, p, func(l literal) bool { return l.holds(start) })
}

func (r *reach) propagate(t *Task, p *prices, given func(literal) bool) bool {
	r.has = zeroed(r.has, len(t.users))
	r.waiting = zeroed(r.waiting, len(t.ops))
	r.todo = r.todo[:0]
	for l := range literal(len(r.has)) {
		if given(l) {
			r.add(l)
		}
	}
	for i := range t.ops {
		r.waiting[i] = int32(len(t.ops[i].pre))
		r.try(t, p, int32(i))
	}
	for i := 0; i < len(r.todo); i++ {
		for _, o := range t.users[r.todo[i]] {
			r.waiting[o]--
			r.try(t, p, o)
		}
	}
	return r.missing(t.goal) < 0
}

func (r *reach) try(t *Task, p *prices, op int32) {
	if r.waiting[op] == 0 && !math.IsInf(p.costs[op], 1) {
		for _, l := range t.ops[op].makes {
			r.add(l)
		}
	}
}

func (r *reach) add(l literal) {
	if !r.has[l] {
		r.has[l] = true
		r.todo = append(r.todo, l)
	}
}

// missing returns the index of the first literal that is not in the set, or -1.
func (r *reach) missing(literals []literal) int {
	return slices.IndexFunc(literals, func(l literal) bool { return !r.has[l] })
}
