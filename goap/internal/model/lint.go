package model

import (
	"github.com/wits/wits/internal/erased"
)

// LintAction warns of an action that no plan can use.
func (m *Model) LintAction(b *erased.Builder, i int) {
	if clash := m.contradiction(m.Rules[i].Pre); clash != nil {
		b.Warnf("the action can never run, since no value meets %s; drop or loosen a precondition", Join(clash, m.CondText))
	}
	if len(m.Rules[i].Effects) == 0 {
		b.Warnf("the action gives nothing, so no plan will use it; give it an effect")
	}
}

// LintGoal warns of a goal that no plan can reach.
func (m *Model) LintGoal(b *erased.Builder, g *Goal) {
	if len(g.Task.Actions()) == 0 {
		b.Warnf("nothing achieves the goal; add an action that gives %s", Join(g.Conds, m.CondText))
	} else if cond, ok := g.Task.Hopeless(m.Initial, m.Sensed); ok {
		b.Warnf("nothing achieves the goal, since [%s] can never hold; give that fact, or one that its actions need, a sensor or an action",
			m.CondText(cond))
	}
}
