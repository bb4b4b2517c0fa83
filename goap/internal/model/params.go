package model

import (
	"fmt"
	"strconv"

	"github.com/wits/wits/brain"
)

// ActionParams describes an action for the outline.
func (m *Model) ActionParams(i int) []brain.Param {
	a := &m.Actions[i]
	return Params(
		"needs", Join(m.Rules[i].Pre, m.CondText),
		"gives", Join(m.Rules[i].Effects, m.EffectText),
		"cost", Either(a.Computed.Form.Given, "computed", fmt.Sprint(a.Cost)),
		"retry after", Either(a.Avoid != DefaultAvoid, a.Avoid.String(), ""))
}

// GoalParams describes a goal for the outline.
func (m *Model) GoalParams(g *Goal) []brain.Param {
	return Params(
		"wants", Join(g.Conds, m.CondText),
		"priority", Either(g.Priority != 0, strconv.Itoa(g.Priority), ""),
		"score", Either(g.Score.Form.Given, "computed", ""),
		"budget", Either(g.Limits.Budget != DefaultBudget, strconv.Itoa(g.Limits.Budget), ""),
		"within", Either(g.Limits.Weight != 1, fmt.Sprint(g.Limits.Weight), ""))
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
