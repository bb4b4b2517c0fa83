package bt_test

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
)

type (
	agent = struct{}
	tree  = brain.Behaviour[agent]
	ctx   = brain.Context[agent]
	log   = braintest.Log[agent]
)

var (
	yes  = brain.If("yes", func(agent) bool { return true })
	no   = brain.If("no", func(agent) bool { return false })
	noop = brain.Do("noop", func(*ctx) {})
	busy = brain.Action("busy", func(*ctx) brain.Status { return brain.Running })

	number  = brain.NewKey[int]("number")
	other   = brain.NewKey[int]("other")
	numbers = brain.NewKey[[]int]("numbers")
)

// scene steps a tree, a second a frame, and checks the calls that its leaves get.
type scene struct {
	*braintest.Stepper[agent]
	t   *testing.T
	log *log
}

func stage(t *testing.T, l *log, root tree, variables ...brain.Variable) *scene {
	t.Helper()
	s := braintest.New(t, agent{}, root, variables...)
	s.Delta = time.Second
	return &scene{s, t, l}
}

// calls checks the calls since the last check.
func (s *scene) calls(want string) {
	s.t.Helper()
	assert.Equal(s.t, want, strings.Join(s.log.Take(), ", "))
}

// frames checks one frame for each of its arguments, which are such as "R: start a, update a".
func (s *scene) frames(want ...string) {
	s.t.Helper()
	got := make([]string, len(want))
	for i := range want {
		got[i] = strings.TrimSpace(s.Steps(1) + ": " + strings.Join(s.log.Take(), ", "))
	}
	assert.Equal(s.t, want, got)
}

func compile(t *testing.T, root tree, variables ...brain.Variable) *brain.Definition[agent] {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def
}

func (s *scene) reload(root tree) {
	s.t.Helper()
	_, err := s.Brain.Reload(agent{}, compile(s.t, root))
	require.NoError(s.t, err)
}

// hosts has every node of the package that takes a child, each with the child
// where it runs from the first frame.
func hosts(x tree) map[string]tree {
	return map[string]tree{
		"sequence": bt.Sequence(noop, x), "selector": bt.Selector(no, x),
		"reactive sequence": bt.ReactiveSequence(yes, x), "reactive selector": bt.ReactiveSelector(no, x),
		"guard": bt.Guard(yes, x), "if then else": bt.IfThenElse(no, noop, x), "while do else": bt.WhileDoElse(yes, x, noop),
		"switch": bt.Switch(bt.Case(no, noop), bt.Default(x)), "parallel": bt.Parallel(noop, x),
		"random sequence": bt.RandomSequence(noop, x), "random selector": bt.RandomSelector(no, x),
		"weighted selector": bt.WeightedSelector(bt.Weight(2, no), bt.Weight(0.5, x)), "memory sequence": bt.MemorySequence(noop, x),
		"skip if": bt.SkipIf(no, x), "only while": bt.OnlyWhile(yes, x), "once then skip": bt.OnceThenSkip(x),
		"async sequence": bt.AsyncSequence(x, noop), "async selector": bt.AsyncSelector(x, no), "step through": bt.StepThrough(numbers, number, x),
		"with hooks": bt.WithHooks(x, bt.Hooks[agent]{OnFinish: func(*ctx) {}}),
		"invert":     bt.Invert(x), "succeed": bt.Succeed(x), "fail": bt.Fail(x),
		"repeat": bt.Repeat(3, x), "retry": bt.Retry(3, x), "forever": bt.Forever(x),
		"repeat at once": bt.RepeatAtOnce(3, x), "retry at once": bt.RetryAtOnce(3, x), "loop at once": bt.LoopAtOnce(3, x), "limit finished": bt.LimitFinished(50, x),
		"until failure": bt.UntilFailure(x), "until success": bt.UntilSuccess(x), "keep running": bt.KeepRunning(x),
		"once": bt.Once(x), "limit": bt.Limit(50, x), "chance": bt.Chance(1, x), "reset on leaving": bt.ResetOnLeaving(bt.Once(x)),
		"timeout": bt.Timeout(time.Minute, x), "delay": bt.Delay(0, x), "service": bt.Service(time.Second, noop, x),
		"cooldown": bt.Cooldown(2*time.Second, x), "cooldown on failure": bt.CooldownOnFailure(2*time.Second, x),
		"cooldown on end": bt.CooldownOnEnd(2*time.Second, x), "interrupt": bt.Interrupt(x, noop).On("stun").When(no),
		"subtree": bt.Subtree("sub", x, number.Is(7), other.From(number), numbers), "for each": bt.ForEach(numbers, number, x),
	}
}

func leaves() map[string]tree {
	return map[string]tree{
		"wait": bt.Wait[agent](time.Second), "random wait": bt.RandomWait[agent](time.Second, 3*time.Second),
		"wait until": bt.WaitUntil(yes), "wait for event": bt.WaitForEvent[agent]("stun"), "receive": bt.Receive[agent]("stun", number),
		"send": bt.Send[agent]("stun"), "send value": bt.SendValue[agent]("stun", other),
		"set": bt.Set[agent](number, 7), "clear": bt.Clear[agent](number), "copy": bt.Copy[agent](number, other),
		"push": bt.Push[agent](numbers, other), "pop": bt.Pop[agent](numbers, number),
	}
}

var stocked = []brain.Variable{numbers.Is([]int{1, 2}), other.Is(3)}

func TestEveryHostAbortsItsChildOnce(t *testing.T) {
	l := new(log)
	for kind, host := range hosts(bt.Sequence(l.Leaf("a", "R"))) {
		t.Run(kind, func(t *testing.T) {
			s := stage(t, l, bt.ReactiveSequence(l.If("c", "SF"), host), stocked...)
			s.frames("R: test c, start a, update a", "F: test c, abort a", "F: test c")
			s.Stop()
			s.calls("")
		})
	}
}

func TestEveryHostPassesOnSuspensionsAndWindows(t *testing.T) {
	l := new(log)
	for kind, host := range hosts(brain.Commit(l.Leaf("a", "R"))) {
		t.Run(kind, func(t *testing.T) {
			s := stage(t, l, bt.ReactiveSequence(l.If("c", "SF"), host), stocked...)
			s.frames("R: test c, start a, update a", "R: update a")
			require.NoError(t, s.Brain.Suspend(agent{}))
			s.frames("R: suspend a")
			require.NoError(t, s.Brain.Resume(agent{}))
			s.frames("R: resume a, update a")
		})
	}
}

func TestNoNodeAllocatesInASteadyFrame(t *testing.T) {
	beat := brain.Action("beat", func(c *ctx) brain.Status { return brain.Status(1 + c.Rand().IntN(3)) })
	all := hosts(beat)
	for kind, leaf := range leaves() {
		all[kind] = leaf
	}
	all["push"] = bt.Sequence(all["push"], all["pop"])
	all["conditions"] = bt.Parallel(bt.IsSet[agent](other), bt.Equals[agent](other, 3), brain.Not(bt.IsEmpty[agent](numbers)))
	all["windows"] = bt.ReactiveSelector(no, bt.Parallel(brain.Commit(beat), bt.Sequence(brain.Commit(beat), beat)).SucceedAt(1))
	all["interrupted"] = bt.Parallel(bt.Interrupt(busy, beat).On("stun"), bt.Forever(bt.Delay(3*time.Second, all["send"])))
	delete(all, "send value") // an event's value is boxed
	for kind, root := range all {
		mind := compile(t, root, stocked...).New(1)
		frames := func() {
			for range 50 {
				if _, err := mind.Update(agent{}, time.Second); err != nil {
					t.Fatal(err)
				}
			}
		}
		assert.Zero(t, testing.AllocsPerRun(3, frames), kind)
	}
}

func TestKindsAndParams(t *testing.T) {
	params := map[string]string{
		"parallel": "successes=2 failures=1", "weighted selector": "weights=2 0.5", "repeat": "times=3", "retry": "attempts=3",
		"repeat at once": "times=3", "retry at once": "attempts=3", "loop at once": "times=3", "limit finished": "runs=50",
		"limit": "runs=50", "chance": "probability=1", "timeout": "duration=1m0s", "delay": "duration=0s", "service": "interval=1s",
		"cooldown": "duration=2s", "cooldown on failure": "duration=2s", "cooldown on end": "duration=2s",
		"interrupt": "event=stun restart=false force=false", "subtree": "number=7 other={number} numbers=",
		"step through": "list=numbers item=number",
		"for each":     "stack=numbers item=number", "wait": "duration=1s", "random wait": "minimum=1s maximum=3s",
		"wait for event": "event=stun", "receive": "event=stun to=number", "send": "event=stun", "send value": "event=stun from=other",
		"set": "key=number value=7", "clear": "key=number", "copy": "to=number from=other",
		"push": "stack=numbers from=other", "pop": "stack=numbers to=number",
	}
	for _, nodes := range []map[string]tree{hosts(busy), leaves()} {
		for kind, node := range nodes {
			root := compile(t, node, stocked...).Outline().Nodes[0]
			var got []string
			for _, p := range root.Params {
				got = append(got, p.Name+"="+p.Value)
			}
			assert.Equal(t, kind, root.Kind)
			assert.Equal(t, params[kind], strings.Join(got, " "), kind)
		}
	}
}

func TestANilChildIsAMistakeInEveryHost(t *testing.T) {
	for kind, host := range hosts(nil) {
		_, err := brain.Compile(bt.Sequence(host))
		assert.ErrorContains(t, err, "the behaviour is nil", kind)
	}
}

func TestMistakes(t *testing.T) {
	loop := []any{nil}
	loop[0] = loop
	for want, bad := range map[string]tree{
		"sequence: it has no children":                              bt.Sequence[agent](),
		"reactive selector: it has no children":                     bt.ReactiveSelector[agent](),
		"parallel: it has no children":                              bt.Parallel[agent]().SucceedAt(1),
		"random selector: it has no children":                       bt.RandomSelector[agent](),
		"weighted selector: it has no children":                     bt.WeightedSelector[agent](),
		"memory sequence: it has no children":                       bt.MemorySequence[agent](),
		"switch: it has no branches":                                bt.Switch[agent](),
		"switch: branch 1 of 2 is a Default":                        bt.Switch(bt.Default(noop), bt.Case(yes, noop)),
		"while do else/condition: the condition is missing":         bt.WhileDoElse(nil, noop, noop),
		"guard/condition: the condition is missing":                 bt.Guard(brain.Condition[agent]{}, noop),
		"parallel: SucceedAt is 3; give 1 to 2":                     bt.Parallel(noop, noop).SucceedAt(3),
		"parallel: FailAt is 0":                                     bt.Parallel(noop, noop).FailAt(0),
		"repeat: the number of times is -1; give 0 to":              bt.Repeat(-1, noop),
		"retry: the number of attempts is -1":                       bt.Retry(-1, noop),
		"limit: the number of runs is -2":                           bt.Limit(-2, noop),
		"timeout: the duration is -1s":                              bt.Timeout(-time.Second, noop),
		"delay: the duration is -1s":                                bt.Delay(-time.Second, noop),
		"cooldown: the duration is -1s":                             bt.Cooldown(-time.Second, noop),
		"service: the interval is -1s":                              bt.Service(-time.Second, noop, noop),
		"wait: the duration is -1s":                                 bt.Wait[agent](-time.Second),
		"random wait: the minimum, 2s, is more than":                bt.RandomWait[agent](2*time.Second, time.Second),
		"chance: the probability is 25":                             bt.Chance(25, noop),
		"chance: the probability is NaN":                            bt.Chance(math.NaN(), noop),
		"weighted selector: the weight of child 1 is NaN":           bt.WeightedSelector(bt.Weight(math.NaN(), noop)),
		"weighted selector: the weight of child 2 is -1":            bt.WeightedSelector(bt.Weight(1, noop), bt.Weight(-1, noop)),
		"weighted selector: the weights add up to 0":                bt.WeightedSelector(bt.Weight(0, noop)),
		"weighted selector: the weights add up to +Inf":             bt.WeightedSelector(bt.Weight(math.MaxFloat64, noop), bt.Weight(math.MaxFloat64, noop)),
		"interrupt: nothing interrupts it":                          bt.Interrupt(noop, noop),
		"send: the event has no name":                               bt.Send[agent](""),
		"subtree: the subtree has no name":                          bt.Subtree("", noop),
		"set: the key is the zero Key":                              bt.Set[agent](brain.Key[int]{}, 1),
		`set: cannot copy the value for "any"`:                      bt.Set[agent](brain.NewKey[[]any]("any"), loop),
		"any == [1]: type []int cannot be compared":                 bt.Equals[agent, any](brain.NewKey[any]("any"), []int{1}),
		`sequence/clear[2]: the key "number" is used for type bool`: bt.Sequence(bt.Clear[agent](number), bt.Clear[agent](brain.NewKey[bool]("number"))),
	} {
		_, err := brain.Compile(brain.Named("boss", bt.Selector(bad)))
		assert.ErrorContains(t, err, "boss/"+want)
	}
}

func TestATreeThatIsTooDeepIsRefused(t *testing.T) {
	for kind := range hosts(noop) {
		deep := noop
		for range 1001 {
			deep = bt.Invert(deep)
		}
		_, err := brain.Compile(hosts(deep)[kind])
		assert.ErrorContains(t, err, "nest more than 1000 deep", kind)
	}
}

func TestChangingTheArgumentsLaterChangesNothing(t *testing.T) {
	l := new(log)
	children := []tree{l.Leaf("a", "R"), l.Leaf("b", "S")}
	race := bt.Parallel(children...)
	children[0] = nil
	s := stage(t, l, race)
	race.SucceedAt(1)
	s.frames("R: start a, update a, start b, update b, end b")
}

// declines collects why nodes refuse their children.
type declines []string

func (d *declines) Observe(r brain.Record) {
	if r.Kind == brain.Declined {
		*d = append(*d, r.Outline.Path(r.Node)+": "+r.Text)
	}
}

func TestObserversAreToldWhyAChildIsRefused(t *testing.T) {
	for want, root := range map[string]tree{
		"cooldown: cooling down, with 4s left":       bt.Cooldown(5*time.Second, noop),
		"limit: has reached its limit of 1":          bt.Limit(1, noop),
		"once: has had its one run":                  bt.Once(noop),
		"chance: lost a draw with a chance of 0.001": bt.Chance(0.001, noop),
		"timeout: timed out after 1s":                bt.Timeout(time.Second, busy),
		"switch: no case holds":                      bt.Switch(bt.Case(no, noop)),
		"interrupt: interrupted":                     bt.Interrupt(busy, busy).When(yes),
		"pop: numbers is empty":                      bt.Pop[agent](numbers, number),
		"copy: other is not set":                     bt.Copy[agent](number, other),
	} {
		s, told := stage(t, nil, root), new(declines)
		s.Brain.Observe(told)
		s.Steps(2)
		assert.Contains(t, *told, want)
	}
}

// tamper runs a tree for a frame, and loads its save after an edit to the JSON.
func tamper(t *testing.T, root tree, pattern, replacement string) error {
	t.Helper()
	s := stage(t, nil, root, stocked...)
	s.Step()
	save, err := s.Brain.Save()
	require.NoError(t, err)
	text, err := json.Marshal(save)
	require.NoError(t, err)
	require.Regexp(t, pattern, string(text))
	require.NoError(t, json.Unmarshal(regexp.MustCompile(pattern).ReplaceAll(text, []byte(replacement)), &save))
	return s.Brain.Load(save)
}

func TestImpossibleSavesAreRefused(t *testing.T) {
	// A Once that has had its run is in the save without running, and so can be made to.
	const idle, runs = `("kind":"once","id":\d+)`, `$1,"status":"running"`
	done, failed := bt.Once(noop), bt.Once(no)
	for i, row := range []struct {
		root                       tree
		pattern, replacement, want string
	}{
		{bt.Sequence(done, busy), idle, runs, "2 of its children are running"},
		{bt.ReactiveSelector(failed, busy), idle, runs, "2 of its children are running"},
		{bt.MemorySequence(done, busy), idle, runs, "2 of its children are running"},
		{bt.Parallel(done, busy), idle, runs, "has given its result is still running"},
		{bt.Parallel(noop, busy), `"result in parallel":2`, `"result in parallel":9`, "kept Status(9)"},
		{bt.Parallel(noop, busy), `"outcome":0`, `"outcome":1`, "kept running"},
		{bt.Service(0, noop, busy), `"outcome":0`, `"outcome":4`, "kept aborted"},
		{bt.Once(busy), `"status":"running","children"`, `"status":"running","slots":{"result":1},"children"`, "kept running"},
		{bt.Repeat(3, noop), `"count":1`, `"count":3`, "its count is 3, and can only be 0 to 2"},
		{bt.Retry(3, no), `"count":1`, `"count":-1`, "its count is -1"},
		{bt.Limit(2, busy), `"runs":1`, `"runs":-1`, "its count is -1"},
		{bt.RandomSequence(busy), `"tried":false`, `"tried":true`, "has had its turn"},
		{bt.RandomWait[agent](5, 5), `"duration":5`, `"duration":6`, "not between 5ns and 5ns"},
		{bt.ForEach(numbers, number, busy), `"left":1`, `"left":-1`, "-1 items left"},
		{bt.Interrupt(busy, busy).When(yes), `"Reacting":true`, `"Reacting":false`, "has not been interrupted"},
		{bt.Interrupt(busy, busy).When(no), `"Reacting":false`, `"Reacting":true`, "its child is still running"},
	} {
		assert.ErrorContains(t, tamper(t, row.root, row.pattern, row.replacement), row.want, "row %d", i)
	}
}
