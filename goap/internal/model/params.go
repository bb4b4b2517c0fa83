package model

import (
	"fmt"
	"strconv"

	"github.com/wits/wits/brain"
)

// ActionParams describes an action for the outline.
func (m *Model) ActionParams(i int) []brain.Param {
	a := &m.Actions[i]
	each, needs, gives := "", Join(m.Rules[i].Pre, m.CondText), Join(m.Rules[i].Effects, m.EffectText)
	cost := Either(a.Computed.Form.Given, "computed", fmt.Sprint(a.Cost))
	if m.Lifted(i) {
		r := &m.rules[i]
		if needs, gives = r.testsText(), r.changesText(); r.over != nil {
			each = r.key + " in " + r.over.Name
		}
		if r.from.given() {
			cost = "computed from " + r.name(r.from)
		}
		if r.to.given() {
			cost += " and " + r.name(r.to)
		}
	}
	return Params(
		"for each", each, "needs", needs, "gives", gives, "cost", cost,
		"retry after", Either(a.Avoid != DefaultAvoid && !a.BackOff.Given, a.Avoid.String(), ""),
		"back off", a.BackOff.String())
}

func (m *Model) wants(g *Goal) string {
	if g.rule.lifted {
		return g.rule.testsText()
	}
	return Join(g.Conds, m.CondText)
}

// GoalParams describes a goal for the outline.
func (m *Model) GoalParams(g *Goal) []brain.Param {
	return Params(
		"wants", m.wants(g),
		"priority", Either(g.Priority != 0, strconv.Itoa(g.Priority), ""),
		"score", Either(g.Score.Form.Given, "computed", ""),
		"budget", Either(g.Limits.Budget != DefaultBudget, strconv.Itoa(g.Limits.Budget), ""),
		"within", Either(g.Limits.Weight != 1, fmt.Sprint(g.Limits.Weight), ""),
		"back off", g.BackOff.String())
}

// Params takes names and values by turns, and leaves out the empty values.
func Params(pairs ...string) (list []brain.Param) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if pairs[1] != "" {
			list = append(list, brain.Param{Name: pairs[0], Value: pairs[1]})
		}
	}
	return list
}

// Either returns a if first holds, and otherwise b.
func Either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
