package goap_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
)

func explain(t *testing.T, d *goap.Domain[agent], goal *goap.Goal[agent]) goap.Explanation {
	s := solver(t, d, goal)
	_, ok := s.Explain()
	require.False(t, ok, "nothing has been searched for")
	_, err := s.Plan(nil, goal)
	require.NoError(t, err)
	why, ok := s.Explain()
	require.True(t, ok)
	return why
}

func TestNoPlanSaysWhy(t *testing.T) {
	for _, c := range []struct {
		workload
		cause, want string
	}{
		{workload{goal: "dead", rules: []rule{{"shoot", "loaded", "dead", 1}, {"load", "ammo", "loaded", 1}}}, "no action",
			`needs [dead] from "shoot", which needs [loaded] from "load", which needs [ammo], which no action brings about`},
		{workload{goal: "q", rules: []rule{{"A", "p", "q", 1}, {"B", "q", "p", 1}}}, "cycle",
			`needs [q] from "A", which needs [p] from "B", which needs [q], and so goes in a circle`},
		{workload{start: "cake", goal: "cake fed", rules: []rule{{"eat", "cake", "fed !cake", 1}}}, "conflict",
			`needs [cake, fed], which no sequence of actions makes true at once`},
		{workload{goal: "won", rules: []rule{{"up", "", "a b", 1}, {"down", "", "!a !b", 1}, {"win", "a !b", "won", 1}}}, "conflict",
			`needs [won] from "win", which needs [a, not b], which no sequence of actions makes true at once`},
	} {
		c.name = "g"
		d, goal := c.describe()
		why := explain(t, d, goal)
		assert.Equal(t, c.cause, why.Cause.String())
		assert.Equal(t, `no plan: "g" `+c.want, why.String())
	}
	assert.Equal(t, "invalid", goap.Cause(0).String())
}

func TestNoPlanBlamesCountersAndCosts(t *testing.T) {
	d := goap.NewDomain[agent]()
	wood, at := d.Int("wood"), d.Enum("at", "bank", "island")
	d.Action("chop").Needs(wood.Below(4)).Gives(wood.Add(2))
	d.Action("row").CostFrom(func(agent) float64 { return math.Inf(1) }).Gives(at.Set("island"))
	assert.Equal(t, `no plan: "stock" needs [wood > 9] from "chop", which never takes it there`,
		explain(t, d, d.Goal("stock", wood.Above(9))).String())
	assert.Equal(t, `no plan: "cross" needs [at != bank] from "row", which is unusable for now`,
		explain(t, d, d.Goal("cross", at.IsNot("bank"))).String())
}
