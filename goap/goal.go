package goap

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// origin is embedded under this name so that it is not exported.
type origin = run.Origin

// A Goal describes a state of the world to bring about, how much it is wanted,
// and how hard to search for it. [Domain.Goal] makes one.
type Goal[A any] struct {
	origin
	_   [0]*A // forbids a conversion to another agent's
	def model.Goal
}

// Goal returns the goal that all the conditions hold. It counts only where it
// is passed to [Planner] or [NewSolver].
func (d *Domain[A]) Goal(name string, conditions ...Condition) *Goal[A] {
	g := new(Goal[A])
	g.def = model.Goal{Name: name, Wants: appendConditions(nil, conditions), Limits: search.Limits{Budget: model.DefaultBudget, Weight: 1}, Origin: &g.origin}
	return g
}

// Priority ranks the goal among a Planner's. A higher priority beats any score;
// the default is 0.
func (g *Goal[A]) Priority(priority int) *Goal[A] {
	g.def.Priority = priority
	return g
}

// ScoreFrom makes score, which a Planner reads each frame, rank the goal among
// those of its priority. The default is 1. At zero or less the goal is not
// wanted, and NaN is an [ErrScore].
func (g *Goal[A]) ScoreFrom(score func(A) float64) *Goal[A] {
	g.def.Score = model.FromAgent(score)
	return g
}

// ScoreFromContext is ScoreFrom for a function of the Context.
func (g *Goal[A]) ScoreFromContext(score func(*brain.Context[A]) float64) *Goal[A] {
	g.def.Score = model.FromContext(score)
	return g
}

// If makes a Planner want the goal only while cond holds. All of several
// conditions must hold.
func (g *Goal[A]) If(cond brain.Condition[A]) *Goal[A] {
	g.def.Wanted = append(g.def.Wanted, erased.ConditionOf(cond))
	return g
}

// Budget is the most states that one search for the goal may expand before it
// gives up. The default is 100,000.
func (g *Goal[A]) Budget(expansions int) *Goal[A] {
	g.def.Limits.Budget = expansions
	return g
}

// Within lets a plan cost up to factor times the cheapest, which usually
// shortens the search. The default, and the least, is 1.
func (g *Goal[A]) Within(factor float64) *Goal[A] {
	g.def.Limits.Weight = factor
	return g
}

// BackOff makes a Planner pass the goal over when it has failed: for first, and then twice as
// long after each failure in a row, up to most. A goal fails when it is being pursued and has
// no plan left, or when an action fails that has a RetryAfter of zero. The count starts again
// when the goal is met, or a plan for it runs to its end. The time passes as RetryAfter's does.
func (g *Goal[A]) BackOff(first, most time.Duration) *Goal[A] {
	g.def.BackOff = model.BackOff{First: first, Most: most, Given: true}
	return g
}
