package search

import (
	"math"
	"slices"
)

// maxPasses bounds the work of pruning. Past it, every op is kept.
const maxPasses = 64

// A Problem is a task whose actions are known only when its search begins. Unlike a
// [Task] it is made in buffers that the next reuses, and its costs may depend on the state.
type Problem struct {
	Vars    []Var
	Ops     []Op
	Conds   []Cond
	Effects []Effect
	// Costs has the rows of the ops that have one. None is negative or NaN.
	Costs []float64
}

// A Var is a variable that takes the values from 0 to Max, or is a counter if Max is negative.
type Var struct{ Start, Max int64 }

// A Span is a range of a problem's conditions or effects.
type Span struct{ From, To int32 }

// Goal is the Action of an op that stands for the goal, which is met when the
// preconditions of any such op hold. Those come before the other ops.
const Goal = -1

// An Op is an action with its target chosen.
type Op struct {
	Action, Target int32
	Pre, Effects   Span
	// It costs Cost and, unless By is negative, Costs[Row+x] more while that variable is x.
	Cost    float64
	By, Row int32
}

// Pre returns an op's preconditions.
func (p *Problem) Pre(o *Op) []Cond { return p.Conds[o.Pre.From:o.Pre.To] }

// EffectsOf returns an op's effects.
func (p *Problem) EffectsOf(o *Op) []Effect { return p.Effects[o.Effects.From:o.Effects.To] }

// Row returns what an op costs extra for each value of its variable.
func (p *Problem) Row(o *Op) []float64 { return p.Costs[o.Row:][:p.Vars[o.By].Max+1] }

func (p *Problem) cost(o *Op, values []int64) float64 {
	if o.By < 0 {
		return o.Cost
	}
	return o.Cost + p.Costs[int64(o.Row)+values[o.By]]
}

func (p *Problem) leastCost(o *Op) float64 {
	if o.By < 0 {
		return o.Cost
	}
	return o.Cost + slices.Min(p.Row(o))
}

// A usage is what the ops do with a variable, and where a state keeps it.
type usage struct {
	// Under the relaxation, a counter may lie in [least, most]. For any other variable,
	// first is where the marks of its values begin.
	least, most int64
	first       int
	// A greater value may help, or a lesser one.
	wantsMore, wantsLess bool
	set, rises, falls    bool
	// A counter is kept within [floor, ceiling], as in a Task.
	floor, ceiling int64
	word, shift    int32
	mask           uint64 // zero if it is not part of the state
}

func (u *usage) changes() bool { return u.set || u.rises || u.falls }

// A pruner drops the ops that no cheapest plan uses.
type pruner struct {
	*Problem
	uses    []usage
	reached []bool // the values that variables may take
	kept    []bool // by op
}

// prune reports false if the goal is certainly out of reach.
func (p *pruner) prune() bool {
	p.uses = zeroed(p.uses, len(p.Vars))
	marks := 0
	for i, v := range p.Vars {
		p.uses[i] = usage{least: v.Start, most: v.Start, first: marks}
		marks += int(max(0, v.Max+1))
	}
	p.reached = zeroed(p.reached, marks)
	for i, v := range p.Vars {
		p.take(Effect{Var: i, Value: v.Start})
	}
	if p.keep(p.reach); len(p.Ops) == 0 || p.Ops[0].Action != Goal {
		return false
	}
	p.keep(p.matters)
	return true
}

// keep leaves the ops that a test comes to accept. Accepting one may make it accept others.
func (p *pruner) keep(accept func(o *Op, anyway bool) bool) {
	p.kept = zeroed(p.kept, len(p.Ops))
	for pass, more := 0, true; more; pass++ {
		more = false
		for i := range p.Ops {
			if !p.kept[i] && accept(&p.Ops[i], pass == maxPasses) {
				p.kept[i], more = true, true
			}
		}
	}
	n := 0
	for i := range p.Ops {
		if p.kept[i] {
			p.Ops[n] = p.Ops[i]
			n++
		}
	}
	p.Ops = p.Ops[:n]
}

// reach accepts an op that could run if none undid anything.
func (p *pruner) reach(o *Op, anyway bool) bool {
	if !anyway && slices.ContainsFunc(p.Pre(o), p.neverHolds) {
		return false
	}
	for _, e := range p.EffectsOf(o) {
		p.take(e)
	}
	return true
}

func (p *pruner) take(e Effect) {
	switch u := &p.uses[e.Var]; {
	case p.Vars[e.Var].Max >= 0:
		p.reached[u.first+int(e.Value)] = true
	case !e.Add:
		u.least, u.most = min(u.least, e.Value), max(u.most, e.Value)
	case e.Value > 0:
		u.most = math.MaxInt64
	case e.Value < 0:
		u.least = math.MinInt64
	}
}

func (p *pruner) neverHolds(c Cond) bool {
	u, most := &p.uses[c.Var], p.Vars[c.Var].Max
	switch {
	case most < 0 && c.Not:
		return c.Lo <= u.least && u.most <= c.Hi
	case most < 0:
		return c.Hi < u.least || u.most < c.Lo
	}
	reached := p.reached[u.first:][:most+1]
	if c.Not {
		return !slices.Contains(reached[:c.Lo], true) && !slices.Contains(reached[c.Hi+1:], true)
	}
	return !slices.Contains(reached[c.Lo:c.Hi+1], true)
}

// matters accepts an op that moves a variable in a direction that may help.
func (p *pruner) matters(o *Op, anyway bool) bool {
	if !anyway && o.Action != Goal && !slices.ContainsFunc(p.EffectsOf(o), p.helps) {
		return false
	}
	for _, c := range p.Pre(o) {
		u, least, most := &p.uses[c.Var], int64(0), p.Vars[c.Var].Max
		if most < 0 {
			least, most = math.MinInt64, math.MaxInt64
		}
		more, less := c.Lo > least, c.Hi < most
		if c.Not {
			more, less = less, more
		}
		u.wantsMore, u.wantsLess = u.wantsMore || more, u.wantsLess || less
	}
	if o.By >= 0 {
		p.uses[o.By].wantsMore, p.uses[o.By].wantsLess = true, true
	}
	return true
}

func (p *pruner) helps(e Effect) bool {
	u, most := &p.uses[e.Var], p.Vars[e.Var].Max
	switch {
	case e.Add:
		return u.wantsMore && e.Value > 0 || u.wantsLess && e.Value < 0
	case most < 0:
		return u.wantsMore || u.wantsLess
	}
	return u.wantsMore && e.Value > 0 || u.wantsLess && e.Value < most
}
