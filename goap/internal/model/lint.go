package model

import (
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

func (b BackOff) lint(to *erased.Builder) {
	if run.LacksUnit(b.First) {
		to.Warnf("its back off of %v %s", b.First, run.UnitRemedy)
	}
}

// LintAction warns of an action that no plan can use.
func (m *Model) LintAction(b *erased.Builder, i int) {
	m.Actions[i].BackOff.lint(b)
	if clash := m.contradiction(m.Rules[i].Pre); clash != nil {
		b.Warnf("the action can never run, since no value meets %s; drop or loosen a precondition", Join(clash, m.CondText))
	}
	if len(m.Rules[i].Effects) == 0 && (m.rules == nil || m.rules[i].changes == nil) {
		b.Warnf("the action gives nothing, so no plan will use it; give it an effect")
	}
}

// LintGoal warns of a goal that no plan can reach.
func (m *Model) LintGoal(b *erased.Builder, g *Goal) {
	g.BackOff.lint(b)
	if len(g.Actions) == 0 {
		b.Warnf("nothing achieves the goal; add an action that gives %s", m.wants(g))
	} else if g.Task == nil {
		m.lintLifted(b, g)
	} else if cond, ok := g.Task.Hopeless(m.Initial, m.Sensed); ok {
		b.Warnf("nothing achieves the goal, since [%s] can never hold; give that fact, or one that its actions need, a sensor or an action",
			m.CondText(cond))
	}
}

// lintLifted warns of a condition that is false at first, on a fact that nothing changes.
func (m *Model) lintLifted(b *erased.Builder, g *Goal) {
	for _, t := range g.rule.tests {
		if i := t.fact.Index; !m.Sensed[i] && !g.changes[i] && !t.cond.Admits(m.Initial[i]) && !t.other.given() {
			b.Warnf("nothing achieves the goal, since [%s] can never hold; give that fact a sensor or an action", t.text)
		}
	}
}
