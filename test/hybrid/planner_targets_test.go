package hybrid

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/inspect"
)

// A postman calls at every house of a street.
type postman struct {
	street *[]int
	calls  []int
}

func postmanBrain(t *testing.T) *brain.Definition[*postman] {
	d, key := goap.NewDomain[*postman](), brain.NewKey[int]("house")
	house := goap.NewTargets(d, "houses", key, func(p *postman) []int { return *p.street })
	at, served := house.Holder("at"), house.Bool("served")
	house.Action("call").Gives(at.Set(house), served.Set()).
		CostBy(goap.CostBetween(at, house, func(_ *postman, from, to int) float64 { return float64(max(from-to, to-from)) })).
		Runs(brain.Do("knock", func(c *brain.Context[*postman]) { c.Agent.calls = append(c.Agent.calls, key.Get(c)) }))
	def, err := brain.Compile(goap.Planner(d, d.Goal("deliver", served.True().ForAll())))
	require.NoError(t, err)
	return def
}

func TestPlansOverTargetsAreTheSameOnAnyNumberOfWorkers(t *testing.T) {
	var sums []uint64
	for _, workers := range []int{1, 4} {
		street, all := []int{9, 2, 7, 4}, map[crowd.Handle]*postman{}
		c, err := crowd.New(postmanBrain(t), func(h crowd.Handle) *postman { return all[h] }, crowd.Options[*postman]{Workers: workers, Expansions: 100})
		require.NoError(t, err)
		for seed := range uint64(300) {
			h, err := c.Spawn(seed)
			require.NoError(t, err)
			all[h] = &postman{street: &street}
		}
		for frame := range 60 {
			if frame == 2 { // while most are still searching
				street = []int{4, 9, 11, 2}
			}
			require.NoError(t, c.Update(time.Second))
		}
		for _, p := range all {
			require.Equal(t, []int{2, 4, 9, 11}, p.calls)
		}
		sum, err := c.Checksum()
		require.NoError(t, err)
		sums = append(sums, sum)
	}
	assert.Equal(t, sums[0], sums[1])
}

func TestWhyNamesTheTargetOfAStep(t *testing.T) {
	mind, recorder := postmanBrain(t).New(1), inspect.NewRecorder(10)
	mind.Observe(recorder)
	_, err := mind.Update(&postman{street: &[]int{9, 2}}, time.Second)
	require.NoError(t, err)
	moment, err := recorder.Recording().At(1)
	require.NoError(t, err)
	for name, want := range map[string]string{"call": `step 1 of 2 towards "deliver": call(2)`, "deliver": "call(2), call(9), costing 9"} {
		node, err := inspect.Find(moment.Outline, name)
		require.NoError(t, err)
		assert.Contains(t, fmt.Sprint(moment.Why(node)), want)
	}
}
