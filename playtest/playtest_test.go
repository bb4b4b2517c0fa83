package playtest_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/playtest"
)

var stubs = playtest.Game[struct{}]{Registry: func() *load.Registry[struct{}] { return load.NewRegistry[struct{}]().Stub() }}

// reader has a test as t.yaml, beside the ogre and another brain as b.yaml.
func reader(tb testing.TB, brain, test string) load.Reader {
	tb.Helper()
	ogre, err := os.ReadFile("testdata/ogre.yaml")
	require.NoError(tb, err)
	return load.Reader{FS: fstest.MapFS{"ogre.yaml": {Data: ogre}, "b.yaml": {Data: []byte("wits: 1\n" + brain)}, "t.yaml": {Data: []byte(test)}}}
}

func loaded[A any](t *testing.T, g playtest.Game[A], brain, test string) *playtest.Test {
	t.Helper()
	loaded, err := playtest.Load(g, reader(t, brain, test), "t.yaml")
	require.NoError(t, err, test)
	return loaded
}

// failures returns the time and the text of each.
func failures(t *testing.T, test *playtest.Test) string {
	t.Helper()
	report, err := test.Run(context.Background(), nil)
	require.NoError(t, err)
	var lines []string
	for _, f := range report.Failures {
		lines = append(lines, fmt.Sprint(f.Time, " ", f.Text))
	}
	return strings.Join(lines, "\n")
}

// The ogre swings until it is stunned at 1s, reels until 2.1s, is angry from 3.1s, and dies at 4s.
const fight = `brain: ogre.yaml
actions: {swing: 5s, roar: instant}
steps:
  - {at: 0s, set: {hp: 1}, choose: {random selector: swing}}
  - {at: 1s, send: stunned}
  - {at: 3s, set: {hp: 0.4}}
  - {at: 4s, send: killed}
`

func TestEachClaimHoldsFirstWhenItShould(t *testing.T) {
	for claim, at := range map[string]string{
		"calm": "100ms", "{running: [fight, reel]}": "1.1s", "{running: [swing, reel]}": "", "{suspended: swing}": "1s",
		"{not running: [calm, angry, reel]}": "1s", "{started: roar}": "3.1s", "roar": "3.1s", "angry/swing": "3.1s", "/dead": "4s", "stomp": "",
		"hp < 0.5": "3.1s", "hp < 0.5 and now > 3.5s": "3.6s", `'time_in("angry") >= 500ms'`: "3.6s", "{check: {held: hp < 0.5, for: 300ms}}": "3.4s",
		"{running: swing, after: reel}": "2.1s", "{after: {after: calm}}": "300ms", "{any: [dead, reel]}": "1.1s", "{not: fight}": "4s", "[calm, now > 1s]": "2.1s",
	} {
		got, _, _ := strings.Cut(failures(t, loaded(t, stubs, "", fight+"never:\n  - "+claim)), " ")
		assert.Equal(t, at, got, claim)
	}
}

func TestClaimsOverTime(t *testing.T) {
	for more, want := range map[string]string{
		"  - {at: 3s, expect: angry}":                                         "3s expected angry",
		"  - {at: 3s, within: 100ms, expect: angry}":                          "",
		"  - {at: 2s, within: 1s, expect: angry}":                             "3s expected angry within 1s of 2s",
		"  - {at: 3.1s, for: 800ms, expect: angry}":                           "",
		"  - {at: 3.1s, for: 1s, expect: angry}":                              "4s expected angry for 1s from 3.1s",
		"  - {at: 0s, expect: calm}":                                          "0s expected calm",
		"  - {at: 2s, expect: {reachable: dead}}\nevents: killed":             "",
		"  - {at: 3.5s, expect: {reachable: calm}}\ninputs: {hp: [1]}":        "3.5s expected {reachable: calm}",
		"whenever: {on: killed, expect: dead}":                                "",
		"whenever: {on: stunned, within: 1.1s, expect: calm}":                 "",
		"whenever: {on: stunned, within: 1s, expect: calm}":                   "2s the rule {on: stunned, within: 1s, expect: calm} is broken",
		"whenever: {when: reel, within: 1.5s, expect: dead}":                  "2.6s the rule {when: reel, within: 1.5s, expect: dead} is broken",
		"whenever: {while: reel, within: 1.5s, expect: dead}":                 "",
		"whenever: {on: stunned, when: angry, expect: dead}\nevents: stunned": "",
	} {
		assert.Equal(t, want, failures(t, loaded(t, stubs, "", fight+more)), more)
	}
}

func TestARunNotesWhatItDidNotTestAndCountsTheSeedsThatFail(t *testing.T) {
	test := loaded(t, stubs, "", "brain: ogre.yaml\nseeds: 40\nlength: 100ms\nsteps: {at: 0s, set: {hp: 1}}\nnever: stomp\nwhenever: {on: killed, expect: dead}\nalways reachable: dead\nevents: killed")
	report, err := test.Run(context.Background(), nil)
	require.NoError(t, err)
	require.Len(t, report.Failures, 1)
	assert.InDelta(t, 20, report.Failures[0].Seeds, 10)
	assert.Equal(t, "[t.yaml:6:11: no step began this rule, so only exploring tests it t.yaml:7:19: only exploring shows that dead is always reachable]", fmt.Sprint(report.Notes))

	ctx, stop := context.WithCancel(context.Background())
	stop()
	_, err = test.Run(ctx, nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestMistakesAreRefusedInPlace(t *testing.T) {
	for more, says := range map[string]string{
		"never: phase 4":                                       `2:8: nothing in the brain is called "phase 4"`,
		"never: {running: angry/swung}":                        `did you mean "angry/swing"?`,
		"never: [hp < 1, hp > 2, hpp < 1, hp == 3]":            `2:25: the brain has no "hpp"; did you mean "hp"?`,
		"never: {check: armed}":                                `2:16: the brain has no "armed"`,
		"never: hp <":                                          "t.yaml:2:",
		"never: {runing: calm}":                                `did you mean "running"?`,
		"never: [{}]":                                          "the claim is empty",
		"never: {running: []}":                                 "the claim is empty",
		"never: {reachable: dead}":                             `"reachable" is for the "expect" of a step`,
		"actions: {roar: 0s}\nnever: {running: roar}":          `"roar" takes no time`,
		"actions: {swung: 1s}":                                 `no action "swung"; did you mean "swing"?`,
		"actions: {reel: 1s}":                                  `"reel" is no action of the game's`,
		"actions: {swing: 1}":                                  "has no unit",
		"inputs: {hpp: [1]}":                                   `no variable "hpp"`,
		"inputs: {hp: []}":                                     "the input has 0 values",
		"inputs: {hp: [full]}":                                 "is not a number",
		"events: [stuned]":                                     `nothing in the brain listens for "stuned"; did you mean "stunned"?`,
		"events: [{value: 1}]":                                 "the event has no name",
		"steps: {at: 1s, send: kiled}":                         `did you mean "killed"?`,
		"steps: {at: 1s, within: 1s, send: killed}":            "the time belongs to no claim",
		"steps: {at: 1s, within: 1s, for: 1s, expect: calm}":   "both",
		"steps: {at: 1s, for: 1s, expect: calm}\nlength: 1.5s": "before this step is over",
		"steps: {at: 1s, choose: {random selector: swung}}":    `no outcome "swung"; did you mean "swing"?`,
		"whenever: {expect: dead}":                             "nothing to begin it",
		"whenever: {on: killed}":                               "claims nothing",
		"always succeed: [swung]":                              `did you mean "swing"?`,
		"seeds: 0":                                             "give one from 1 to 100000",
		"seeds: 100000\nlength: 1h":                            "more than 10000000 frames",
		"subtree: none":                                        `no subtree "none"`,
		"never: " + strings.Repeat("{not: ", 60) + "calm" + strings.Repeat("}", 60): "nested more than 50 deep",
		"never: [" + strings.Repeat("calm, ", 6000) + "]":                           "more than 10000 parts",
	} {
		_, err := playtest.Load(stubs, reader(t, "", "brain: ogre.yaml\n"+more), "t.yaml")
		assert.ErrorContains(t, err, says)
	}
	for test, says := range map[string]string{
		"seed: 1": "the test has no brain", "brain: /ogre.yaml": "empty or absolute", "brain: orge.yaml": `1:8: there is no file "orge.yaml"`,
		"brain: b.yaml\nactions: {rest: 1s}": `"rest" is a name for the game's action "pose"`, "brain: b.yaml\ninputs: {n: 1}": "belongs to a subtree", "[": "t.yaml:",
	} {
		_, err := playtest.Load(stubs, reader(t, "subtrees: {rest: {commit: pose}}\nbrain: [rest, {subtree: s, variables: {n: 0}, do: {check: n > 0}}]", test), "t.yaml")
		assert.ErrorContains(t, err, says)
	}
	_, err := playtest.Load(playtest.Game[int]{}, load.Reader{}, "")
	assert.ErrorContains(t, err, "no Registry")
}

// replays checks that exploring finds a violation, and that its counterexample fails at the time that it says.
func replays[A any](t *testing.T, g playtest.Game[A], brain, test string) playtest.Finding {
	t.Helper()
	found, err := loaded(t, g, brain, "brain: b.yaml\n"+test).Explore(context.Background(), 10_000, nil)
	require.NoError(t, err)
	require.NotEmpty(t, found.Findings, brain)
	f := found.Findings[0]
	at, _, _ := strings.Cut(failures(t, loaded(t, g, brain, string(f.Counterexample("b.yaml")))), " ")
	require.NotEmpty(t, at, "%s", f.Counterexample("b.yaml"))
	assert.Contains(t, f.Text, " "+at)
	return f
}

func TestCounterexamplesReplay(t *testing.T) {
	for brain, c := range map[string][2]string{
		"brain: {random sequence: [a, a, [{check: x}, {random selector: [b, c]}]]}": {"inputs: {x: true}\nnever: c",
			"{at: 0s, set: {x: true}, choose: {random sequence: sequence, random selector: c}}"},
		"brain: {random selector: [a, {random selector: [b, c]}]}":              {"never: c", "{at: 0s, choose: {/random selector: random selector, /random selector/random selector: c}}"},
		"brain: {selector: [{repeat: 2, do: a}, b]}":                            {"actions: {a: instant}\nnever: b", "{at: 0s, choose: {a: failure}}"},
		"brain: {selector: [{timeout: 300ms, do: {wait: [0s, 300ms]}}, b]}":     {"never: b", "{at: 0s, choose: {wait: 300ms}}"},
		"variables: {v: {type: text}}\nbrain: [{check: {not: {is set: v}}}, b]": {"inputs: {v: [x, null]}\nnever: b", "{at: 0s, clear: [v]}"},
		`brain: [{check: 'mood == "a, b: #"'}, b]`:                              {"inputs: {mood: ['null', 'a, b: #']}\nnever: b", `{at: 0s, set: {mood: "a, b: #"}}`},
		"brain: {machine: {states: {a: {transitions: [{on: hit, if: event.value > 3, go to: b}]}, b: {}}}}": {
			"events: [{send: hit, value: 1}, {send: hit, value: 5}]\nalways reachable: a", "{at: 0s, send: hit, value: 5}"},
		"brain: {reasoner: {options: {a: {do: a, consider: {input: hp / hp}}}}}": {"inputs: {hp: [1, 0]}", "{at: 0s, set: {hp: 0}}"},
	} {
		assert.Equal(t, c[1], strings.Join(replays(t, stubs, brain, c[0]).Steps, " "))
	}
}

type Knight struct {
	Health float64 `load:"hp"`
	Foe    *Ogre   `wits:"shared"`
	Steps  int
	fear   float64
}

var knights = playtest.Game[*Knight]{
	Registry: func() *load.Registry[*Knight] {
		r := load.NewRegistry[*Knight]()
		r.If("sees foe", func(*Knight) bool { return false })
		r.Input("fear", func(k *Knight) float64 { return k.fear })
		r.Do("flee", func(*brain.Context[*Knight]) {})
		r.Do("roll", func(c *brain.Context[*Knight]) { c.Agent.Steps = c.Rand().IntN(8) })
		r.Do("trip", func(*brain.Context[*Knight]) { panic("tripped") })
		return r
	},
	Set: map[string]func(*Knight, load.Value) error{"fear": func(k *Knight, to load.Value) error { return to.Decode(&k.fear) }},
}

func TestStepsSetWhatIsTheGames(t *testing.T) {
	const brain = "brain: [{check: [sees foe, fear > 1, hp == 3, foe.hp == 4, steps == 2]}, flee]"
	g := knights
	g.Tick = func(k *Knight, _ time.Duration) { k.Steps++ }
	const test = "brain: b.yaml\nnever: flee\nsteps:\n  - {at: 0s, set: {sees foe: true, fear: 2, hp: 3, foe.hp: 4}}\n"
	assert.Equal(t, "200ms flee is never to hold, and it does", failures(t, loaded(t, g, brain, test)))
	for _, name := range []string{"sees foe", "hp"} {
		assert.Empty(t, failures(t, loaded(t, g, brain, test+"  - {at: 100ms, clear: "+name+"}")))
	}
	assert.Contains(t, failures(t, loaded(t, g, brain, test+"  - {at: 0s, set: {fear: much}}")), "is not a number")
	assert.Equal(t, "0s fault: panic: tripped", failures(t, loaded(t, g, "brain: trip", "brain: b.yaml")))
	_, err := playtest.Load(g, reader(t, brain, test+"  - {at: 0s, set: {feer: 1}}"), "t.yaml")
	assert.ErrorContains(t, err, `did you mean "fear"?`)
}

func TestTheRealGameIsExplored(t *testing.T) {
	f := replays(t, knights, "brain: [{check: [fear > 1, hp < 1]}, roll, {check: steps == 5}, flee]", "inputs: {fear: [0, 2], hp: [1, null]}\nnever: flee")
	assert.Regexp(t, `set: \{fear: 2\}.*clear: \[hp\].*choose: \{roll: seed \d+\}`, strings.Join(f.Steps, " "))

	test := loaded(t, knights, "brain: [sees foe, flee]", "brain: b.yaml\ninputs: {sees foe: [true]}\nsteps: {at: 1s, expect: {not: {reachable: flee}}}")
	_, err := test.Explore(context.Background(), 0, nil)
	assert.ErrorContains(t, err, "which a search cannot set")
	assert.Contains(t, failures(t, test), "there is no telling")
}

type log []string

func (*log) Helper()                             {}
func (l *log) Errorf(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }
func (*log) Logf(string, ...any)                 {}

func TestCheckFailsTheTest(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"b.yaml": "wits: 1\nbrain: flee", "a.test.yaml": "brain: b.yaml\nnever: flee", "b.test.yaml": "seed: 1"} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	var got log
	playtest.Check(&got, knights, "*.test.yaml", "none/*")
	require.Len(t, got, 3)
	assert.Contains(t, got[0], "a.test.yaml:2:8: seed 1, at 100ms (frame 1): flee is never to hold, and it does\n    doing: flee")
	assert.Contains(t, got[1], "the test has no brain")
	assert.Contains(t, got[2], "no file matches")
}

func TestAScenarioTakesFlags(t *testing.T) {
	r := reader(t, "variables: {a=b: 0, to: {type: list of int}}\nbrain: x", "dt: 1s\nsteps: [{at: 0s, set: {a=b: 1}}, {at: 9s, result: {x: failure}}]")
	def, err := stubs.Registry().Load(r.FS, "b.yaml")
	require.NoError(t, err)
	file, err := playtest.Read(r, "t.yaml")
	require.NoError(t, err)
	s, err := file.Scenario(def.Outline(), playtest.Flags{Seed: "7", DT: "9s", Set: []string{"a=b=2", "to=1;2"}})
	require.NoError(t, err)
	assert.ErrorContains(t, s.Missed(time.Second), "before this step")
	assert.Nil(t, s.Missed(s.Length))

	mind := def.New(s.Seed)
	p := playtest.NewPlayer(s, mind, struct{}{})
	require.NoError(t, p.CatchUp())
	var values []any
	for i := range def.Outline().Variables {
		v, _ := mind.Variable(i)
		values = append(values, v)
	}
	assert.ElementsMatch(t, []any{2, []int{1, 2}}, values)
	first, _ := p.Advance()
	second, _ := p.Advance()
	assert.Equal(t, []any{brain.Running, brain.Failure, 18 * time.Second}, []any{first, second, p.Now})
}

func FuzzATestIsRunOrRefusedInPlace(f *testing.F) {
	f.Add(fight + "never: [{running: [swing, reel]}, hp < 0.5, {any: [dead], after: calm}]\nwhenever: {on: killed, within: 1s, expect: {not: dead}}")
	f.Add("brain: ogre.yaml\nseeds: 2\ninputs: {hp: [1, 0.4, null]}\nevents: [stunned, {send: killed, value: '1'}]\nalways reachable: calm\nalways succeed: swing\nmost waiting: 2")
	f.Add(`{"brain": "ogre.yaml", "never": {"check": {"all": ["hp > 0"]}}, "inputs": {"hp": 1}, "steps": {"at": "1s", "for": "1s", "expect": "calm"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		test, err := playtest.Load(stubs, reader(t, "brain: x", text), "t.yaml")
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				require.Regexp(t, `^(t|b|ogre)\.yaml:\d+:\d+: `, line)
			}
			return
		}
		ctx, stop := context.WithTimeout(context.Background(), 200*time.Millisecond)
		defer stop()
		if report, err := test.Run(ctx, nil); err == nil {
			for _, failure := range report.Failures {
				require.NotContains(t, failure.Text, "panic: ")
			}
		}
		found, err := test.Explore(ctx, 300, nil)
		require.NoError(t, err)
		name, _ := test.File().Brain()
		for _, finding := range found.Findings {
			require.NotEmpty(t, failures(t, loaded(t, stubs, "brain: x", string(finding.Counterexample(name)))))
		}
	})
}
