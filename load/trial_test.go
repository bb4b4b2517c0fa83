package load_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

const onTrial = `wits: 1
subtrees:
  hunt:
    parameters: {blows: 1}
    variables: {toll: 3}
    do:
      planner:
        slice: 1
        facts: {near: distance < 5, hits: 0, stance: {values: [low, high], value: low}}
        actions:
          walk: {gives: near, cost: toll, do: walk}
          rise: {gives: stance = high, do: rise}
          hit: {needs: [near, stance == high], gives: hits += 1, do: hit}
        goals:
          kill: {wants: hits >= $blows, budget: 50}
          stand: {wants: stance == high, score: 0}
brain: [{wait: 1s}, hunt, {hunt: {blows: 2}}]
`

// verdicts are what a planner says of its goals.
type verdicts []string

func (v *verdicts) Observe(r brain.Record) {
	if (r.Kind == brain.Chosen || r.Label == "no plan") && r.Outline.Nodes[r.Node].Kind == "goal" {
		*v = append(*v, r.Text)
	}
}

func TestAPlannerIsTriedAlone(t *testing.T) {
	doc, err := load.Reader{FS: fstest.MapFS{"f": {Data: []byte(onTrial)}}}.Read("f")
	require.NoError(t, err)
	type facts = map[string]string
	for want, trial := range map[string]load.Trial{
		"plan: rise, hit, costing 2":           {},
		"plan: rise, hit, hit, costing 3":      {Planner: 1},
		"plan: walk, hit, costing 4":           {Planner: 1, Facts: facts{"near": "no", "hits": "1", "stance": "high"}},
		"plan: rise, costing 1":                {Subtree: "hunt", Goal: "stand", Facts: facts{"near": "yes"}},
		"plan: walk, costing 3":                {Goal: "close", Wants: []string{"near"}, Facts: facts{"near": "false"}},
		"within the budget of 1 state":         {Planner: 1, Budget: 1},
		`no fact "naer"; did you mean "near"?`: {Facts: facts{"naer": "true"}},
		`no goal "kil"; did you mean "kill"?`:  {Goal: "kil"},
		`hits: "many" is not a whole number`:   {Facts: facts{"hits": "many"}},
		`the fact has no value "up"`:           {Facts: facts{"stance": "up"}},
		"no planner is number 2":               {Planner: 2},
		`no subtree "hint"`:                    {Subtree: "hint"},
	} {
		def, err := load.NewRegistry[struct{}]().Stub().Try(doc, trial)
		if err != nil {
			assert.ErrorContains(t, err, want)
			continue
		}
		var said verdicts
		mind := def.New(1)
		mind.Observe(&said)
		_, err = mind.Update(struct{}{}, 0)
		require.NoError(t, err)
		require.Len(t, said, 1, want)
		assert.Contains(t, said[0], want)
	}
}
