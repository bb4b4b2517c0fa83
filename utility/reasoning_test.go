package utility_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

func idler(name string, considerations ...utility.Consideration[agent]) *option {
	return utility.NewOption(name, idle, considerations...)
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	a, nan := input("a"), math.NaN()
	var options []*option
	var wants []string
	for _, tc := range []struct {
		option *option
		want   string
	}{
		{nil, "option 1 is nil"},
		{idler(""), "the option has no name"},
		{bare("bare"), "bare/behaviour: the behaviour is nil"},
		{idler("x").Weight(-1), "the option has the weight -1"},
		{idler("x").WeightFrom(nil), "takes its weight from a nil function"},
		{idler("x").RankFrom(nil), "takes its rank from a nil function"},
		{idler("x").Combine(9), "there is no Combiner(9)"},
		{idler("x").Cooldown(-1), "the cooldown is -1ns"},
		{idler("x").MinRun(-2), "the least running time is -2ns"},
		{idler("x").If(brain.Condition[agent]{}), "the condition is missing"},
		{idler("x", make([]utility.Consideration[agent], 33)...), "has 33 considerations, and the most is 32"},
		{idler("x", utility.Consider[agent]("empty", nil)), `"empty" has no input`},
		{idler("x", a.Range(3, 3)), "has the range 3 to 3"},
		{idler("x", a.Range(0, math.Inf(1))), "has the range 0 to +Inf"},
		{idler("x", a.Weight(nan)), `"a" has the weight NaN`},
		{idler("x", a.Weight(1e300)).Weight(1e300), "the weights together are not a finite number"},
		{idler("x", a.Curve(utility.Linear(nan, 0))), "linear(NaN, 0); use finite numbers"},
		{idler("x", a.Curve(utility.Inverse(utility.Polynomial(-1)))), "inverse(polynomial(-1)); use an exponent above 0"},
		{idler("x", a.Curve(utility.Logit(0, 0.5))), "use a steepness other than 0"},
		{idler("x", a.Curve(utility.Bell(0.5, 0))), "use a width above 0"},
		{idler("x", a.Curve(utility.Step(30))), "as a fraction of the range"},
		{idler("x", a.Curve(utility.Reciprocal(0))), "use a number above 0"},
		{idler("x", a.Curve(utility.Piecewise())), "give it some points"},
		{idler("x", a.Curve(utility.Piecewise(utility.Point{X: 2}))), "keep each X and Y from 0 to 1"},
		{idler("x", a.Curve(utility.Piecewise(utility.Point{X: 1}, utility.Point{}))), "in order of X"},
		{idler("x", a.Curve(utility.Curve{}.Between(0, 2))), "keep both ends from 0 to 1"},
		{idler("x", threat), "is of a target, and the option has none"},
		{utility.Targets[agent, int]{}.Option("x", idle), "the targets have no list"},
		{enemies().Where("odd", nil).Option("x", idle), `the targets' filter "odd" needs`},
		{enemies().Option("x", idle, utility.ConsiderTarget[agent, string]("void", nil)), `"void" has no input`},
		{enemies().Option("x", idle, utility.ConsiderTarget[agent, int]("id", nil)), `"id" is not of type string`},
	} {
		options, wants = append(options, tc.option), append(wants, tc.want)
	}
	_, err := brain.Compile[agent](utility.Reasoner(options...).Margin(-1).NearBest(90).MinRun(-3).Interval(-4).RetryAfter(-5).Fallback(nil))
	for _, want := range append(wants, "the margin is -1", "share is 90", "time is -3ns", "interval is -4ns", "retry is -5ns", "fallback/behaviour: ") {
		assert.ErrorContains(t, err, want)
	}
}

func TestWarnings(t *testing.T) {
	a := input("a")
	weak, sure := a.Curve(utility.Linear(0.3, 0)), a.Curve(utility.Curve{}.Between(0.4, 1))
	for _, tc := range []struct {
		reasoner *reasoning
		want     string
	}{
		{utility.Reasoner(idler("x", a.Curve(utility.Linear(-1, 0)))), "x: the option can never win, since it always scores 0"},
		{utility.Reasoner(idler("x").Weight(0).WeightFrom(read("a"))), "x: the option can never win, since it always scores 0"},
		{utility.Reasoner(idler("x", weak), idler("y", sure)), `x: the option can never win unless "y" fails: it scores at most 0.3, and that at least 0.4`},
		{utility.Reasoner(idler("x"), idler("y")), `y: the option can never win unless "x" fails`},
		{utility.Reasoner(idler("x", a), idler("y", sure).Rank(1)), `x: the option can never win unless "y" fails, which outranks it`},
		{utility.Reasoner(idler("x", a)).Margin(10), "reasoner: the margin of 10 is no less than the highest score, 1"},

		{reasoner: utility.Reasoner(idler("x", a), idler("y").Weight(0.1))},
		{reasoner: utility.Reasoner(idler("x"), idler("y")).NearBest(0.9)},
		{reasoner: utility.Reasoner(idler("x", weak), idler("y", sure)).NearBest(0.5)},
		{reasoner: utility.Reasoner(idler("x", weak), idler("y", sure).If(flag("a")))},
		{reasoner: utility.Reasoner(idler("x", weak), idler("y", sure).Cooldown(tick))},
		{reasoner: utility.Reasoner(idler("x", weak), enemies().Option("y", idle))},
		{reasoner: utility.Reasoner(idler("x", weak).WeightFrom(read("a")), idler("y", sure))},
		{reasoner: utility.Reasoner(idler("x", weak).RankFrom(func(agent) int { return 1 }), idler("y", sure))},
		{reasoner: utility.Reasoner(idler("x", a.Curve(utility.Bell(0.51, 0.0001))), idler("y").Weight(0.9))},
	} {
		def, err := brain.Compile[agent](tc.reasoner)
		require.NoError(t, err)
		if warnings := def.Outline().Warnings; tc.want == "" {
			assert.Empty(t, warnings)
		} else if assert.Len(t, warnings, 1, tc.want) {
			assert.ErrorContains(t, warnings[0], tc.want)
		}
	}
}

func TestToolsSeeTheSettingsAndTheReadings(t *testing.T) {
	far := input("a").Range(0, 50).Curve(utility.Step(0.5)).Weight(2).WeightFromContext(func(*context) float64 { return 1 })
	x := enemies("b").Where("seen", func(agent, string) bool { return true }).Option("X", idle, far).
		Combine(utility.Sum).WeightFromContext(func(*context) float64 { return 1 }).Rank(3).Cooldown(time.Second)
	var r rig
	r.start(t, facts{"a": 30, "b": 1}, utility.Reasoner(x).Margin(0.1).Interval(tick))

	nodes := r.Brain.Definition().Outline().Nodes
	assert.Equal(t, []brain.Param{{Name: "margin", Value: "0.1"}, {Name: "interval", Value: "100ms"}}, nodes[0].Params)
	assert.Equal(t, []brain.Param{
		{Name: "targets", Value: "enemy"},
		{Name: "where", Value: "seen"},
		{Name: "combine", Value: "sum"},
		{Name: "weight", Value: "1 * the agent's"},
		{Name: "rank", Value: "3"},
		{Name: "cooldown", Value: "1s"},
		{Name: "consider a", Value: "0 to 50, step(0.5), weight 2 * the agent's"},
		{Name: "curve a", Value: "0 50" + strings.Repeat(" 0", 16) + strings.Repeat(" 1", 17)},
	}, nodes[1].Params)

	r.frame(nil)
	measured, scored := r.told(brain.Measured, "X")[0], r.told(brain.Scored, "X")[0]
	assert.Equal(t, []any{"a", 30.0, 1.0}, []any{measured.Label, measured.Input, measured.Value})
	assert.Equal(t, []any{"b", 3.0, 2.0}, []any{scored.Label, scored.Input, scored.Value})
	assert.Equal(t, "is the best", r.told(brain.Chosen, "X")[0].Text)
}

func TestAForgottenRangeIsPointedOut(t *testing.T) {
	const remark = "80 is clamped to 1; give the consideration a range"
	var r rig
	r.start(t, facts{"health": 80, "debt": -3, "full": 1.2, "a": 80}, utility.Reasoner(
		idler("X", input("health")),
		idler("Y", input("debt")),
		idler("Z", input("health").Range(0, 1), input("full")),
		enemies("a").Option("T", idle, threat),
		idler("W", input("health").Range(0, 160)),
		idler("V", input("full")).Rank(-1),
	))
	r.frame(nil)
	assert.Equal(t, remark, r.told(brain.Measured, "X")[0].Text)
	assert.Equal(t, `is the best (for "health", `+remark+")", r.told(brain.Chosen, "X")[0].Text)
	assert.Equal(t, `debt: vetoed by "debt", whose input is -3 (for "debt", -3 is clamped to 0; give the consideration a range)`, r.why("Y"))
	assert.Equal(t, `tie: ties with "X", which is declared first (for "health" in "X", `+remark+")", r.why("Z"))
	assert.Equal(t, `score: scores 0.5, below the 1 of "X" (for "health" in "X", `+remark+")", r.why("W"))
	assert.Equal(t, `rank: has rank -1, below the 0 of "X"`, r.why("V"))
	assert.Equal(t, remark, r.told(brain.Measured, "T")[0].Text)
	assert.Contains(t, scores(t, utility.Reasoner(bare("X", input("health"))), facts{"health": 80})[0].Why, remark)
}

func TestAReasonerPastALimitOfTheDefinitionIsAMistake(t *testing.T) {
	deep := idle
	for range 1000 {
		deep = brain.Commit(deep)
	}
	_, err := brain.Compile(utility.Reasoner(utility.NewOption("X", deep), idler("Y", input("a"))).Fallback(idle))
	assert.ErrorContains(t, err, "nest more than 1000 deep")
}
