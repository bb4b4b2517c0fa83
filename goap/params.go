package goap

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
)

func (m *model) actionParams(i int) []brain.Param {
	a := &m.actions[i]
	return params(
		"needs", join(m.rules[i].Pre, m.condText),
		"gives", join(m.rules[i].Effects, m.effectText),
		"cost", either(a.computed.form.given, "computed", fmt.Sprint(a.cost)),
		"retry after", either(a.avoid != defaultAvoid, a.avoid.String(), ""))
}

func (m *model) goalParams(g *goal) []brain.Param {
	return params(
		"wants", join(g.conds, m.condText),
		"priority", either(g.priority != 0, strconv.Itoa(g.priority), ""),
		"score", either(g.score.form.given, "computed", ""),
		"budget", either(g.limits.Budget != defaultBudget, strconv.Itoa(g.limits.Budget), ""),
		"within", either(g.limits.Weight != 1, fmt.Sprint(g.limits.Weight), ""))
}

func (p *planner) params() []brain.Param {
	var sensed, kept []string
	for i, f := range p.schema {
		if p.sensed[i] {
			sensed = append(sensed, f.name)
		} else {
			kept = append(kept, f.name+" = "+f.format(p.initial[i]))
		}
	}
	return params(
		"senses", strings.Join(sensed, ", "),
		"keeps", strings.Join(kept, ", "),
		"slice", either(p.slice != math.MaxInt, strconv.Itoa(p.slice), ""),
		"margin", either(p.margin != 0, fmt.Sprint(p.margin), ""),
		"finishes", either(p.finishes, "true", ""))
}

// params takes names and values by turns, and leaves out the empty values.
func params(pairs ...string) (list []brain.Param) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if pairs[1] != "" {
			list = append(list, brain.Param{Name: pairs[0], Value: pairs[1]})
		}
	}
	return list
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
