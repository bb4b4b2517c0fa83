package bt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// countOrders counts, over many runs, the orders in which a tree tests its conditions.
func countOrders(s *scene, runs int) map[string]float64 {
	shares := map[string]float64{}
	for range runs {
		s.Step()
		shares[strings.ReplaceAll(strings.Join(s.log.Take(), ""), "test ", "")] += 1 / float64(runs)
	}
	return shares
}

func TestEveryOrderIsEquallyLikely(t *testing.T) {
	l := new(log)
	const sixth = 1.0 / 6
	want := map[string]float64{"abc": sixth, "acb": sixth, "bac": sixth, "bca": sixth, "cab": sixth, "cba": sixth}
	sequence := bt.RandomSequence(l.If("a", "S"), l.If("b", "S"), l.If("c", "S"))
	selector := bt.RandomSelector(l.If("a", "F"), l.If("b", "F"), l.If("c", "F"))
	assert.InDeltaMapValues(t, want, countOrders(stage(t, l, sequence), 6000), 0.02)
	assert.InDeltaMapValues(t, want, countOrders(stage(t, l, selector), 6000), 0.02)
}

func TestWeightedSelectorDrawsAmongThoseNotTried(t *testing.T) {
	l := new(log)
	root := bt.WeightedSelector(bt.Weight(1, l.If("a", "S")), bt.Weight(0, l.If("z", "S")), bt.Weight(3, l.If("b", "S")), bt.Weight(4, l.If("c", "F")))
	want := map[string]float64{"a": 0.125, "b": 0.375, "ca": 0.125, "cb": 0.375}
	assert.InDeltaMapValues(t, want, countOrders(stage(t, l, root), 6000), 0.02)
	assert.Equal(t, "F", stage(t, l, bt.WeightedSelector(bt.Weight(1, no), bt.Weight(0, yes))).Steps(1))
}

func TestARandomSequenceResumesAndGivesEachChildOneTurnThroughAReload(t *testing.T) {
	l := new(log)
	a, b, c := l.Leaf("a", "RS"), l.Leaf("b", "RS"), l.Leaf("c", "RS")
	s := stage(t, l, bt.RandomSequence(a, b))
	assert.Equal(t, "RR", s.Steps(2))
	s.reload(bt.RandomSequence(c, b, a))
	assert.Equal(t, "RS", s.Steps(2))
	var want []string
	for _, name := range []string{"a", "b", "c"} {
		want = append(want, "start "+name, "update "+name, "update "+name, "end "+name)
	}
	assert.ElementsMatch(t, want, l.Take())
}

func TestChanceDrawsOnceARun(t *testing.T) {
	assert.InDelta(t, 1000, strings.Count(stage(t, nil, bt.Chance(0.25, noop)).Steps(4000), "S"), 80)
	assert.Regexp(t, "^F*R+$", stage(t, nil, bt.Chance(0.5, busy)).Steps(100))
	assert.NotContains(t, stage(t, nil, bt.Chance(0, noop)).Steps(100), "S")
}

// Saves and replays depend on a seed giving the same draws in every release.
func TestDrawsAreFrozen(t *testing.T) {
	l := new(log)
	say := func(name string) tree { return brain.Do(name, l.Hook(name)) }
	stage(t, l, bt.Sequence(
		bt.RandomSequence(say("a"), say("b"), say("c")), bt.WeightedSelector(bt.Weight(1, say("x")), bt.Weight(2, say("y"))), bt.Chance(0.5, noop),
	)).frames("S: b, c, a, y", "S: c, b, a, x", "F: b, c, a, y")
}
