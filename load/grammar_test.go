package load_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/job"
	"github.com/wits/wits/load/btcpp"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/utility"
)

const twinVariables = "variables: {n: 1, m: 2, all: {type: list of int}, victim: {type: foe}, tool: anvil}\n"

// twins pairs what goes under "brain:" with the same behaviour in Go.
func twins() map[string]behaviour {
	a, b := brain.Do("roar", roar), brain.Action("idle", idle)
	hurt := brain.If("is hurt", (*boss).Hurt)
	n, m, all := brain.NewKey[int]("n"), brain.NewKey[int]("m"), brain.NewKey[[]int]("all")
	const s = time.Second
	tool, soon := brain.NewKey[string]("tool"), brain.Between[*boss](s, 2*s)
	return map[string]behaviour{
		"[roar, idle]":                      bt.Sequence(a, b),
		"[roar]":                            a,
		"{sequence: roar}":                  bt.Sequence(a),
		"{selector: [is hurt, idle]}":       bt.Selector(hurt, b),
		"{reactive sequence: [roar, idle]}": bt.ReactiveSequence(a, b),
		"{reactive selector: [idle, roar]}": bt.ReactiveSelector(b, a),
		"{memory sequence: [roar, idle]}":   bt.MemorySequence(a, b),
		"{random sequence: [roar, idle]}":   bt.RandomSequence(a, b),
		"{random selector: [roar, idle]}":   bt.RandomSelector(a, b),

		"{weighted selector: [{weight: 3, do: roar}, {weight: 1, do: idle}]}": bt.WeightedSelector(bt.Weight(3, a), bt.Weight(1, b)),
		"{parallel: [roar, idle, idle], succeed at: 1, fail at: 2}":           bt.Parallel(a, b, b).SucceedAt(1).FailAt(2),
		"{switch: [{when: is hurt, do: roar}, {else: idle}]}":                 bt.Switch(bt.Case(hurt, a), bt.Default(b)),
		"{if: is hurt, then: roar, else: idle}":                               bt.IfThenElse(hurt, a, b),
		"{if: {not: is hurt}, then: roar, else: idle}":                        bt.IfThenElse(brain.Not(hurt), a, b),
		"{while: idle, do: roar, else: idle}":                                 bt.WhileDoElse(b, a, b),
		"{guard: {any: [is hurt, {all: [is hurt, is hurt]}]}, do: idle}":      bt.Guard(brain.Or(hurt, brain.And(hurt, hurt)), b),
		"{service: roar, every: 2s, do: idle}":                                bt.Service(2*s, a, b),
		"{interrupt: idle, with: roar, on: [a, b], when: is hurt}":            bt.Interrupt(b, a).On("a", "b").When(hurt),
		"{interrupt: idle, with: roar, on: a, restart: true, force: true}":    bt.Interrupt(b, a).On("a").Restart().Force(),
		"{subtree: s, variables: {x: $n, y: 1.5, z: {type: bool}}, do: idle}": bt.Subtree("s", b,
			brain.NewKey[int]("x").From(n), brain.NewKey[float64]("y").Is(1.5), brain.NewKey[bool]("z")),

		"{skip if: is hurt, do: idle}":           bt.SkipIf(hurt, b),
		"{only while: is hurt, do: idle}":        bt.OnlyWhile(hurt, b),
		"{once: idle, then skip: true}":          bt.OnceThenSkip(b),
		"{async sequence: [roar, idle]}":         bt.AsyncSequence(a, b),
		"{async selector: [idle, roar]}":         bt.AsyncSelector(b, a),
		"{step through: all, into: n, do: idle}": bt.StepThrough(all, n, b),
		"{with hooks: idle, on failure: roar}":   bt.WithHooks(b, bt.Hooks[*boss]{OnFailure: roar}),
		"{parallel: [{once: idle, then skip: true}, idle], succeed at: 1, skips succeed: true}": bt.Parallel(bt.OnceThenSkip(b), b).SucceedAt(1).SkipsSucceed(),

		"{name: x, commit: idle}":                   brain.Named("x", brain.Commit(b)),
		"{invert: idle}":                            bt.Invert(b),
		"{succeed: idle}":                           bt.Succeed(b),
		"{fail: idle}":                              bt.Fail(b),
		"{once: idle}":                              bt.Once(b),
		"{forever: idle}":                           bt.Forever(b),
		"{until success: idle}":                     bt.UntilSuccess(b),
		"{until failure: idle}":                     bt.UntilFailure(b),
		"{keep running: idle}":                      bt.KeepRunning(b),
		"{reset on leaving: idle}":                  bt.ResetOnLeaving(b),
		"{repeat: 3, do: idle}":                     bt.Repeat(3, b),
		"{retry: 3, do: idle}":                      bt.Retry(3, b),
		"{limit: 3, do: idle}":                      bt.Limit(3, b),
		"{limit finished: 3, do: idle}":             bt.LimitFinished(3, b),
		"{repeat at once: 3, do: idle}":             bt.RepeatAtOnce(3, b),
		"{retry at once: 3, do: idle}":              bt.RetryAtOnce(3, b),
		"{loop at once: 3, do: idle}":               bt.LoopAtOnce(3, b),
		"{chance: 0.25, do: idle}":                  bt.Chance(0.25, b),
		"{timeout: 2s, do: idle}":                   bt.Timeout(2*s, b),
		"{delay: 2s, do: idle}":                     bt.Delay(2*s, b),
		"{cooldown: 2s, do: idle}":                  bt.Cooldown(2*s, b),
		"{cooldown on failure: 2s, do: idle}":       bt.CooldownOnFailure(2*s, b),
		"{cooldown on end: 2s, do: idle}":           bt.CooldownOnEnd(2*s, b),
		"{wait: $(2s * 1.5)}":                       bt.Wait[*boss](3 * s),
		"{wait: [1s, 2s]}":                          bt.WaitFrom(soon),
		"{timeout: [1s, 2s], do: idle}":             bt.TimeoutFrom(soon, b),
		"{delay: [1s, 2s], do: idle}":               bt.DelayFrom(soon, b),
		"{cooldown: [1s, 2s], do: idle}":            bt.CooldownFrom(soon, b),
		"{cooldown on failure: [1s, 2s], do: idle}": bt.CooldownOnFailureFrom(soon, b),
		"{cooldown on end: [1s, 2s], do: idle}":     bt.CooldownOnEndFrom(soon, b),
		"{repeat: $n, do: idle}":                    bt.RepeatFrom(brain.ValueOf[*boss](n), b),
		"{retry: [2, 4], do: idle}":                 bt.RetryFrom(brain.Between[*boss](2, 4), b),
		"{repeat every: 1s, do: idle}":              bt.RepeatEvery(s, b),
		"{repeat every: [1s, 2s], do: idle}":        bt.RepeatEveryFrom(soon, b),
		"{keep events: a, do: {wait for event: a}}": bt.KeepEvents(bt.WaitForEvent[*boss]("a"), "a"),
		"{finally: [roar, roar], do: idle}":         bt.Finally(b, roar),
		"{unpaused: {wait: 1s}}":                    bt.Unpaused(bt.Wait[*boss](s)),
		"{check: {held: is hurt, for: 2s}}":         brain.HeldFor(2*s, hurt),
		"{random wait: [1s, 2s]}":                   bt.RandomWait[*boss](s, 2*s),
		"{wait until: [is hurt, {is set: n}]}":      bt.WaitUntil(brain.And(hurt, bt.IsSet[*boss](n))),
		"{check: {is empty: all}}":                  bt.IsEmpty[*boss](all),
		"{wait for event: a}":                       bt.WaitForEvent[*boss]("a"),
		"{wait for event: a, into: n}":              bt.Receive[*boss]("a", n),
		"{send: a}":                                 bt.Send[*boss]("a"),
		"{send: a, value: $n}":                      bt.SendValue[*boss]("a", n),
		"{set: n, to: 3}":                           bt.Set[*boss](n, 3),
		"{set: n, to: $m}":                          bt.Copy[*boss](n, m),
		"{clear: $n}":                               bt.Clear[*boss](n),
		"{push: $n, onto: all}":                     bt.Push[*boss](all, n),
		"{pop: all, into: n}":                       bt.Pop[*boss](all, n),
		"{for each: n, in: all, do: idle}":          bt.ForEach(all, n, b),
		"rest":                                      brain.Named("rest", bt.Wait[*boss](s)),
		"{in turn: [roar, idle]}":                   brain.Named("in turn", bt.Sequence(a, b)),
		"{twice: roar}":                             brain.Named("twice", bt.Repeat(2, a)),
		"{again: {times: 4}, do: roar}":             brain.Named("again", bt.Repeat(4, a)),
		"{run: first, with: 1, do: [idle, roar]}":   brain.Named("first", bt.Sequence(b)),
		"{roars: 5, about: loudly}":                 brain.Named("roars", bt.Repeat(5, a)),
		"{swing: {DAMAGE: 2, for: 1 second}}":       brain.Task("swing", &swing{Damage: 2, For: s}),

		"{job: multiply, into: n, frames: 2, deadline: 1s}":                          job.Run(doubling, func(*ctx) sum { return sum{} }, n).After(2, s),
		"{claim: turns, waits: true, priority: 2, yields: true, as: tool, do: idle}": claim.Token(turns, b).Wait().Priority(2).Yield().As(tool),
		"{claim: beds, into: n, consumes: true, meanwhile: roar, do: idle}":          claim.Item(beds, n, b).Consume().Meanwhile(a),
		"{claim: beds, item: n, priority: [1, 2], do: idle}":                         claim.Chosen(beds, n, b).PriorityFrom(brain.Between[*boss](1, 2)),
		"{guest: tool, in: crafts}":                                                  guest.Run(new(guest.Library[*boss]), tool),

		twinMachine:  machineInGo(a, b, hurt),
		twinReasoner: reasonerInGo(a, b, hurt),
		twinPlanner:  plannerInGo(a, b, hurt),
	}
}

const twinMachine = `
  machine:
    initial: {go to: right/b, do: roar}
    exit: roar
    transitions: {on: [x, y], go to: lost, force: yes}
    states:
      - both:
          keep events: [z, again]
          regions:
            left:
              initial: b
              states:
                a: idle
                b:
                  do: roar
                  transitions:
                    - {after: success, go to: a}
                    - {after: failure, if: {in state: right/a}, go to: back}
                back: {history: shallow}
            right:
              states:
                a:
                b: {transitions: {after: 1s, go to: a}}
              transitions: {on: z, go to: right/b, internal: true}
          transitions:
            - {on: stun, interrupt: idle, restart: true}
            - {after: finish, go to: won}
            - {after: [1s, 2s], unpaused: true, go to: won}
            - {eventless: true, if: is hurt, go to: [left/a, right/a]}
            - {on: again, go to: deep, do: roar}
      - deep: {history: deep}
      - won: {final: success}
      - lost: {final: failure}`

func machineInGo(roars, idles behaviour, hurt brain.Condition[*boss]) behaviour {
	la, lb, back := fsm.NewState("a", idles), fsm.NewState("b", roars), hfsm.History[*boss]("back")
	ra, rb := fsm.NewState[*boss]("a", nil), fsm.NewState[*boss]("b", nil)
	left, right := hfsm.Group("left", la, lb, back), hfsm.Group("right", ra, rb)
	both, deep := hfsm.Parallel("both", left, right), hfsm.DeepHistory[*boss]("deep")
	won, lost := hfsm.Final[*boss]("won"), hfsm.Failed[*boss]("lost")
	m := hfsm.New(both, deep, won, lost)
	hfsm.Initial(m.Any().OnExit(roar)).GoTo(rb).Do(roar)
	m.Any().On("x", "y").GoTo(lost).Force()
	hfsm.Initial(left).GoTo(lb)
	lb.OnSuccess().GoTo(la)
	lb.OnFailure().If(hfsm.In(ra)).GoTo(back)
	rb.After(time.Second).GoTo(ra)
	right.On("z").GoTo(rb).Internal()
	both.On("stun").Interrupt(idles).Restart()
	both.OnFinish().GoTo(won)
	both.KeepEvents("z", "again").AfterFrom(brain.Between[*boss](time.Second, 2*time.Second)).Unpaused().GoTo(won)
	hfsm.Eventless(both).If(hurt).GoTo(la, ra)
	both.On("again").GoTo(deep).Do(roar)
	return m
}

const twinReasoner = `
  reasoner:
    margin: 0.1
    min run: 1s
    interval: 2s
    near best: 0.9
    retry after: 4s
    finishes: true
    fallback: idle
    options:
      one:
        do: roar
        if: is hurt
        combine: sum
        rank: 2
        cooldown: 5s
        min run: 6s
        retry after: 7s
        consider:
          - hp
          - {input: nerve, weight: 2, curve: linear}
          - {input: frames, name: age, range: [0, 9], curve: {linear: {slope: -1, intercept: 1}}}
          - {input: rested, range: [0, 1500ms], curve: {inverse: {polynomial: 2}, between: [0.2, 0.8]}}
          - {input: hp, weight: nerve, curve: {logistic: {steepness: 8, midpoint: 0.4}}}
          - {input: hp, curve: {logit: {steepness: 7, midpoint: 0.3}}}
          - {input: hp, curve: {bell: {centre: 0.6, width: 0.2}}}
          - {input: hp, curve: {reciprocal: 0.7}}
          - {input: hp, curve: {step: 0.1}}
          - {input: hp, curve: {piecewise: [[0, 1], {x: 1, y: 0.5}]}}
      two: {do: idle, weight: hp, rank: ammo, for each: victim, in: foes, where: is alive, consider: weakness}`

func reasonerInGo(roars, idles behaviour, hurt brain.Condition[*boss]) behaviour {
	health := func(b *boss) float64 { return b.HP }
	hp := utility.Consider("hp", health)
	foes := utility.NewTargets(brain.NewKey[*foe]("victim"), func(b *boss) []*foe { return b.Foes }).
		Where("is alive", func(_ *boss, f *foe) bool { return f.HP > 0 })
	return utility.Reasoner(
		utility.NewOption("one", roars, hp,
			utility.Consider("nerve", health).Weight(2),
			utility.Consider("age", health).Range(0, 9).Curve(utility.Linear(-1, 1)),
			utility.Consider("rested", health).Range(0, 1.5).Curve(utility.Inverse(utility.Polynomial(2)).Between(0.2, 0.8)),
			hp.WeightFrom(health).Curve(utility.Logistic(8, 0.4)), hp.Curve(utility.Logit(7, 0.3)), hp.Curve(utility.Bell(0.6, 0.2)),
			hp.Curve(utility.Reciprocal(0.7)), hp.Curve(utility.Step(0.1)),
			hp.Curve(utility.Piecewise(utility.Point{X: 0, Y: 1}, utility.Point{X: 1, Y: 0.5})),
		).If(hurt).Combine(utility.Sum).Rank(2).Cooldown(5*time.Second).MinRun(6*time.Second).RetryAfter(7*time.Second),
		foes.Option("two", idles, utility.ConsiderTarget("weakness", func(_ *boss, f *foe) float64 { return 1 - f.HP })).
			WeightFrom(health).RankFrom(func(b *boss) int { return b.Ammo }),
	).Margin(0.1).MinRun(time.Second).Interval(2 * time.Second).NearBest(0.9).RetryAfter(4 * time.Second).Fallback(idles).Finishes()
}

const twinPlanner = `
  planner:
    fallback: idle
    margin: 0.2
    slice: 50
    finishes: true
    facts:
      is armed: true
      tired: false
      wood: 3
      ammo: ammo
      place: {sense: place, values: [keep, gate]}
      stance: {values: [low, high], value: high}
    actions:
      chop:
        needs: [is armed, not tired, wood < 9, wood <= 8, wood != 7, ammo > 0, ammo == 2, place == keep, stance != low]
        gives: [wood += 2, ammo -= 1, tired, not is armed, place = gate]
        cost: 2
        if: is hurt
        retry after: 3s
        do: roar
      burn: {needs: tired != false, gives: [wood = 0, tired = false], cost: distance, back off: [2s, 1m], do: idle}
    goals:
      stock: {wants: wood >= 4, priority: 1, score: hp, if: is hurt, budget: 99, within: 1.5, back off: [1s, 9s]}`

func plannerInGo(roars, idles behaviour, hurt brain.Condition[*boss]) behaviour {
	d := goap.NewDomain[*boss]()
	armed, tired, wood := d.Bool("is armed"), d.Bool("tired"), d.Int("wood")
	ammo := d.Int("ammo").Sense(func(b *boss) int { return b.Ammo })
	place, stance := d.Enum("place", "keep", "gate").Sense(func(b *boss) string { return b.Place }), d.Enum("stance", "low", "high")
	d.Assume(armed.Set(), wood.Set(3), stance.Set("high"))
	d.Action("chop").
		Needs(armed.True(), tired.False(), wood.Below(9), wood.AtMost(8), wood.IsNot(7), ammo.Above(0), ammo.Is(2), place.Is("keep"), stance.IsNot("low")).
		Gives(wood.Add(2), ammo.Add(-1), tired.Set(), armed.Clear(), place.Set("gate")).Cost(2).If(hurt).RetryAfter(3 * time.Second).Runs(roars)
	d.Action("burn").Needs(tired.True()).Gives(wood.Set(0), tired.Clear()).CostFrom(func(b *boss) float64 { return b.Distance }).BackOff(2*time.Second, time.Minute).Runs(idles)
	stock := d.Goal("stock", wood.AtLeast(4)).Priority(1).ScoreFrom(func(b *boss) float64 { return b.HP }).If(hurt).Budget(99).Within(1.5).BackOff(time.Second, 9*time.Second)
	return goap.Planner(d, stock).Fallback(idles).Margin(0.2).Slice(50).Finishes()
}

func TestFilesGiveTheNodesThatGoDoes(t *testing.T) {
	for text, twin := range twins() {
		want, err := brain.Compile(twin)
		require.NoError(t, err, text)
		got, err := compile(registry(), twinVariables+"brain: "+text)
		if assert.NoError(t, err, text) {
			assert.Equal(t, outline(want), outline(got), text)
		}
	}
}

// notInFiles lists what a file has no use for, or writes in another way.
var notInFiles = []string{
	"bt.Equals", "hfsm.New", // "x == 1", and fsm.New
	"bt.Resettable", // a slot for a game's own node
	// The Context forms of these serve.
	"utility.Consider", "utility.ConsiderTarget", "utility.NewTargets", "utility.Targets.Where",
	"utility.Consideration.WeightFrom", "utility.Option.WeightFrom", "utility.Option.RankFrom",
	"goap.Effect.ForAll", // one generic function calls it and Condition.ForAll
	"goap.Action.CostFrom", "goap.Goal.ScoreFrom", "goap.Bool.Sense", "goap.Int.Sense", "goap.Enum.Sense",
	"goap.NewTargets", "goap.Targets.Where", "goap.CostOf", "goap.CostBetween", "goap.Targets.Step",
	"goap.Holder.", "goap.Relation.", "goap.TargetBool.", "goap.TargetInt.", // their sensors are given with the type erased
	"utility.ConsiderAmount", "utility.Targets.Reserve", // an expression, and "claim"
	"utility.NewChooser", "utility.Chooser.", "utility.Curve.At", "goap.NewSolver", "goap.Solver.", // for use with no brain
}

// TestEveryConstructorIsInTheFormat goes by names: the files that read a
// paradigm must mention each function, and each method once for each type that has it.
func TestEveryConstructorIsInTheFormat(t *testing.T) {
	checked := 0
	for pkg, readers := range map[string][]string{
		"bt":  {"internal/keyword/*.go", "internal/build/b*.go", "internal/build/condition.go", "internal/registry/types.go"},
		"fsm": {"internal/build/machine.go"}, "hfsm": {"internal/build/machine.go", "internal/build/condition.go"},
		"utility": {"internal/build/reasoner.go", "internal/registry/targets.go"}, "goap": {"internal/build/planner*.go"},
	} {
		uses := map[string]int{}
		for _, file := range sources(t, readers...) {
			ast.Inspect(file, func(n ast.Node) bool {
				if s, ok := n.(*ast.SelectorExpr); ok {
					if x, ok := s.X.(*ast.Ident); ok && x.Name == pkg {
						uses[pkg+"."+s.Sel.Name]++
					} else {
						uses[s.Sel.Name]++
					}
				}
				return true
			})
		}
		for _, file := range sources(t, "../"+pkg+"/*.go") {
			for _, decl := range file.Decls {
				f, ok := decl.(*ast.FuncDecl)
				if !ok || !f.Name.IsExported() || f.Name.Name == "Build" || f.Name.Name == "String" {
					continue
				}
				name, key := pkg+"."+f.Name.Name, pkg+"."+f.Name.Name
				if f.Recv != nil {
					receiver := firstIdent(f.Recv.List[0].Type)
					if !receiver.IsExported() {
						continue
					}
					name, key = pkg+"."+receiver.Name+"."+f.Name.Name, f.Name.Name
				}
				if !slices.ContainsFunc(notInFiles, func(e string) bool { return e == name || strings.HasSuffix(e, ".") && strings.HasPrefix(name, e) }) {
					assert.Positive(t, uses[key], "no file can use %s; add it to the format and to twins, or to notInFiles", name)
					uses[key]--
					checked++
				}
			}
		}
	}
	assert.Greater(t, checked, 100)
}

func firstIdent(n ast.Node) (first *ast.Ident) {
	ast.Inspect(n, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && first == nil {
			first = id
		}
		return true
	})
	return first
}

func sources(t *testing.T, patterns ...string) (parsed []*ast.File) {
	for _, pattern := range patterns {
		names, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, name := range names {
			if !strings.HasSuffix(name, "_test.go") {
				file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
				require.NoError(t, err)
				parsed = append(parsed, file)
			}
		}
	}
	return parsed
}

// TestEveryNodeHasADecisionAboutXML relies on the twins, which the test above holds to every constructor.
func TestEveryNodeHasADecisionAboutXML(t *testing.T) {
	built := map[*keyword.Keyword]bool{}
	for text := range twins() {
		o := mustCompile(t, twinVariables+"brain: "+text).Outline()
		root := &o.Nodes[0]
		if syntax.CallOf(root) != nil {
			continue
		}
		word := keyword.OfKind(root.Kind)
		require.NotNil(t, word, "%s makes a %q, which XML would take for the game's; list that in the Kinds of its keyword", text, root.Kind)
		built[word] = true
		_, err := btcpp.Export(o)
		assert.Equal(t, word.XML == keyword.Refused, strings.Contains(fmt.Sprint(err), fmt.Sprintf("no equivalent of %q", root.Kind)), "%s: %v", text, err)
	}
	built[keyword.Behaviours["cancelsend"]] = true // Go has Context.CancelSend, and no node
	for _, word := range keyword.Behaviours {
		assert.NotZero(t, word.XML, "say how %q is exported", word.Name())
		assert.True(t, word.XML != keyword.AsTag || word.Tag != "", "give %q a tag", word.Name())
		assert.True(t, built[word] || word.Kinds != nil && len(word.Kinds) == 0, "add %q to twins", word.Name())
	}
}
