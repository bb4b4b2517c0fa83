package goap_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/test/workload"
)

// A yard is places named by a letter each, which lie in a line in the order of the alphabet.
type yard struct {
	*goap.Domain[agent]
	places, items []string
	sources       map[string]string
	locked        string // where walking fails
	calls         []string
	quiet         bool

	place, item goap.Targets[agent, string]
	at          *goap.Holder[agent, string]
	has         *goap.TargetBool[agent, string]
	walk        *goap.Action[agent]
	fetch       *goap.Goal[agent]
	cost        func(from, to string) float64
}

// A stroll takes two updates.
type stroll struct {
	yard *yard `wits:"shared"`
	key  brain.Key[string]
	half bool
}

func (s *stroll) Update(c ctx) brain.Status {
	to := s.key.Get(c)
	if s.half = !s.half; s.half {
		s.yard.say("to", to)
		return brain.Running
	}
	if strings.Contains(s.yard.locked, to) {
		return brain.Failure
	}
	s.yard.say("at", to)
	return brain.Success
}

func (y *yard) say(what, target string) {
	if !y.quiet {
		y.calls = append(y.calls, what+" "+target)
	}
}

func newYard(key brain.Key[string]) *yard {
	y := &yard{Domain: goap.NewDomain[agent](), places: strings.Fields("z c m"), items: []string{"ore", "log"}, sources: map[string]string{"ore": "z", "log": "c"}}
	y.cost = func(from, to string) float64 { return 1 + math.Abs(float64((from + "a")[0])-float64(to[0])) }
	y.place = goap.NewTargets(y.Domain, "places", key, func(agent) []string { return y.places })
	y.item = goap.NewTargetsContext(y.Domain, "items", itemKey, func(ctx) []string { return y.items })
	y.at, y.has = y.place.Holder("at"), y.item.Bool("has")
	lies := goap.NewRelation("lies", y.item, y.place).SenseContext(func(_ ctx, item string) string { return y.sources[item] })
	y.walk = y.place.Action("go").Gives(y.at.Set(y.place)).Runs(brain.Task("stroll", &stroll{yard: y, key: key})).
		CostBy(goap.CostBetweenContext(y.at, y.place, func(_ ctx, from, to string) float64 { return y.cost(from, to) }))
	y.item.Action("take").Needs(y.at.Is(lies)).Gives(y.has.Set()).Runs(brain.Do("grab", func(c ctx) { y.say("take", itemKey.Get(c)) }))
	y.fetch = y.Goal("fetch", y.has.True().ForAll())
	return y
}

func (y *yard) planner() *goap.PlannerBehaviour[agent] { return goap.Planner(y.Domain, y.fetch) }

func mindOf(t require.TestingT, root brain.Behaviour[agent]) *brain.Brain[agent] {
	def, err := brain.Compile(root)
	require.NoError(t, err)
	require.Empty(t, def.Outline().Warnings)
	return def.New(1)
}

func (y *yard) run(t require.TestingT, mind *brain.Brain[agent], frames int) string {
	for range frames {
		_, err := mind.Update(nil, time.Second/60)
		require.NoError(t, err)
	}
	calls := strings.Join(y.calls, ", ")
	y.calls = nil
	return calls
}

func checksum(t require.TestingT, mind *brain.Brain[agent]) uint64 {
	sum, err := mind.Checksum()
	require.NoError(t, err)
	return sum
}

// reopened returns a new brain that has come through a save.
func reopened(t require.TestingT, mind *brain.Brain[agent]) *brain.Brain[agent] {
	save, err := mind.Save()
	require.NoError(t, err)
	data, err := save.MarshalBinary()
	require.NoError(t, err)
	require.NoError(t, save.UnmarshalBinary(data))
	other := mind.Definition().New(0)
	require.NoError(t, other.Load(save))
	require.Equal(t, checksum(t, mind), checksum(t, other))
	return other
}

// said keeps the latest text of each label of each node.
type said map[string]string

func (s said) Observe(r brain.Record) {
	if r.Text != "" {
		s[r.Outline.Nodes[r.Node].Name+"/"+r.Label] = r.Text
	}
}

func TestTravelIsCountedFromWhereThePlanHasGotTo(t *testing.T) {
	y, s := newYard(placeKey), said{}
	mind := mindOf(t, y.planner())
	mind.Observe(s)
	assert.Equal(t, "to c, at c, take log, to z", y.run(t, mind, 4))
	assert.Subset(t, s, said{
		"/plan": "go(c), take(log), [go(z)], take(ore)", "/places": "[z, c, m]", "/at": "c", "/has": "[log]", "/lies": "[ore: z, log: c]",
		"fetch/go(c), take(log), go(z), take(ore)": "the best goal with a plan: go(c), take(log), go(z), take(ore), costing 29",
		"go/": `step 3 of 4 towards "fetch": go(z)`,
	})
	assert.Equal(t, "at z, take ore", y.run(t, mind, 9))
	assert.Equal(t, "it needs [at == lies(item)], which holds for none of its targets", func() string {
		y.sources["ore"] = "m"
		y.run(t, mind, 1)
		return s["take/at == lies(item)"]
	}())
}

func TestAStepThatOnlyMakesTheRestCheaperIsNotSkipped(t *testing.T) {
	y := newYard(placeKey)
	y.items, y.cost = y.items[:1], func(from, to string) float64 {
		return map[string]float64{"z": 9}[from+to] + 1 + map[string]float64{"c": 5}[to]
	}
	assert.Equal(t, "to m, at m, to z, at z, take ore", y.run(t, mindOf(t, y.planner()), 9))

	y = newYard(placeKey)
	y.items, y.cost = y.items[:1], func(from, to string) float64 { return map[string]float64{"c": 1, "cm": 1, "mz": 1}[from+to]*-9 + 10 }
	assert.Equal(t, "to c, at c, to m, at m, to z, at z, take ore", y.run(t, mindOf(t, y.planner()), 9))
}

func TestATargetThatVanishesMakesTheAgentPlanAgain(t *testing.T) {
	y, s := newYard(placeKey), said{}
	mind := mindOf(t, y.planner())
	mind.Observe(s)
	assert.Equal(t, "to c", y.run(t, mind, 1))
	y.places = strings.Fields("b m c z c") // neither order nor repeats matter
	assert.Equal(t, "at c, take log, to z", y.run(t, mind, 3))
	y.places, y.sources["ore"] = strings.Fields("b m c"), "m"
	assert.Equal(t, "to m, at m, take ore", y.run(t, mind, 9))
	assert.Equal(t, `the target of "go" is gone`, s["/plan given up"])

	y.items = y.items[:1]
	assert.Empty(t, y.run(t, mind, 1))
	y.items = y.items[:2]
	assert.Equal(t, "to c, at c, take log", y.run(t, mind, 9), "what was kept for it went with it")
}

func TestAGoalWithNoPlanIsExplainedAndSoughtAgainWhenTheTargetsChange(t *testing.T) {
	y, s := newYard(placeKey), said{}
	mind := mindOf(t, y.planner())
	mind.Observe(s)
	y.places = y.places[1:]
	assert.Empty(t, y.run(t, mind, 2))
	assert.Equal(t, `no plan: "fetch" needs [has(ore)] from "take(ore)", which needs [lies(ore) != none], which no action brings about: its sensor gives nothing that is in "places"`, s["fetch/no plan"])

	near := y.cost
	y.places, y.cost = append(y.places, "z"), func(_, to string) float64 { return map[string]float64{"z": math.Inf(1)}[to] }
	assert.Empty(t, y.run(t, mind, 2))
	assert.Equal(t, `no plan: "fetch" needs [has(ore)] from "take(ore)", which needs [at == z] from "go(z)", which is unusable for now: it has no finite cost`, s["fetch/no plan"])
	y.cost = near
	assert.Equal(t, "to c", y.run(t, mind, 1))
}

func TestANewPlanSaysWhyTheLastWasGivenUp(t *testing.T) {
	y, s := newYard(placeKey), said{}
	mind := mindOf(t, y.planner())
	mind.Observe(s)
	y.run(t, mind, 1)
	y.items = y.items[:1]
	y.run(t, mind, 1)
	assert.Equal(t, `the best goal with a plan: go(z), take(ore), costing 27; an earlier plan was given up, since the target of "take" is gone`, s["fetch/go(z), take(ore)"])
}

func TestAFilterIsBlamedOnlyIfItLeavesNoTarget(t *testing.T) {
	y, s, shop := newYard(placeKey), said{}, ""
	stock, sold := y.place.Int("stock"), y.Bool("sold")
	y.Assume(stock.Set(1))
	y.place.Where("a shop", func(_ agent, p string) bool { return p == shop }).Action("sell").
		Needs(y.at.Is(y.place), stock.AtLeast(2)).Gives(sold.Set()).Runs(brain.Do("sell", func(ctx) { y.say("sell", "out") }))
	y.place.Action("stock up").Needs(y.at.Is(y.place)).Gives(stock.Add(1)).If(brain.If("open", func(agent) bool { return y.locked == "" })).
		Runs(brain.Do("stock up", func(c ctx) { y.say("stock", placeKey.Get(c)) }))
	mind := mindOf(t, goap.Planner(y.Domain, y.Goal("trade", sold.True())))
	mind.Observe(s)
	y.run(t, mind, 1)
	assert.Equal(t, `no plan: "trade" needs [sold] from "sell(z)", which needs [a shop, for z], which no action brings about`, s["trade/no plan"])
	shop, y.locked = "m", "all"
	y.run(t, mind, 1)
	assert.Equal(t, `no plan: "trade" needs [sold] from "sell(m)", which needs [stock(m) >= 2] from "stock up(m)", which is unusable for now: "open" does not hold`, s["trade/no plan"])
	y.locked = ""
	assert.Equal(t, "to m, at m, stock m, sell out", y.run(t, mind, 9))
	assert.Equal(t, "[z: 1, c: 1, m: 2]", s["/stock"])
}

func TestOnlyTheTargetThatFailedSitsOut(t *testing.T) {
	y, s := newYard(placeKey), said{}
	goal := y.Goal("leave", y.at.IsNot(nil))
	mind := mindOf(t, goap.Planner(y.Domain, goal))
	mind.Observe(s)
	y.locked = "cmz"
	assert.Equal(t, "to c, to m, to z", y.run(t, mind, 30))
	assert.Equal(t, "it failed, and is avoided as go(c) for 533.333352ms more, go(m) for 566.666684ms more, go(z) for 600.000016ms more", s["go/avoided"])
	assert.Regexp(t, `from "go\(.\)", which is unusable for now: it has failed$`, s["leave/no plan"])
	y.locked = "c"
	assert.Equal(t, "to c, to m, at m", y.run(t, reopened(t, mind), 60))
}

func TestAPlanWithTargetsSurvivesAReloadAndAMigration(t *testing.T) {
	for _, migrates := range []bool{false, true} {
		for key, want := range map[string]string{"place": "at z, take ore", "goal": "to z, at z, take ore"} {
			y := newYard(placeKey)
			mind := mindOf(t, y.planner())
			require.Equal(t, "to c, at c, take log, to z", y.run(t, mind, 4))

			patched := newYard(brain.NewKey[string](key))
			patched.Action("rest").Gives(patched.Bool("rested").Set()).Runs(brain.Do("rest", func(ctx) {}))
			slices.Reverse(patched.places)
			fresh := mindOf(t, patched.planner())
			if save, _ := mind.Save(); migrates {
				_, err := fresh.Migrate(save)
				require.NoError(t, err)
				mind = fresh
			} else {
				_, err := mind.Reload(nil, fresh.Definition())
				require.NoError(t, err)
				y.calls = nil
			}
			got := patched.run(t, mind, 9)
			assert.Equal(t, want, strings.Join(append(y.calls, got), ", "), "a run whose key has changed starts again")
		}
	}
}

func TestSlicesSavesAndRollbacksChangeNothingWhileTargetsComeAndGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y, slice := newYard(placeKey), rapid.IntRange(1, 4).Draw(t, "slice")
		y.walk.BackOff(time.Second/30, time.Second)
		y.items = append(y.items, "gem")
		y.sources["gem"], y.locked = "m", rapid.SampledFrom([]string{"", "m"}).Draw(t, "locked")
		straight := mindOf(t, y.planner().Slice(slice))
		saved, rolled := straight.Definition().New(1), straight.Definition().New(1)
		var past brain.Snapshot
		for range 25 {
			switch place := rapid.SampledFrom(strings.Fields("b c m q z")).Draw(t, "place"); rapid.IntRange(0, 9).Draw(t, "change") {
			case 0:
				y.places = slices.DeleteFunc(y.places, func(p string) bool { return p == place })
			case 1, 2:
				y.places = append([]string{place}, y.places...)
			case 3:
				y.sources["ore"] = place
			}
			require.NoError(t, rolled.Snapshot(&past))
			places := y.places
			y.places = []string{"q", "c"}
			y.run(t, rolled, 2)
			y.places = places
			require.NoError(t, rolled.Restore(&past))

			saved = reopened(t, saved)
			want := y.run(t, straight, 1)
			for _, other := range []*brain.Brain[agent]{saved, rolled} {
				require.Equal(t, want, y.run(t, other, 1))
				require.Equal(t, checksum(t, straight), checksum(t, other))
			}
		}
	})
}

func TestASlicedSearchUsesTheTargetsAndCostsOfItsFirstFrame(t *testing.T) {
	y := newYard(placeKey)
	mind := mindOf(t, y.planner().Slice(1))
	require.Empty(t, y.run(t, mind, 1))
	y.places, y.cost = strings.Fields("b m c z"), func(_, to string) float64 { return map[string]float64{"c": 99}[to] }
	assert.Equal(t, "to c, at c, take log, to z, at z, take ore", y.run(t, reopened(t, mind), 20))
}

func TestTheWorkshopTakesFewStatesAndCostsWhatItDoesGrounded(t *testing.T) {
	w := workload.NewWorkshop(60, 6)
	var costs []float64
	for _, describe := range []func() (*goap.Domain[*workload.Workshop], *goap.Goal[*workload.Workshop]){w.Grounded, workload.Lifted} {
		d, goal := describe()
		s, err := goap.NewSolver(d, goal)
		require.NoError(t, err)
		r, err := s.Plan(w, goal)
		require.NoError(t, err)
		t.Logf("%d steps cost %.2f, and %d states were expanded", len(r.Steps), r.Cost, r.Expanded)
		if costs = append(costs, r.Cost); len(costs) == 2 {
			assert.Less(t, r.Expanded, 50)
		}
	}
	assert.InDeltaSlice(t, []float64{w.Cheapest(), w.Cheapest()}, costs, 1e-9)
}

func TestPlanningOverTargetsThatChangeAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	y := newYard(placeKey)
	y.quiet, y.cost = true, func(from, _ string) float64 { return float64(1 + len(from)) }
	mind, lists, plans := mindOf(t, y.planner().Slice(3)), [][]string{strings.Fields("z c m"), strings.Fields("q c z")}, 0
	cycle := func() {
		for frame := range 20 {
			y.places = lists[frame%2]
			_, _ = mind.Update(nil, time.Second)
			if mind.Running("fetch") {
				plans++
			}
		}
		_ = mind.Stop(nil)
	}
	cycle()
	assert.Zero(t, testing.AllocsPerRun(10, cycle))
	assert.Positive(t, plans)
}

func TestMistakesWithTargets(t *testing.T) {
	idle := brain.Do("idle", func(ctx) {})
	list, one := func(agent) []string { return nil }, func(agent, string) float64 { return 1 }
	for want, spoil := range map[string]func(y *yard, a *goap.Action[agent]){
		`"has" is kept for each of "items", and there is no telling`: func(y *yard, a *goap.Action[agent]) { a.Needs(y.has.True()) },
		`reads its own target among "places", but does not range`:    func(y *yard, a *goap.Action[agent]) { a.Gives(y.at.Set(y.place)) },
		`"at" is not kept for each target; leave out ForAll`:         func(y *yard, a *goap.Action[agent]) { a.Needs(y.at.Is(nil).ForAll()) },
		`"x" is not kept for each target; leave out ForAll`:          func(y *yard, a *goap.Action[agent]) { a.Gives(y.Bool("x").Set().ForAll()) },
		`"at" holds one of "places", and "hand" is one of "items"`:   func(y *yard, a *goap.Action[agent]) { a.Needs(y.at.Is(y.item.Holder("hand"))) },
		`its cost reads a nil Term`:                                  func(_ *yard, a *goap.Action[agent]) { a.CostBy(goap.CostOf(nil, one)) },
		`its cost is a nil function`:                                 func(y *yard, a *goap.Action[agent]) { a.CostBy(goap.CostOfContext[agent](y.at, nil)) },
		`fact "n": its sensor is a nil function`:                     func(y *yard, _ *goap.Action[agent]) { y.item.Int("n").SenseContext(nil) },
		`filter "w": its sensor is a nil function`:                   func(y *yard, _ *goap.Action[agent]) { y.item.WhereContext("w", nil) },
		`list "x": it has no function`:                               func(y *yard, _ *goap.Action[agent]) { goap.NewTargets(y.Domain, "x", itemKey, nil) },
		`list "items": another list has this name`:                   func(y *yard, _ *goap.Action[agent]) { goap.NewTargets(y.Domain, "items", itemKey, list) },
		`can take a target only from an action`:                      func(y *yard, _ *goap.Action[agent]) { y.Assume(y.at.Set(y.place)) },
		`BackOff is from 2s to 1s`:                                   func(_ *yard, a *goap.Action[agent]) { a.BackOff(2*time.Second, time.Second) },
		`BackOff is from 0s to 1s`:                                   func(y *yard, _ *goap.Action[agent]) { y.fetch.BackOff(0, time.Second) },
		`are of another domain`:                                      func(y *yard, _ *goap.Action[agent]) { goap.NewRelation("r", y.item, newYard(placeKey).place) },
		`targets that have a Where`: func(y *yard, _ *goap.Action[agent]) {
			y.item.Where("w", func(agent, string) bool { return true }).Bool("b")
		},
		`its targets have the zero Key`: func(y *yard, _ *goap.Action[agent]) {
			goap.NewTargets(y.Domain, "x", brain.Key[string]{}, list).Action("b").Runs(idle)
		},
		`the shared key "s"`: func(y *yard, _ *goap.Action[agent]) {
			goap.NewTargets(y.Domain, "x", brain.NewSharedKey[string]("s"), list).Action("b").Runs(idle)
		},
	} {
		y := newYard(placeKey)
		spoil(y, y.Action("a").Runs(idle))
		_, err := brain.Compile(y.planner())
		assert.ErrorContains(t, err, want)
	}
	y := newYard(placeKey)
	_, err := goap.NewSolver(y.Domain, y.fetch)
	for _, want := range []string{`list "items": its function`, `fact "lies": its sensor`, `action "go": its cost`} {
		assert.ErrorContains(t, err, want+" needs a Context")
	}
	def, err := brain.Compile(goap.Planner(y.Domain, y.Goal("g", y.has.True().ForAll(), y.place.Bool("seen").True().ForAll())))
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(def.Outline().Warnings), "[seen(all)] can never hold")
}

func TestFaultsOfTargetsLeaveTheBrainUsable(t *testing.T) {
	many := func(n int) (list []string) {
		for i := range n {
			list = append(list, fmt.Sprint(i))
		}
		return append(list, "c", "z")
	}
	for want, spoil := range map[string]func(*yard){
		`list "places": its 10001 targets pass the limit of 10000`: func(y *yard) { y.places = many(9999) },
		`passes the limit of 2000000; list fewer targets`:          func(y *yard) { y.places = many(1500) },
		`it costs -1 for none and z`:                               func(y *yard) { y.cost = func(string, string) float64 { return -1 } },
	} {
		y := newYard(placeKey)
		mind, places, cost := mindOf(t, y.planner()), y.places, y.cost
		mind.Observe(said{})
		spoil(y)
		_, err := mind.Update(nil, 0)
		require.ErrorContains(t, err, want)
		y.places, y.cost = places, cost
		assert.Equal(t, "to c", y.run(t, mind, 1))
	}
}

func TestCountersForEachTargetAreEstimatedExactlyAndDoNotOverflow(t *testing.T) {
	type counter = *goap.TargetInt[agent, string]
	for _, c := range []struct {
		step, steps int
		wants       func(counter) goap.Condition
	}{
		{2, 4, func(n counter) goap.Condition { return n.AtLeast(7) }},
		{2, 4, func(n counter) goap.Condition { return n.Above(6) }},
		{-2, 3, func(n counter) goap.Condition { return n.AtMost(-6) }},
		{-2, 4, func(n counter) goap.Condition { return n.Below(-6) }},
		{-2, 1, func(n counter) goap.Condition { return n.IsNot(0) }},
		{math.MaxInt, 0, func(n counter) goap.Condition { return n.AtLeast(1) }},
	} {
		d := goap.NewDomain[agent]()
		bed := goap.NewTargets(d, "beds", placeKey, func(agent) []string { return []string{"a", "b", "c"} })
		water, worn := bed.Int("water"), bed.Int("worn").Sense(func(agent, string) int { return 1 })
		bed.Action("pour").Gives(water.Add(c.step), worn.Add(c.step))
		goal := d.Goal("tend", c.wants(water).ForAll())
		r, err := solver(t, d, goal).Plan(nil, goal)
		if c.steps > 0 {
			require.NoError(t, err)
			assert.Equal(t, []int{3 * c.steps, 3 * c.steps}, []int{len(r.Steps), r.Expanded})
		} else if c.step > math.MaxInt32 {
			assert.ErrorContains(t, err, `action "pour": counter overflow: "worn" would not fit`)
		}
	}
}
