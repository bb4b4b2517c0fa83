package bt_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	_ "github.com/wits/wits/internal/seeded"
)

// drawPlainly returns the order in which children are drawn by going through all of them each time.
func drawPlainly(random *brain.Rand, weights []float64) (order []int) {
	for weights = slices.Clone(weights); slices.Max(weights) > 0; weights[order[len(order)-1]] = 0 {
		total := 0.0
		for _, w := range weights {
			total += w
		}
		left, drawn := float64(random.Float64()*total), 0
		for i := 0; i < len(weights) && left >= 0; i++ {
			if weights[i] > 0 {
				left, drawn = left-weights[i], i
			}
		}
		order = append(order, drawn)
	}
	return order
}

func TestManyChildrenAreDrawnAsAFewAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		weights, dice := []float64{1}, brain.NewRand(rapid.Uint64().Draw(t, "weights"))
		for range dice.IntN(300) {
			weights = append(weights, float64(dice.IntN(5))/10)
		}
		var order []int
		var choices []bt.Weighted[agent]
		for i, w := range weights {
			child := bt.Fail(brain.Do("try", func(*ctx) { order = append(order, i) }))
			if dice.IntN(20) == 0 {
				child = bt.Delay(1, child)
			}
			choices = append(choices, bt.Weight(w, child))
		}
		def, err := brain.Compile(bt.WeightedSelector(choices...))
		require.NoError(t, err)
		mind := def.New(7)
		for status := brain.Running; status == brain.Running; {
			status, err = mind.Update(agent{}, 1)
			require.NoError(t, err)
		}
		require.Equal(t, drawPlainly(brain.NewRand(7), weights), order)
	})
}
