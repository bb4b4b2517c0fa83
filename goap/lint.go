package goap

import (
	"github.com/wits/wits/internal/erased"
)

func (m *model) lintAction(b *erased.Builder, i int) {
	if clash := m.contradiction(m.rules[i].Pre); clash != nil {
		b.Warnf("the action can never run, since no value meets %s; drop or loosen a precondition", join(clash, m.condText))
	}
	if len(m.rules[i].Effects) == 0 {
		b.Warnf("the action gives nothing, so no plan will use it; give it an effect")
	}
}

func (m *model) lintGoal(b *erased.Builder, g *goal) {
	if len(g.task.Actions()) == 0 {
		b.Warnf("nothing achieves the goal; add an action that gives %s", join(g.conds, m.condText))
	} else if cond, ok := g.task.Hopeless(m.initial, m.sensed); ok {
		b.Warnf("nothing achieves the goal, since [%s] can never hold; give that fact, or one that its actions need, a sensor or an action",
			m.condText(cond))
	}
}
