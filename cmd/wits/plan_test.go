package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const planners = `wits: 1
subtrees:
  gather:
    parameters: {enough: 1}
    do:
      planner:
        facts: {wood: 0, mood: {values: [low, high], value: low}}
        actions:
          chop, stack: {gives: wood += 1, cost: 1 + effort, do: chop}
          chop: {needs: wood >= 9, gives: wood -= 9, do: chop}
        goals:
          cheer: {wants: mood == high, priority: 2, if: sad}
          stock: {wants: wood >= $enough, priority: 1}
          hoard: {wants: wood >= 5}
brain:
  - {name: spring, sequence: [gather]}
  - {name: winter, sequence: [{gather: 3}]}
`

func TestPlanGivesEachAnswerItsOwnExitCode(t *testing.T) {
	inFolder(t, files{"p.yaml": planners})
	chops := func(n int) (steps []string) {
		for range n {
			steps = append(steps, "chop, stack")
		}
		return steps
	}
	for flags, want := range map[string]struct {
		code    int
		outcome outcome
		goal    string
		steps   []string
		cost    float64
	}{
		"--planner spring":                         {0, found, "stock", chops(1), 1},
		"--planner winter --set effort=1":          {0, found, "stock", chops(3), 6},
		"--planner winter --set sad=yes -f wood=2": {0, found, "stock", chops(1), 1},
		"--subtree gather -g hoard":                {0, found, "hoard", chops(5), 5},
		"--subtree gather -f wood=9 --want wood<1": {0, found, "wood<1", []string{"chop"}, 1},
		"--subtree gather -f wood=5":               {code: 0, outcome: satisfied},
		"--subtree gather -g cheer":                {code: 3, outcome: noPlan},
		"--subtree gather -g hoard --budget 1":     {code: 4, outcome: outOfBudget},
	} {
		r := wits("plan --stub --json p.yaml " + flags)
		require.Equal(t, want.code, r.code, "%s\n%s", flags, r.err)
		var a answer
		require.NoError(t, json.Unmarshal([]byte(r.out), &a))
		assert.Equal(t, []any{want.outcome, want.goal, append([]string{}, want.steps...), want.cost}, []any{a.Outcome, a.Goal, a.Steps, a.Cost}, flags)
	}
}

func TestPlanAccountsForEveryGoal(t *testing.T) {
	inFolder(t, files{"p.yaml": planners})
	assert.Equal(t, `facts: wood = 0, mood = low
goal "cheer": it is not wanted: "sad" does not hold
goal "stock": 1 step, costing 1
  1. chop, stack
goal "hoard": "stock" has priority 1 against its 0
`, succeeds(t, "plan --stub p.yaml --planner spring"))
	assert.Contains(t, wits("plan --stub p.yaml --planner winter -g hoard --budget 1").out, "out of budget")
}

func TestPlanRefusesAnUnclearQuestion(t *testing.T) {
	inFolder(t, files{"p.yaml": planners})
	refuses(t, "plan --stub p.yaml", `give --planner one of "spring/gather", "winter/gather"`)
	refuses(t, "plan --stub p.yaml --planner summer", `"spring/gather"`)
	refuses(t, "plan --stub guard.yaml --subtree attack", "no planner")
	refuses(t, "plan --stub guard.yaml -f naer -f ammo=lots -g kil", `did you mean "near"?`, `"lots"`, `did you mean "kill"?`)
	refuses(t, "plan --stub guard.yaml --set distanse=1", `did you mean "distance"?`)
	refuses(t, "plan --stub guard.yaml --set near=true", "--fact")
	refuses(t, "plan --stub p.yaml --planner winter --set effort=-5", "cost")
}

const worker = `wits: 1
variables: [place, item]
brain:
  planner:
    facts:
      at: {holds: places, sense: place_id}
      lies: {for each: item, in: items, holds: places, sense: source(item)}
      has: {for each: item, in: items, sense: carries(item)}
    actions:
      go: {for each: place, in: places, gives: at = place, cost: "1 + distance(at, place)", do: walk}
      pick up: {for each: item, in: items, needs: at == lies(item), gives: has(item), do: take}
    goals:
      fetch: {wants: has(all)}
`

func TestPlanNamesTheTargetOfEachStep(t *testing.T) {
	inFolder(t, files{"w.yaml": worker})
	ask := func(flags ...string) (int, string) {
		var out strings.Builder
		code := run(append([]string{"plan", "--stub", "w.yaml", "--set", "places=yard;mine", "--set", "items=ore;log", "-f", "at=yard"}, flags...), &out, &out)
		return code, out.String()
	}
	code, out := ask("-f", "lies=yard", "-f", "lies(ore)=mine")
	assert.Zero(t, code)
	assert.Equal(t, `facts: places = [yard, mine], items = [ore, log], at = yard, lies = [ore: mine, log: yard], has = []
goal "fetch": 3 steps, costing 3
  1. pick up(log)
  2. go(mine)
  3. pick up(ore)
`, out)
	code, out = ask("-f", "has(ore)")
	assert.Equal(t, 3, code)
	assert.Contains(t, out, `needs [has(log)] from "pick up(log)", which needs [lies(log) != none]`)
	_, out = ask("-f", "at(ore)=mine")
	assert.Contains(t, out, "the fact is not kept for each target; leave out (ore)")
}
