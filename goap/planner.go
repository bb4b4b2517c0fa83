package goap

import (
	"math"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// PlannerBehaviour is what [Planner] returns: a behaviour with settings to
// change. Its methods change it and return it.
type PlannerBehaviour[A any] struct {
	domain *Domain[A]
	goals  []*Goal[A]
	def    planning
}

// A planning is the part of a PlannerBehaviour that does not depend on the agent's type.
type planning struct {
	settings    settings
	fallback    erased.Behaviour
	hasFallback bool
}

type settings struct {
	slice    int
	margin   float64
	finishes bool
}

// Planner pursues the best of the goals that it has a plan for, and runs until
// it is aborted. Each frame it
//
//  1. reads the sensors, and ranks the goals that are wanted and not yet met, by
//     priority, then by score, then as they are given here;
//  2. gives up its plan if the goal is met or no longer wanted, or if the steps
//     that are left would not reach it;
//  3. searches for the goals in turn, down to the one that it has a plan for, and
//     changes to the first plan that it finds;
//  4. updates the behaviour of one action.
//
// So the frame after an action ends starts the next, or plans again without the
// action if it failed. A step that has become needless is skipped. A goal with
// no plan is not searched for again, even in a later run, until a fact that
// matters to it changes or an action becomes usable or unusable.
//
// A running action is aborted before another starts, once it has no open
// [brain.Commit] window. While it runs, it is not held to its preconditions on
// the facts that it changes itself: a shot may spend the last bullet.
//
// The actions and the goals are the node's children, under their own names. A
// goal runs while it is pursued.
func Planner[A any](d *Domain[A], goals ...*Goal[A]) *PlannerBehaviour[A] {
	return &PlannerBehaviour[A]{domain: d, goals: slices.Clone(goals), def: planning{settings: settings{slice: math.MaxInt}}}
}

// Finishes makes the planner end its run. It succeeds when it finds that the goal
// it was pursuing is met, or that every wanted goal is. It fails when no goal is
// wanted, or none that is wanted and unmet has a plan. Under Slice, "no plan"
// is of the facts as they were when the search began.
func (p *PlannerBehaviour[A]) Finishes() *PlannerBehaviour[A] {
	p.def.settings.finishes = true
	return p
}

// Slice spreads searches over frames: together they expand at most that many
// states in one. Meanwhile a plan that is still good carries on. A search works
// from the facts and costs of its first frame, so its plan is checked against
// the world before it runs, and searched for again if it is out of date.
//
// A better goal takes the place of a search. If that keeps happening, or the goal
// keeps coming and going, or the planner keeps being aborted, the search is set
// aside and not begun again each time.
func (p *PlannerBehaviour[A]) Slice(expansions int) *PlannerBehaviour[A] {
	p.def.settings.slice = expansions
	return p
}

// Margin is added to the score of the goal being pursued, so that goals of like
// score do not take turns. The default is 0.
func (p *PlannerBehaviour[A]) Margin(margin float64) *PlannerBehaviour[A] {
	p.def.settings.margin = margin
	return p
}

// Fallback gives a behaviour to run while there is no plan to follow. It starts
// again on the frame after it finishes, and is aborted when a plan is found.
func (p *PlannerBehaviour[A]) Fallback(behaviour brain.Behaviour[A]) *PlannerBehaviour[A] {
	p.def.fallback, p.def.hasFallback = erased.BehaviourOf(behaviour), true
	return p
}
