// Package search finds cheapest plans. It knows variables and actions by
// number, and nothing of names, agents or brains.
//
//	task := search.Compile(actions, goal) // once per goal; shared
//	var s search.Search                   // buffers; one goroutine at a time
//	s.Begin(task, values, nil, search.Limits{Budget: 1000, Weight: 1})
//	if s.Run(1000) == search.Found {
//		use(s.Plan())
//	}
//
// Compile drops the actions that cannot matter to the goal, and turns each
// distinct test of a variable into one bit of a packed state. The search is A*
// over those states, guided by landmarks that are found when compiling.
package search

import "math"

// A Cond holds when a variable lies in [Lo, Hi] or, with Not, outside it.
type Cond struct {
	Var    int
	Lo, Hi int64
	Not    bool
}

// Admits reports whether the condition holds when its variable is x.
func (c Cond) Admits(x int64) bool { return (c.Lo <= x && x <= c.Hi) != c.Not }

// An Effect sets a variable to Value or, with Add, adds Value to it.
type Effect struct {
	Var   int
	Value int64
	Add   bool
}

// mayMeet reports whether the effect can turn c, a condition on the same
// variable, from false to true.
func (e Effect) mayMeet(c Cond) bool {
	switch {
	case !e.Add:
		return c.Admits(e.Value)
	case e.Value == 0:
		return false
	case (e.Value > 0) != c.Not:
		return c.Lo > math.MinInt64
	default:
		return c.Hi < math.MaxInt64
	}
}

// An Action has at most one effect on each variable. Its Cost is finite and
// not negative; where a search is given other costs, Cost only tunes the
// heuristic.
type Action struct {
	Pre     []Cond
	Effects []Effect
	Cost    float64
}

// Apply changes values by the action's effects and returns -1. If a sum would
// overflow, it changes nothing and returns that variable.
func (a *Action) Apply(values []int64) (overflow int) {
	for _, e := range a.Effects {
		if _, ok := Sum(values[e.Var], e.Value); e.Add && !ok {
			return e.Var
		}
	}
	for _, e := range a.Effects {
		if e.Add {
			values[e.Var] += e.Value
		} else {
			values[e.Var] = e.Value
		}
	}
	return -1
}

// Sum returns x+d, or the nearest int64 and false if that overflows.
func Sum(x, d int64) (int64, bool) {
	switch y := x + d; {
	case d > 0 && y < x:
		return math.MaxInt64, false
	case d < 0 && y > x:
		return math.MinInt64, false
	default:
		return y, true
	}
}

// Unmet returns the index of the first condition that does not hold, or -1.
func Unmet(conds []Cond, values []int64) int {
	for i, c := range conds {
		if !c.Admits(values[c.Var]) {
			return i
		}
	}
	return -1
}

// Satisfiable reports whether some value in [lo, hi] meets all of conds, which
// are on one variable.
func Satisfiable(conds []Cond, lo, hi int64) bool {
	for x, moved := lo, true; moved; {
		moved = false
		for _, c := range conds {
			switch {
			case c.Admits(x):
				continue
			case c.Not && c.Hi < hi:
				x = c.Hi + 1
			case !c.Not && x < c.Lo && c.Lo <= hi:
				x = c.Lo
			default:
				return false
			}
			moved = true
		}
	}
	return true
}
