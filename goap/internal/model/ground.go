package model

import (
	"math"
	"slices"

	"github.com/wits/wits/goap/internal/search"
)

// maxGround is the most ops, conditions and effects, in all, that grounding may try.
const maxGround = 4_000_000

// A grounder writes a goal's rules out as the ops of a problem: one for each target, and
// for each value of a fact that changes and that the rule compares with another or copies.
type grounder struct {
	layout
	goal    *Goal
	values  []int64
	problem *search.Problem
	bound   []search.Cond // the values that are being tried
	work    int
	// verbose keeps the ops that cannot run, and the conditions that keep them from it.
	verbose bool
}

// ground reports false if the problem is too large. It keeps values and costs.
func (g *grounder) ground(m *Model, goal *Goal, values []int64, costs []float64, p *search.Problem) bool {
	g.set(m, values)
	g.goal, g.values, g.problem, g.work = goal, values, p, 0
	p.Vars, p.Ops, p.Conds, p.Effects, p.Costs = p.Vars[:0], p.Ops[:0], p.Conds[:0], p.Effects[:0], costs
	for _, x := range values {
		p.Vars = append(p.Vars, search.Var{Start: x, Max: -1})
	}
	for _, f := range m.Schema {
		if _, hi := g.bounds(f); f.Kind != IntKind {
			for i := range g.count(f.Each) {
				p.Vars[g.at[f.Index]+i].Max = hi
			}
		}
	}
	g.add(&goal.rule, search.Op{Action: search.Goal})
	at := 0
	for _, action := range goal.Actions {
		r := &m.rules[action]
		targets := g.count(r.over)
		before := len(p.Ops)
		for own, cost := range costs[at : at+targets] {
			if (g.verbose || !math.IsInf(cost, 1)) && !g.vetoes(r, values, own) {
				g.add(r, search.Op{Action: int32(action), Target: int32(own), Cost: cost, Row: int32(at + targets)})
			}
		}
		if g.verbose && len(p.Ops) == before && targets > 0 { // a filter is to blame only if it leaves nothing
			g.add(r, search.Op{Action: int32(action), Cost: costs[at], Row: int32(at + targets)})
		}
		rows, width := g.table(r)
		at += targets + rows*width
	}
	return g.work <= maxGround
}

// What try returns in place of a variable.
const (
	added = -1 - iota
	impossible
)

func (g *grounder) add(r *rule, op search.Op) {
	if g.work++; g.work > maxGround {
		return
	}
	p := g.problem
	conds, effects := len(p.Conds), len(p.Effects)
	free := g.try(r, op)
	if free == added {
		return
	}
	if p.Conds, p.Effects = p.Conds[:conds], p.Effects[:effects]; free == impossible {
		return
	}
	for x := int64(0); x <= p.Vars[free].Max && g.work <= maxGround; x++ {
		g.bound = append(g.bound, search.Cond{Var: free, Lo: x, Hi: x})
		g.add(r, op)
		g.bound = g.bound[:len(g.bound)-1]
	}
}

// known returns an operand's variable, or -1, and its value if that is the same whenever the op runs.
func (g *grounder) known(o operand, own, i int) (variable int, x int64, ok bool) {
	if o.own {
		return -1, int64(own + 1), true
	}
	if variable = g.variable(o, own, i); !g.goal.changes[o.fact.Index] {
		return variable, g.values[variable], true
	}
	for _, c := range g.bound {
		if g.work++; c.Var == variable {
			return variable, c.Lo, true
		}
	}
	return variable, 0, false
}

// try adds an op, or returns a variable that must be given a value first.
func (g *grounder) try(r *rule, op search.Op) (free int) {
	p, own := g.problem, int(op.Target)
	op.Pre.From, op.Effects.From, op.By = int32(len(p.Conds)), int32(len(p.Effects)), -1
	p.Conds = append(p.Conds, g.bound...)
	for j := range r.tests {
		for i := range g.count(r.tests[j].over) {
			if free = g.addTest(&r.tests[j], own, i); free != added {
				return free
			}
		}
	}
	for j := range r.changes {
		ch := &r.changes[j]
		for i := range g.count(ch.over()) {
			e := ch.effect
			if e.Var = g.variable(ch.operand, own, i); ch.from.given() {
				var ok bool
				if free, e.Value, ok = g.known(ch.from, own, i); !ok {
					return free
				}
			}
			p.Effects, g.work = append(p.Effects, e), g.work+1
		}
	}
	if free = g.price(r, &op); free == added {
		op.Pre.To, op.Effects.To = int32(len(p.Conds)), int32(len(p.Effects))
		p.Ops = append(p.Ops, op)
	}
	return free
}

func (g *grounder) addTest(t *test, own, i int) (free int) {
	g.work++
	cond, subject := t.cond, t.operand
	variable, x, fixed := g.known(subject, own, i)
	if cond.Var = variable; t.other.given() {
		other, y, ok := g.known(t.other, own, i)
		switch {
		case ok:
		case fixed:
			subject, cond.Var, other, y, fixed = t.other, other, variable, x, false
		case t.fact.Each == nil: // one value then serves for all
			return variable
		default:
			return other
		}
		if cond.Lo, cond.Hi = y, y; y == 0 { // none is the same as nothing else
			if cond.Not {
				return added
			}
			cond, x, fixed = search.Cond{Var: other, Not: true}, 0, true
			if subject.fact = t.fact; other != variable {
				subject = t.other
			}
		}
	}
	switch {
	case fixed && cond.Admits(x):
	case fixed && (!g.verbose || g.goal.changes[subject.fact.Index]):
		return impossible
	default:
		g.problem.Conds = append(g.problem.Conds, cond)
	}
	return added
}

func (g *grounder) price(r *rule, op *search.Op) (free int) {
	if !r.from.given() {
		return added
	}
	_, width := g.table(r)
	if r.to.given() {
		variable, to, ok := g.known(r.to, int(op.Target), 0)
		if !ok {
			return variable
		}
		op.Row += int32(int(to) * width)
	}
	row := g.problem.Costs[op.Row:][:width]
	variable, from, ok := g.known(r.from, int(op.Target), 0)
	switch {
	case ok:
		op.Cost += row[from]
	case !slices.ContainsFunc(row, func(cost float64) bool { return !math.IsInf(cost, 1) }):
		op.Cost = math.Inf(1)
	case g.verbose && slices.Contains(row[min(1, g.values[variable]):], math.Inf(1)):
		return variable
	default:
		op.By = int32(variable)
	}
	if math.IsInf(op.Cost, 1) && !g.verbose {
		return impossible
	}
	return added
}
