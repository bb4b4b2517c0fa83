package goap_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/run"
)

// assertLines checks that err has a line that starts with each of want, in order, and no more.
func assertLines(t *testing.T, err error, want ...string) {
	t.Helper()
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	for i := range min(len(lines), len(want)) {
		lines[i] = lines[i][:min(len(lines[i]), len(want[i]))]
	}
	assert.Equal(t, want, lines)
}

func TestCompileReportsEveryMistakeInItsPlace(t *testing.T) {
	r := newRig(t)
	n, e := r.Int("n"), r.Enum("e", "a", "b", "a")
	r.Enum("n")
	r.Bool("").Sense(nil)
	r.Assume(r.fact("Seen").Set())
	run.Place(r.Action("idle"), "ai.yaml:3:5").RetryAfter(-1)
	r.action("dear", "", "x !x", "S").Cost(math.NaN()).If(brain.Condition[agent]{})
	r.action("lost", "", "", "S").CostFrom(nil).Needs(goap.Condition{}, e.Is("z")).Gives(newRig(t).fact("other").Set())
	_, err := brain.Compile(goap.Planner(r.Domain,
		run.Place(r.Goal("torn", n.Above(3), n.Below(4)), "ai.yaml:9:5"),
		r.Goal("empty").Budget(0).Within(0.5).ScoreFrom(nil),
	).Slice(0).Margin(-1).Fallback(nil))
	assertLines(t, err,
		"planner: Slice is 0", "planner: Margin is -1",
		`planner: fact "e": it has the value "a" twice`,
		`planner: fact "n": another fact has this name`, `planner: fact "n": it has 0 values`,
		`planner: fact "": it has no name`, `planner: fact "": its sensor is a nil function`,
		`planner: in Assume: fact "Seen" has a sensor`,
		"ai.yaml:3:5: idle: RetryAfter is -1ns", "ai.yaml:3:5: idle: the action has no behaviour",
		"dear: the condition is missing", `dear: contradiction: it has two effects on "x"`, "dear: bad cost: it costs NaN",
		"lost: unknown fact: a condition or effect has no fact", `lost: unknown fact: "e" has no value "z"`,
		`lost: unknown fact: "other" is not among`, "lost: its cost is a nil function",
		"fallback/behaviour: the behaviour is nil",
		"ai.yaml:9:5: torn: contradiction: no value meets n > 3, n < 4",
		"empty: it has no conditions", "empty: its budget is 0", "empty: Within is 0.5", "empty: its score is a nil function")
	for _, named := range []error{goap.ErrCost, goap.ErrUnknownFact, goap.ErrContradiction} {
		assert.ErrorIs(t, err, named)
	}
}

func TestMissingParts(t *testing.T) {
	d := goap.NewDomain[agent]()
	var (
		b *goap.Bool[agent]
		n *goap.Int[agent]
		e *goap.Enum[agent]
	)
	for want, p := range map[string]*goap.PlannerBehaviour[agent]{
		"the domain is nil":        goap.Planner[agent](nil),
		"a goal is missing":        goap.Planner(d),
		"a goal is missing or nil": goap.Planner(d, nil),
		"has no fact":              goap.Planner(d, d.Goal("g", b.True(), n.Is(1), e.Is("a"))),
	} {
		_, err := brain.Compile(p)
		assert.ErrorContains(t, err, want)
	}
}

func TestADomainPastItsLimitsIsRefused(t *testing.T) {
	d := goap.NewDomain[agent]()
	n := d.Int("n")
	var conds []goap.Condition
	for i := range 10_001 {
		conds = append(conds, n.IsNot(i))
		d.Action(fmt.Sprint(i)).Needs(n.Is(i)).Gives(n.Set(i + 1))
	}
	_, err := goap.NewSolver(d, d.Goal("g", conds...))
	assertLines(t, err, `goal "g": its 10001 conditions pass the limit`, `fact "n": the domain passes the limit`)

	for range 90_000 {
		d.Action("")
	}
	_, err = goap.NewSolver(d, d.Goal("g", n.Is(1)))
	assert.ErrorContains(t, err, "split the domain")
}

func TestASolverRefusesWhatNeedsAContext(t *testing.T) {
	d := goap.NewDomain[agent]()
	seen := d.Bool("seen").SenseContext(func(ctx) bool { return true })
	d.Action("look").CostFromContext(func(ctx) float64 { return 1 }).If(while("light"))
	_, err := goap.NewSolver(d, d.Goal("g", seen.True()))
	assertLines(t, err, `fact "seen": its sensor needs a Context`, `action "look": its cost needs`, `action "look": its If needs`)
}

func TestChangesAfterCompilingChangeNothing(t *testing.T) {
	r := newRig(t)
	eat, food := r.action("eat", "", "fed", "R"), r.goal("food", "fed")
	r.start(goap.Planner(r.Domain, food))
	eat.If(while("never")).Needs(r.fact("Late").True())
	food.If(while("never"))
	r.fact("fed").Sense(func(agent) bool { return true })
	r.expect(begins("eat"))
}

func TestWarnings(t *testing.T) {
	r := newRig(t)
	r.action("torn", "a !a", "b", "S")
	r.action("vain", "", "", "S")
	r.action("open", "key", "open", "S")
	r.action("shoot", "Gun", "dead", "S")
	r.start(goap.Planner(r.Domain, r.goal("wish", "Sunny"), r.goal("enter", "open"), r.goal("kill", "dead Alive")))
	var lines []string
	for _, w := range r.Brain.Definition().Outline().Warnings {
		lines = append(lines, strings.Split(w.Error(), ";")[0])
	}
	assert.Equal(t, []string{
		"torn: the action can never run, since no value meets a, not a",
		"vain: the action gives nothing, so no plan will use it",
		"wish: nothing achieves the goal",
		"enter: nothing achieves the goal, since [open] can never hold",
	}, lines)
}

func TestTheOutlineDescribesTheSettings(t *testing.T) {
	r := newRig(t)
	n, m, at := r.Int("n"), r.Int("m"), r.Enum("at", "home", "town")
	r.Assume(n.Set(3))
	r.action("go", "Fit", "!Fit", "S").Needs(n.AtMost(5)).Gives(n.Add(-2), m.Add(1), at.Set("town")).Cost(2.5).RetryAfter(time.Minute)
	r.start(goap.Planner(r.Domain, r.Goal("visit", at.Is("town")).Priority(2).ScoreFrom(reading("s")).Budget(50).Within(1.5)).
		Slice(9).Margin(0.1).Finishes())
	var lines []string
	for _, node := range r.Brain.Definition().Outline().Nodes {
		lines = append(lines, fmt.Sprint(node.Kind, " ", node.Name, node.Params))
	}
	assert.Equal(t, []string{
		"planner [{senses Fit} {keeps n = 3, m = 0, at = home} {slice 9} {margin 0.1} {finishes true}]",
		"step go[{needs Fit, n <= 5} {gives not Fit, n -= 2, m += 1, at = town} {cost 2.5} {retry after 1m0s}]",
		"task go[]",
		"goal visit[{wants at == town} {priority 2} {score computed} {budget 50} {within 1.5}]",
	}, lines)
}

func TestAPlannerPastALimitOfTheDefinitionIsAMistake(t *testing.T) {
	r := newRig(t)
	deep := r.log.Leaf("deep", "S")
	for range 1000 {
		deep = brain.Commit(deep)
	}
	r.action("dig", "", "done", "S").Runs(deep)
	_, err := brain.Compile(goap.Planner(r.Domain, r.goal("finish", "done")))
	assert.ErrorContains(t, err, "nest more than 1000 deep")
}

func TestAnUnknownValueHasARemedyOfModestLength(t *testing.T) {
	d := goap.NewDomain[agent]()
	var rooms []string
	for i := range 1000 {
		rooms = append(rooms, fmt.Sprint("room ", i))
	}
	stance, at := d.Enum("stance", "standing", "prone"), d.Enum("at", rooms...)
	for want, cond := range map[string]goap.Condition{
		`"standng"; did you mean "standing"?`:       stance.Is("standng"),
		`"flying"; use one of ["standing" "prone"]`: stance.Is("flying"),
		`"outside"; use one of those given to Enum`: at.IsNot("outside"),
	} {
		_, err := goap.NewSolver(d, d.Goal("g", cond))
		assert.ErrorContains(t, err, want)
	}
}
