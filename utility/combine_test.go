package utility_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/utility"
)

func TestCombiners(t *testing.T) {
	for how, want := range map[utility.Combiner][2]float64{
		// With a at 0.5 and at 0. Compensation makes 0.625 of 0.5, and 0.88 of 0.8.
		utility.Product: {0.5 * 2 * 0.625 * 0.88, 0},
		utility.Sum:     {0.5 * (1 + 0.8), 0.4},
		utility.Minimum: {0.5 * 0.8, 0},
		utility.Maximum: {0.5 * 1, 0.4},
	} {
		r := utility.Reasoner(bare("x", input("a").Weight(2), input("b").Range(10, 0)).Combine(how).Weight(0.5), bare("y").Combine(how).Weight(0.1))
		for i, a := range []float64{0.5, 0} {
			got := scores(t, r, facts{"a": a, "b": 2})
			assert.InDelta(t, want[i], got[0].Value, 1e-12, how)
			assert.Equal(t, 0.1, got[1].Value, how)
		}
	}
}

func TestTheEndsOfARangeAreExact(t *testing.T) {
	for span := 1.0; span < 200; span++ {
		falling := input("a").Range(0, span).Curve(utility.Linear(-1, 1))
		require.Zero(t, scores(t, utility.Reasoner(bare("x", falling)), facts{"a": span})[0].Value, span)
	}
}

func TestEachWayToScoreZeroIsExplained(t *testing.T) {
	var whys []string
	for _, s := range scores(t, utility.Reasoner(
		bare("a").WeightFrom(read("zero")),
		bare("b", input("one").WeightFrom(read("zero"))),
		bare("c", input("zero")).Combine(utility.Sum),
		bare("d", input("one"), input("one").Range(1, 0)),
	), facts{"one": 1}) {
		whys = append(whys, s.Why)
	}
	assert.Equal(t, []string{"its weight is 0", `vetoed by "one", whose weight is 0`, "scores 0", `vetoed by "one[2]", whose input is 1`}, whys)
}

func TestOneDefinitionServesManyPersonalities(t *testing.T) {
	fear := func(c *context) float64 { return c.Agent.facts["fear"] }
	ch := chooser(t, utility.Reasoner(
		bare("fight", input("health")).Weight(0.5).WeightFrom(read("courage")),
		bare("flee", input("health").Range(1, 0).WeightFromContext(fear)),
	))
	for want, f := range map[string]facts{
		"fight": {"health": 0.4, "courage": 4, "fear": 1},
		"flee":  {"health": 0.4, "courage": 4, "fear": 2},
	} {
		choice, err := ch.Choose(f.agent())
		require.NoError(t, err)
		assert.Equal(t, want, choice.Name)
	}
}

func TestABadWeightIsAFault(t *testing.T) {
	ch := chooser(t, utility.Reasoner(bare("x", input("a").WeightFrom(read("inner"))).WeightFrom(read("outer")), bare("y").Weight(0.1)))
	for want, f := range map[string]facts{
		"x: bad score: the option's weight is -1":  {"outer": -1},
		"x: bad score: the option's weight is NaN": {"outer": math.NaN()},
		`x: bad score: for "a", the weight is +In`: {"inner": math.Inf(1)},
		"x: bad score: the weights overflow":       {"outer": 1e300, "inner": 1e300},
	} {
		choice, err := ch.Choose(f.agent())
		assert.ErrorContains(t, err, want)
		assert.Equal(t, "y", choice.Name)
		_, err = ch.Scores(f.agent())
		assert.ErrorContains(t, err, want)
	}
}

// The classic summed form: attack when near and well, flee when near and hurt,
// reload when empty and far, and otherwise idle at 0.1.
func TestAttackFleeReloadIdle(t *testing.T) {
	near := input("distance").Range(500, 0).Curve(utility.Logistic(8, 0.5))
	for distance := -50.0; distance < 600; distance += 50 {
		c := 1 - min(1, max(0, distance/500))
		assert.InDelta(t, 1/(1+math.Exp(-8*(c-0.5))), scores(t, utility.Reasoner(bare("x", near)), facts{"distance": distance})[0].Value, 1e-14)
	}
	ch := chooser(t, utility.Reasoner(
		bare("attack", near, input("hp").Range(0, 100).Weight(0.08)).Combine(utility.Sum),
		bare("flee", input("hp").Range(30, 0), input("distance").Range(200, 0).Weight(0.5)).Combine(utility.Sum),
		bare("reload", input("ammo").Range(5, 0), input("distance").Range(200, 500).Weight(0.05)).Combine(utility.Sum),
		bare("idle").Weight(0.1),
	))
	for want, f := range map[string]facts{
		"attack": {"distance": 50, "hp": 90, "ammo": 6},
		"flee":   {"distance": 50, "hp": 5, "ammo": 6},
		"reload": {"distance": 400, "hp": 90, "ammo": 0},
		"idle":   {"distance": 500, "hp": 90, "ammo": 6},
	} {
		choice, err := ch.Choose(f.agent())
		require.NoError(t, err)
		assert.Equal(t, want, choice.Name)
	}
}
