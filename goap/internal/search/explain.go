package search

import (
	"math"
	"slices"
)

// A Cause is what stands at the end of an Obstacle's chain.
type Cause uint8

// The causes.
const (
	NoAction  Cause = iota + 1 // nothing brings about the last condition
	Unusable                   // the last action cannot be used for now
	Cycle                      // the last condition is also earlier in the chain
	Conflict                   // the Together conditions never hold at once
	Shortfall                  // the last action never moves its counter to a value that will do
)

// A Link is a condition that never holds, and an action that might have brought
// it about, or -1. The next link is a precondition of that action.
type Link struct {
	Cond   Cond
	Action int
}

// An Obstacle says why no plan exists. Its chain starts at one of the goal's
// conditions, and is empty if they conflict with each other.
type Obstacle struct {
	Chain    []Link
	Cause    Cause
	Together []Cond
}

// Explain says why a search ended in NoPlan. It allocates, and may search again
// within the same budget, but leaves the result as it was.
func (s *Search) Explain() Obstacle {
	t := s.task
	e := explainer{task: t, prices: s.prices}
	if e.relax(t, s.prices, s.seen.state(0)) && !e.visitAll(s) || e.missing(t.goal) < 0 {
		return Obstacle{Cause: Conflict, Together: t.conds(t.goal)}
	}
	first := t.goal[e.missing(t.goal)]
	if o, ok := e.rootCause(first); ok {
		return o
	}
	return e.cycle(first)
}

func (t *Task) conds(literals []literal) []Cond {
	list := make([]Cond, len(literals))
	for i, l := range literals {
		list[i] = t.cond(l)
	}
	return list
}

type explainer struct {
	reach
	task   *Task
	prices *prices
	ran    []uint64 // after visitAll, the ops whose preconditions ever held at once
}

// visitAll cuts the set of literals down to those that hold in some state that can
// really be reached. It reports false if there are too many states to tell.
func (e *explainer) visitAll(s *Search) bool {
	p := &prices{costs: s.prices.costs, usable: finite(nil, s.prices.costs)}
	all := Search{task: s.task, prices: p, limits: s.limits, blind: true, next: slices.Clone(s.seen.state(0))}
	all.restart(all.next)
	if all.Run(math.MaxInt) != NoPlan {
		return false
	}
	ever, never := make([]uint64, s.task.words), make([]uint64, s.task.words)
	e.ran = make([]uint64, len(s.task.ready))
	for id := range all.nodes {
		state := all.seen.state(id)
		for i, w := range state {
			ever[i], never[i] = ever[i]|w, never[i]|^w
		}
		for b := range e.ran {
			e.ran[b] |= s.task.ready[b].match(state)
		}
	}
	for l := literal(0); int(l) < len(e.has); l += 2 {
		e.has[l], e.has[l.opposite()] = l.holds(ever), l.holds(never)
	}
	return true
}

// rootCause looks for the shortest chain from first that does not go in a circle.
func (e *explainer) rootCause(first literal) (Obstacle, bool) {
	t := e.task
	type visit struct {
		literal  literal
		from, op int
	}
	visits := []visit{{first, -1, -1}}
	chain := func(at, action int) (links []Link) {
		for ; at >= 0; at, action = visits[at].from, visits[at].op {
			links = append(links, Link{t.cond(visits[at].literal), action})
		}
		slices.Reverse(links)
		return links
	}
	visited := map[literal]bool{first: true}
	for at := 0; at < len(visits); at++ {
		makers := t.makers[visits[at].literal]
		if len(makers) == 0 {
			return Obstacle{Chain: chain(at, -1), Cause: NoAction}, true
		}
		for _, i := range makers {
			pre := t.ops[i].pre
			if e.missing(pre) < 0 {
				o := e.diagnose(i)
				o.Chain = chain(at, t.actions[i])
				return o, true
			}
			for _, l := range pre {
				if !e.has[l] && !visited[l] {
					visited[l] = true
					visits = append(visits, visit{l, at, t.actions[i]})
				}
			}
		}
	}
	return Obstacle{}, false
}

// diagnose says why an op is of no help although each of its preconditions can hold.
func (e *explainer) diagnose(op int32) Obstacle {
	switch {
	case math.IsInf(e.prices.costs[op], 1):
		return Obstacle{Cause: Unusable}
	case e.ran[op>>6]>>(op&63)&1 != 0:
		return Obstacle{Cause: Shortfall}
	default:
		return Obstacle{Cause: Conflict, Together: e.task.conds(e.task.ops[op].pre)}
	}
}

// cycle follows missing preconditions until one repeats. Where there is no root
// cause, each of them has a maker, and each maker has another.
func (e *explainer) cycle(l literal) Obstacle {
	t := e.task
	o := Obstacle{Cause: Cycle}
	for visited := map[literal]bool{}; !visited[l]; {
		visited[l] = true
		i := t.makers[l][0]
		o.Chain = append(o.Chain, Link{t.cond(l), t.actions[i]})
		l = t.ops[i].pre[e.missing(t.ops[i].pre)]
	}
	o.Chain = append(o.Chain, Link{t.cond(l), -1})
	return o
}
