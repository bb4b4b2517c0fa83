package goap_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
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
		workload.Task
		cause, want string
	}{
		{workload.Task{Goal: "dead", Rules: []workload.Rule{rule("shoot", "loaded", "dead", 1), rule("load", "ammo", "loaded", 1)}}, "no action",
			`needs [dead] from "shoot", which needs [loaded] from "load", which needs [ammo], which no action brings about`},
		{workload.Task{Goal: "q", Rules: []workload.Rule{rule("A", "p", "q", 1), rule("B", "q", "p", 1)}}, "cycle",
			`needs [q] from "A", which needs [p] from "B", which needs [q], and so goes in a circle`},
		{workload.Task{Start: "cake", Goal: "cake fed", Rules: []workload.Rule{rule("eat", "cake", "fed !cake", 1)}}, "conflict",
			`needs [cake, fed], which no sequence of actions makes true at once`},
		{workload.Task{Goal: "won", Rules: []workload.Rule{rule("up", "", "a b", 1), rule("down", "", "!a !b", 1), rule("win", "a !b", "won", 1)}}, "conflict",
			`needs [won] from "win", which needs [a, not b], which no sequence of actions makes true at once`},
	} {
		c.Name = "g"
		d, goal := workload.Describe[agent](c.Task)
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
