package utility_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

// Round numbers make ties, vetoes and inputs on the edge of a bucket common.
var (
	unit = rapid.OneOf(rapid.SampledFrom([]float64{0, 0.25, 0.5, 1}), rapid.Float64Range(0, 1),
		rapid.Map(rapid.IntRange(0, 1000), func(n int) float64 { return float64(n) / 1000 }))
	names  = []string{"a", "b", "c", "d"}
	inputs = []utility.Consideration[agent]{input("a"), input("b"), input("c"), input("d")}
)

func drawCurve(t *rapid.T) utility.Curve {
	p, q := unit.Draw(t, "p"), unit.Draw(t, "q")
	c := rapid.SampledFrom([]utility.Curve{
		{}, utility.Linear(4*p-2, q), utility.Polynomial(0.25 + 3*p), utility.Logistic(400*p-200, q), utility.Logit(1+9*p, q),
		utility.Bell(p, 0.001+q/10), utility.Step(p), utility.Reciprocal(0.01 + p),
		utility.Piecewise(utility.Point{X: p / 2, Y: q}, utility.Point{X: p/2 + 0.001, Y: 1}, utility.Point{X: p/2 + 0.002, Y: p}),
	}).Draw(t, "curve")
	return rapid.SampledFrom([]utility.Curve{c, utility.Inverse(c), c.Between(0.3, 1)}).Draw(t, "form")
}

func sometimes(t *rapid.T, what string) bool { return rapid.IntRange(0, 5).Draw(t, what) == 5 }

func drawOption(t *rapid.T, name string, behaviour brain.Behaviour[agent]) *option {
	fact := func() string { return rapid.SampledFrom(names).Draw(t, "fact") }
	aimed := sometimes(t, "aimed")
	var considerations []utility.Consideration[agent]
	for range rapid.IntRange(0, 4).Draw(t, "considerations") {
		k := rapid.SampledFrom(inputs).Draw(t, "input")
		switch {
		case aimed && rapid.Bool().Draw(t, "of target"):
			k = threat
		case sometimes(t, "own"):
			k = input(fact()).Range(0.9, 0.2).Weight(2 * unit.Draw(t, "weight"))
		case sometimes(t, "personal"):
			k = k.WeightFrom(read(fact()))
		case sometimes(t, "whim"):
			k = utility.ConsiderContext("whim", func(c *context) float64 { return c.Rand().Float64() })
		}
		considerations = append(considerations, k.Curve(drawCurve(t)))
	}
	o := utility.NewOption(name, behaviour, considerations...)
	if aimed {
		o = enemies(names...).Option(name, behaviour, considerations...)
	}
	o.Weight(rapid.OneOf(rapid.Just(1.0), unit).Draw(t, "weight"))
	if sometimes(t, "combined") {
		o.Combine(utility.Combiner(rapid.IntRange(1, 3).Draw(t, "combiner")))
	}
	if sometimes(t, "ranked") {
		o.Rank(rapid.IntRange(-1, 1).Draw(t, "rank"))
	}
	if name := fact(); sometimes(t, "moody") {
		o.RankFromContext(func(c *context) int { return int(2*c.Agent.facts[name]) - 1 })
	}
	if sometimes(t, "guarded") {
		o.If(flag(fact()))
	}
	return o
}

func drawFacts(t *rapid.T) facts {
	f := facts{}
	for _, name := range names {
		f[name] = unit.Draw(t, name)
	}
	return f
}

// A standing is an option and a target, by full scoring.
type standing struct {
	index, rank int
	target      string
	score       float64
}

// standings returns those of the highest rank that are not out, with the running
// one first among its option's, and given the margin.
func standings(all []utility.Score, running standing, margin, relative float64) (top []standing) {
	for i, option := range all {
		targets := option.Targets
		if targets == nil {
			targets = []utility.Score{option}
		}
		var own []standing
		for _, s := range targets {
			switch x := (standing{i, s.Rank, s.Target, s.Value}); {
			case x.score == 0:
			case i == running.index && s.Target == running.target:
				x.score = float64(x.score*(1+relative)) + margin
				own = append([]standing{x}, own...)
			default:
				own = append(own, x)
			}
		}
		if len(own) > 0 && (len(top) == 0 || own[0].rank > top[0].rank) {
			top = own
		} else if len(own) > 0 && own[0].rank == top[0].rank {
			top = append(top, own...)
		}
	}
	return top
}

func TestPruningNeverChangesTheChoice(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var options []*option
		for i := range rapid.IntRange(1, 12).Draw(rt, "options") {
			options = append(options, drawOption(rt, fmt.Sprint(i), nil))
		}
		margin := rapid.SampledFrom([]float64{0, 0, 0.25}).Draw(rt, "margin")
		share := rapid.SampledFrom([]float64{1, 1, 1, 0.5, 0}).Draw(rt, "share")
		relative, lasts := rapid.SampledFrom([]float64{0, 0, 0.1, 1}).Draw(rt, "relative"), rapid.Bool().Draw(rt, "lasts")
		reasoner := utility.Reasoner(options...).Margin(margin).RelativeMargin(relative).NearBest(share)
		if lasts {
			reasoner.MarginLasts()
		}
		ch, err := utility.NewChooser(reasoner, 1, enemy)
		require.NoError(rt, err)

		running, ended := standing{index: -1}, false
		for range 20 {
			f := drawFacts(rt)
			all, err := ch.Scores(f.agent())
			require.NoError(rt, err)
			top, best := standings(all, running, margin, relative), standing{index: -1}
			for _, s := range top {
				if s.score > best.score {
					best = s
				}
			}
			choice, err := ch.Update(f.agent(), tick)
			require.NoError(rt, err)
			got := standing{index: choice.Index}
			if got.index >= 0 && all[got.index].Targets != nil {
				got.target = enemy.Get(ch)
			}
			same := func(a, b standing) bool { return a.index == b.index && a.target == b.target }

			allowed := same(got, best)
			for _, s := range top {
				if share < 1 && s.score >= share*best.score {
					allowed = allowed || same(got, s)
					require.False(rt, same(s, running) && !same(got, s), "a near-best run was dropped")
				}
			}
			require.True(rt, allowed, "chose %v, and the best is %v", got, best)
			require.Equal(rt, got.index >= 0 && (ended || !same(got, running)), choice.Started)
			for i, s := range all {
				require.Equal(rt, i == got.index, s.Chosen)
				require.NotEmpty(rt, s.Why)
			}
			if running, ended = got, sometimes(rt, "finishes"); ended {
				require.NoError(rt, ch.Finish(brain.Success))
			}
			if ended && !lasts {
				running = standing{index: -1}
			}
		}
	})
}

func TestNeitherAnObserverNorASaveChangesARun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var r rig
		ticks := func(what string) time.Duration { return tick * time.Duration(rapid.IntRange(0, 3).Draw(t, what)) }
		var options []*option
		for i := range rapid.IntRange(1, 6).Draw(t, "options") {
			leaf := r.log.Leaf(fmt.Sprint(i), rapid.StringOfN(rapid.RuneFrom([]rune("RRRSF")), 1, 8, -1).Draw(t, "script"))
			if sometimes(t, "committed") {
				leaf = brain.Commit(leaf)
			}
			o := drawOption(t, fmt.Sprint(i), leaf).Cooldown(ticks("cooldown"))
			if sometimes(t, "varies") {
				o.CooldownFrom(brain.Between[agent](0, 3*tick))
			}
			if sometimes(t, "backs off") {
				o.BackOff(tick, 4*tick)
			}
			options = append(options, o)
		}
		reasoner := utility.Reasoner(options...).Fallback(r.log.Leaf("rest", "RRS")).
			NearBest(unit.Draw(t, "share")).MinRun(ticks("min run")).Interval(ticks("interval")).RetryAfter(ticks("retry"))
		if rapid.Bool().Draw(t, "finishes") {
			reasoner.Finishes()
		}
		if sometimes(t, "lasts") {
			reasoner.RelativeMargin(0.5).MarginLasts()
		}
		def, err := brain.Compile[agent](reasoner)
		require.NoError(t, err)

		plain, watched := def.New(7), def.New(7)
		for range 15 {
			f := drawFacts(t)
			step := func(mind *brain.Brain[agent]) string {
				status, err := mind.Update(f.agent(), tick)
				require.NoError(t, err)
				sum, err := mind.Checksum()
				require.NoError(t, err)
				return fmt.Sprint(status, r.calls(), sum)
			}
			watched.Observe(&r)
			require.Equal(t, step(plain), step(watched))
			save, err := watched.Save()
			require.NoError(t, err)
			watched = def.New(0)
			require.NoError(t, watched.Load(save))
		}
	})
}

func TestAnObserverAddsReadingsButNoErrors(t *testing.T) {
	var calls []string
	faulty := func(name string) utility.Consideration[agent] {
		return utility.ConsiderContext(name, func(c *context) float64 {
			calls = append(calls, name)
			c.Fault(errors.New(name + " is at fault"))
			return 1
		})
	}
	tested := brain.If("ready", func(agent) bool { calls = append(calls, "ready"); return true })
	idle := brain.Do("idle", func(*context) {})
	def, err := brain.Compile[agent](utility.Reasoner(
		utility.NewOption("first", idle, faulty("read")).If(tested).Rank(1),
		utility.NewOption("second", idle, faulty("skipped")),
	))
	require.NoError(t, err)

	_, alone := def.New(1).Update(new(Guard), tick)
	require.ErrorContains(t, alone, "read is at fault")
	assert.Equal(t, []string{"ready", "read"}, calls)

	calls = nil
	watched := def.New(1)
	watched.Observe(new(rig))
	_, err = watched.Update(new(Guard), tick)
	assert.EqualError(t, err, alone.Error())
	assert.Equal(t, []string{"ready", "read", "read", "skipped"}, calls)
}

func TestLotsAreInProportionToScores(t *testing.T) {
	ch := chooser(t, utility.Reasoner(
		bare("far").Weight(0.29), bare("near").Weight(0.3), bare("best").Weight(0.6), bare("outranked").Weight(5).Rank(-1),
	).NearBest(0.5))
	counts := map[string]int{}
	for range 9000 {
		choice, err := ch.Choose(nil)
		require.NoError(t, err)
		counts[choice.Name]++
	}
	assert.Len(t, counts, 2)
	assert.InDelta(t, 3000, counts["near"], 150)
}

func TestADrawIsExplainedAndNotRepeatedEachFrame(t *testing.T) {
	var r rig
	r.start(t, facts{"X": 0.9, "Y": 0.9, "Z": 0.1}, utility.Reasoner(r.option("X", "R"), r.option("Y", "R"), r.option("Z", "R")).NearBest(0.5))
	winner, loser := "X", "Y"
	if r.frame(nil); r.Brain.Running("Y") {
		winner, loser = loser, winner
	}
	assert.Equal(t, `draw: lost the draw to "`+winner+`"`, r.why(loser))
	assert.Equal(t, `score: scores 0.1, too far below the 0.9 of "X" to be in the draw`, r.why("Z"))
	for range 50 {
		require.Equal(t, "update "+winner, r.frame(facts{winner: 0.5}))
	}
	assert.Equal(t, `near best: "`+winner+`" is running, and still among the near-best`, r.why(loser))
	assert.Contains(t, r.frame(facts{winner: 0.4}), "start "+loser)
}

func TestInputsThatCannotMatterAreNotRead(t *testing.T) {
	var reads []string
	spy := func(name string, x float64) utility.Consideration[agent] {
		return utility.Consider(name, func(agent) float64 { reads = append(reads, name); return x })
	}
	shared := spy("shared", 0.9)
	_, err := chooser(t, utility.Reasoner(
		bare("light", spy("too light", 1)).Weight(0.2),
		bare("best", shared),
		bare("hopeless", shared, spy("cheap", 0.1), spy("dear", 1)),
		bare("guarded", spy("unsafe", 1)).If(flag("safe")),
		bare("outranked", spy("low", 1)).Rank(-1),
	)).Choose(&Guard{})
	require.NoError(t, err)
	assert.Equal(t, []string{"shared", "cheap"}, reads)
}

func TestOptionsWithConditionsOrCooldownsShareReadings(t *testing.T) {
	var reads []string
	spy := func(name string) utility.Consideration[agent] {
		return utility.Consider(name, func(agent) float64 { reads = append(reads, name); return 0.5 })
	}
	common, unsafe := spy("common"), spy("unsafe")
	options := []*option{bare("vetoed", unsafe).If(flag("safe")), bare("vetoed too", common, unsafe).If(flag("safe"))}
	for i := range 50 {
		options = append(options, bare(fmt.Sprint("cools ", i), common).Cooldown(time.Hour), bare(fmt.Sprint("if ", i), common).If(flag("a")))
	}
	ch := chooser(t, utility.Reasoner(options...))
	for _, step := range []struct {
		a    float64
		want string
	}{{1, "cools 0"}, {1, "if 0"}, {0, "cools 1"}} {
		reads = nil
		choice, err := ch.Update(facts{"a": step.a}.agent(), tick)
		require.NoError(t, err)
		assert.Equal(t, step.want, choice.Name)
		assert.Equal(t, []string{"common"}, reads)
		require.NoError(t, ch.Finish(brain.Success))
	}
}

func TestMoreSharedInputsThanAreRemembered(t *testing.T) {
	var options []*option
	for i := range 100 {
		k := input(fmt.Sprint(i))
		options = append(options, bare(fmt.Sprint("low ", i), k.Curve(utility.Linear(0.5, 0))), bare(fmt.Sprint(i), k.Curve(utility.Linear(0.9, 0))))
	}
	ch := chooser(t, utility.Reasoner(options...))
	for i := range 100 {
		choice, err := ch.Choose(facts{fmt.Sprint(i): 0.9, fmt.Sprint((i + 37) % 100): 0.8}.agent())
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint(i), choice.Name)
	}
}

func TestEachWhimIsItsOwnAndLeavesTheGeneratorAlone(t *testing.T) {
	whim := utility.ConsiderContext("whim", func(c *context) float64 { return c.Rand().Float64() })
	var drawn []uint64
	draw := brain.Do("draw", func(c *context) { drawn = append(drawn, c.Rand().Uint64()) })
	var r rig
	r.start(t, facts{}, utility.Reasoner(utility.NewOption("X", draw, whim), utility.NewOption("Y", draw, whim)))
	wins, alone := 0, brain.NewRand(1)
	for i := range 400 {
		r.frame(nil)
		wins += len(r.told(brain.Chosen, "X"))
		require.Equal(t, alone.Uint64(), drawn[i])
	}
	assert.InDelta(t, 200, wins, 40)
}

func TestNothingIsAllocated(t *testing.T) {
	frame := 0
	next := brain.Action("act", func(*context) brain.Status { return brain.Status(1 + frame%7%3) })
	whim := utility.ConsiderContext("whim", func(c *context) float64 { return c.Rand().Float64() })
	def, err := brain.Compile[agent](utility.Reasoner(
		utility.NewOption("X", next, whim).If(flag("a")).Cooldown(2*tick).WeightFrom(read("a")),
		utility.NewOption("Y", brain.Commit(next), whim, input("b")).Combine(utility.Sum).Weight(0.5),
		enemies(names...).Option("Z", next, threat, whim),
	).NearBest(0.8).Margin(0.05).MinRun(tick).Interval(tick).RetryAfter(2 * tick).Fallback(idle))
	require.NoError(t, err)
	mind, f := def.New(1), facts{"a": 1, "b": 0.5, "c": 0.9}.agent()
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for frame = range 500 {
			if _, err := mind.Update(f, tick); err != nil {
				t.Fatal(err)
			}
		}
	}))
}
