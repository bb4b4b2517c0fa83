package goap

import (
	"slices"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// refusal returns the Refuses of a planner that finishes. It would fail at once if each
// goal needs a kept fact changed, and every action that changes that fact is avoided.
// A sensed fact tells nothing: its goal may be met by now, and the run succeed.
func (p *planner) refusal() func(*erased.Context) bool {
	changedBy := make([][]int, len(p.Schema))
	for action, rule := range p.Rules {
		for _, effect := range rule.Effects {
			changedBy[effect.Var] = append(changedBy[effect.Var], action)
		}
	}
	return func(c *erased.Context) bool {
		s := run.Of(c)
		ready := func(action int) bool { return *p.actionNodes[action].avoided.In(s) <= s.Now }
		unmet := func(cond search.Cond) bool { return !p.Sensed[cond.Var] && !cond.Admits(p.Initial[cond.Var]) }
		stuck := func(cond search.Cond) bool { return unmet(cond) && !slices.ContainsFunc(changedBy[cond.Var], ready) }
		for i, id := range p.goalIDs {
			if g := &p.Goals[i]; g.BackOff.Given && p.goalNodes[i].failure.In(s).Until > s.Now && slices.ContainsFunc(g.Conds, unmet) {
				continue
			}
			if !s.Forced(int32(id)) && !slices.ContainsFunc(p.Goals[i].Conds, stuck) {
				return false
			}
		}
		return p.demand.In(s).Searches == 0 // or it may go on with one
	}
}
