package utility_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/utility"
)

func TestOptionsThatShareInputsChooseAsFullScoringDoes(t *testing.T) {
	weights := rapid.OneOf(rapid.Just(1.0), unit, rapid.SampledFrom([]float64{0, 5e-324, 1e-305, 1e300}))
	rapid.Check(t, func(t *rapid.T) {
		var options []*option
		for i := range rapid.IntRange(2, 40).Draw(t, "options") {
			var considerations []utility.Consideration[agent]
			for _, k := range rapid.SliceOfN(rapid.SampledFrom(inputs), 0, 5).Draw(t, "inputs") {
				considerations = append(considerations, k.Curve(drawCurve(t)))
			}
			o := utility.NewOption(fmt.Sprint(i), nil, considerations...).Weight(weights.Draw(t, "weight"))
			if sometimes(t, "ranked") {
				o.Rank(1)
			}
			options = append(options, o)
		}
		ch, err := utility.NewChooser(utility.Reasoner(options...), 1)
		require.NoError(t, err)
		running := standing{index: -1}
		for range 10 {
			f := drawFacts(t)
			if sometimes(t, "broken") {
				f["c"] = math.NaN()
			}
			// An input that is NaN is an error only if it is read.
			all, _ := ch.Scores(f.agent())
			choice, _ := ch.Update(f.agent(), tick)
			best := standing{index: -1}
			for _, s := range standings(all, running, 0, 0) {
				if s.score > best.score {
					best = s
				}
			}
			require.Equal(t, best.index, choice.Index)
			running = best
		}
	})
}

func TestASharedInputIsReadOnceAndOnlyIfItCanMatter(t *testing.T) {
	var reads []string
	logged := func(name string) utility.Consideration[agent] {
		return utility.Consider(name, func(g agent) float64 { reads = append(reads, name); return g.facts[name] })
	}
	a, b, c := logged("a"), logged("b"), logged("c")
	ch, err := utility.NewChooser(utility.Reasoner(
		utility.NewOption("first", nil, b, a, b),
		utility.NewOption("second", nil, a, c).Weight(0.5),
		utility.NewOption("third", nil, c).Weight(0.4),
	), 1)
	require.NoError(t, err)
	for _, tc := range []struct {
		b     float64
		reads []string
		index int
	}{{1, []string{"b", "a"}, 0}, {0.1, []string{"b", "a", "c"}, 1}} {
		reads = nil
		choice, err := ch.Choose(facts{"a": 1, "b": tc.b, "c": 1}.agent())
		require.NoError(t, err)
		assert.Equal(t, tc.index, choice.Index)
		assert.Equal(t, tc.reads, reads)
	}
}
