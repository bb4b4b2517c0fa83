package conformance_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
)

// planningBudget is well above the expansions that a blind search needs in any case.
const planningBudget = 5_000_000

type planningCase struct {
	Facts    []string
	Counters []struct {
		Name string
		Init int
	}
	Init        []int
	Goal        []int
	GoalNot     []int       `json:"goal_not"`
	GoalNeeds   []counterOp `json:"goal_needs"`
	Actions     []planningAction
	OptimalCost *float64 `json:"optimal_cost"`
}

type planningAction struct {
	Name           string
	Pre, Add, Del  []int
	PreNot         []int `json:"pre_not"`
	Needs, Changes []counterOp
	Cost           float64
}

type counterOp struct {
	Counter, Value int
	Op             string
}

func TestPlanning(t *testing.T) {
	cases(t, "planning", func(t *testing.T, data []byte) {
		var c planningCase
		require.NoError(t, json.Unmarshal(data, &c))
		domain, goal := c.describe(t)
		solver, err := goap.NewSolver(domain, goal)
		if c.OptimalCost == nil && err != nil {
			require.ErrorIs(t, err, goap.ErrContradiction)
			return
		}
		require.NoError(t, err)
		result, err := solver.Plan(struct{}{}, goal)
		require.NoError(t, err)
		if c.OptimalCost == nil {
			require.Equal(t, goap.NoPlan, result.Outcome)
			why, _ := solver.Explain()
			require.NotZero(t, why.Cause)
			return
		}
		require.Contains(t, []goap.Outcome{goap.Found, goap.Satisfied}, result.Outcome)
		require.Equal(t, *c.OptimalCost, result.Cost)
		require.Equal(t, *c.OptimalCost, c.replay(t, result.Steps))
	})
}

// describe names each action by its number, since a case's names need not differ.
func (c *planningCase) describe(t *testing.T) (*goap.Domain[struct{}], *goap.Goal[struct{}]) {
	d := goap.NewDomain[struct{}]()
	var facts []*goap.Bool[struct{}]
	for i, name := range c.Facts {
		facts = append(facts, d.Bool(fmt.Sprint(i, " ", name)))
	}
	for _, f := range c.Init {
		d.Assume(facts[f].Set())
	}
	var counters []*goap.Int[struct{}]
	for _, n := range c.Counters {
		counter := d.Int(n.Name)
		d.Assume(counter.Set(n.Init))
		counters = append(counters, counter)
	}
	conditions := func(yes, no []int, needs []counterOp) (list []goap.Condition) {
		for _, f := range yes {
			list = append(list, facts[f].True())
		}
		for _, f := range no {
			list = append(list, facts[f].False())
		}
		for _, need := range needs {
			n := counters[need.Counter]
			test := map[string]func(int) goap.Condition{
				"=": n.Is, "==": n.Is, "!=": n.IsNot, "<": n.Below, "<=": n.AtMost, ">": n.Above, ">=": n.AtLeast,
			}[need.Op]
			require.NotNil(t, test, "comparison %q", need.Op)
			list = append(list, test(need.Value))
		}
		return list
	}
	for i, a := range c.Actions {
		action := d.Action(strconv.Itoa(i)).Cost(a.Cost).Needs(conditions(a.Pre, a.PreNot, a.Needs)...)
		for f, fact := range facts {
			if slices.Contains(a.Add, f) {
				action.Gives(fact.Set())
			} else if slices.Contains(a.Del, f) {
				action.Gives(fact.Clear())
			}
		}
		for _, change := range a.Changes {
			n := counters[change.Counter]
			effect := map[string]func(int) goap.Effect{"=": n.Set, "+=": n.Add}[change.Op]
			require.NotNil(t, effect, "change %q", change.Op)
			action.Gives(effect(change.Value))
		}
	}
	return d, d.Goal("goal", conditions(c.Goal, c.GoalNot, c.GoalNeeds)...).Budget(planningBudget)
}

// replay carries a plan out without the planner's help, and returns its cost.
func (c *planningCase) replay(t *testing.T, steps []string) (cost float64) {
	facts := make([]bool, len(c.Facts))
	for _, f := range c.Init {
		facts[f] = true
	}
	var counters []int
	for _, n := range c.Counters {
		counters = append(counters, n.Init)
	}
	check := func(where string, yes, no []int, needs []counterOp) {
		for _, f := range yes {
			require.True(t, facts[f], "%s needs %s", where, c.Facts[f])
		}
		for _, f := range no {
			require.False(t, facts[f], "%s needs not %s", where, c.Facts[f])
		}
		for _, need := range needs {
			x, y := counters[need.Counter], need.Value
			holds := map[string]bool{"=": x == y, "==": x == y, "!=": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}
			require.True(t, holds[need.Op], "%s needs %d %s %d", where, x, need.Op, y)
		}
	}
	for _, step := range steps {
		i, err := strconv.Atoi(step)
		require.NoError(t, err)
		a := c.Actions[i]
		check(a.Name, a.Pre, a.PreNot, a.Needs)
		for _, f := range a.Del {
			facts[f] = false
		}
		for _, f := range a.Add {
			facts[f] = true
		}
		for _, change := range a.Changes {
			if change.Op == "=" {
				counters[change.Counter] = 0
			}
			counters[change.Counter] += change.Value
		}
		cost += a.Cost
	}
	check("the goal", c.Goal, c.GoalNot, c.GoalNeeds)
	return cost
}
