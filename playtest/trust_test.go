package playtest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/playtest"
)

func explored(t *testing.T, brain, test string) *playtest.Exploration {
	t.Helper()
	x, err := loaded(t, stubs, brain, test).Explore(context.Background(), 20_000, nil)
	require.NoError(t, err)
	require.True(t, x.Complete, x.Gaps)
	return x
}

func TestNoClaimPassesByItsTiming(t *testing.T) {
	for more, at := range map[string]string{
		// "when" is as the event finds the brain.
		"whenever: {on: stunned, when: swing, expect: dead}":                  "1s",
		"whenever: {on: killed, when: angry, expect: calm}":                   "4s",
		"whenever: {on: stunned, when: swing, expect: {suspended: swing}}":    "",
		"  - {at: 3s, within: 99ms, expect: angry}":                           "3s",
		"  - {at: 2s, within: 1.05s, expect: angry}":                          "3s",
		"  - {at: 2.95s, within: 100ms, expect: angry}":                       "", // the step is done at 3s
		"  - {at: 3.1s, for: 850ms, expect: angry}":                           "",
		"  - {at: 3.1s, for: 950ms, expect: angry}":                           "4s",
		"whenever: {on: stunned, within: 1.05s, expect: calm}":                "2s",
		"whenever: {on: stunned, within: 1m, expect: stomp, when: swing}":     "1m1s",
		"length: 4s\nwhenever: {on: killed, within: 1s, expect: reel}":        "5s",
		"length: 4s\nwhenever: {on: killed, within: 1s, expect: now > 4.5s}":  "",
		"  - {at: 1s, within: 500ms, expect: {not running: reel}}":            "1.5s",
		"  - {at: 1s, within: 500ms, expect: {not: {any: [reel, swing]}}}":    "1.5s",
		"  - {at: 1s, within: 1.1s, expect: {not running: reel}}":             "",
		"  - {at: 1s, expect: {not running: swing}}":                          "",
		"  - {at: 3s, within: 500ms, expect: calm}":                           "3.5s",
		"  - {at: 4s, within: 500ms, expect: {started: dead}}":                "",
		"  - {at: 1.5s, expect: {in state: [fight, calm], not: calm}}":        "",
		"  - {at: 3.5s, expect: {in state: calm}}":                            "3.5s",
		"whenever: {on: stunned, within: 500ms, expect: {not running: reel}}": "1.5s",
		"whenever: {on: killed, within: 200ms, expect: {not running: fight}}": "",
	} {
		got, _, _ := strings.Cut(failures(t, loaded(t, stubs, "", fight+more)), " ")
		assert.Equal(t, at, got, more)
	}
}

func TestExploringTimesRulesAsARunDoes(t *testing.T) {
	const brain = `brain: {machine: {states: {
  idle: {do: {forever: rest}, transitions: [{on: hit, if: hp < 1, go to: hurt}, {on: stun, interrupt: {name: reel, wait: 500ms}}]},
  hurt: {do: [wait: 200ms, {forever: cry}]}}}}`
	const space = "inputs: {hp: [1, 0]}\nevents: [hit, stun]\nalways succeed: [rest, cry]\n"
	for _, claim := range []string{
		"whenever: {on: hit, when: [idle, hp < 1], expect: idle}",
		"whenever: {when: {started: hurt}, within: 250ms, expect: cry}",
		"whenever: {on: stun, when: rest, within: 200ms, expect: {any: [{not running: reel}, hurt]}}",
		`never: 'time_in("hurt") > 300ms'`,
	} {
		replays(t, stubs, brain, space+claim)
	}
	assert.True(t, explored(t, brain, "brain: b.yaml\n"+space+"whenever: {when: {started: hurt}, within: 300ms, expect: cry}").Proved)
}

func TestAClaimThatCouldSeeNothingIsRefused(t *testing.T) {
	const brain = `conditions: {heavy: event.value > 3, resting: {in state: a}}
subtrees: {count: {variables: {n: 0}, do: {check: n > 0}}}
brain: {machine: {states: {a: {do: count, transitions: [{on: hit, if: [heavy, resting, hp > 0], go to: b}]}, b: {}}}}`
	for more, says := range map[string]string{
		`never: [hp > 1, 'time_in("c") > 1s', hp > 2]`:             `t.yaml:2:17: it needs the time in "c"`,
		`never: 'event.name == "hit"'`:                             "t.yaml:2:9: event.name is there only while an event is delivered",
		"whenever: {on: hit, when: heavy, expect: b}":              "event.value is there only while",
		"never: {check: {in state: a}}":                            "make it a claim of its own",
		"never: a and hp > 0":                                      `"a" is a node, which an expression cannot read`,
		"never: n > 0":                                             `t.yaml:2:8: "n" belongs to a subtree`,
		"never: {running: a, not running: }":                       `the claim is empty under "not running"`,
		"never: {running: a, any: []}":                             `the claim is empty under "any"`,
		"steps: {at: 1s, expect: {running: a, within: 1s}}":        `t.yaml:2:38: "within" is no part of a claim; put it beside "expect"`,
		"whenever: {on: hit, when: {started: a}, expect: b}":       "nothing has just started",
		"seeds: 100\nwhenever: {on: hit, within: 100h, expect: b}": "to see this rule out",
		"wits: 1": "as a brain does",
		"inputs: {hp: [1]}\nsteps: {at: 0s, set: {h p: 1, hps: 1}}": `no variable "hps"`,
	} {
		_, err := playtest.Load(stubs, reader(t, brain, "brain: b.yaml\n"+more), "t.yaml")
		assert.ErrorContains(t, err, says, more)
	}
}

func TestEachSpellingOfAFieldIsOneStub(t *testing.T) {
	const brain = "brain: [{check: max_hp > 1}, {check: MaxHP > 2}, flee]"
	assert.Contains(t, failures(t, loaded(t, stubs, brain, "brain: b.yaml\nsteps: {at: 0s, set: {MaxHP: 3}}\nnever: [[flee, MAX_HP == 3]]")), "is never to hold")
	assert.Equal(t, []string{"{at: 0s, set: {max_hp: 3}}"}, replays(t, stubs, brain, "inputs: {MaxHP: [0, 3]}\nnever: flee").Steps)
}

func TestARunSaysWhatItHasNotTested(t *testing.T) {
	const brain = "brain: {forever: [{name: mark, sequence: [a]}, {random selector: [b, c]}, {check: x}, {wait for event: go}]}"
	for more, want := range map[string]string{
		"seeds: 2": "warning: the test claims nothing",
		"actions: {a: instant}\nnever: {running: mark}":              `warning: "mark" ended as soon as it started`,
		"never: x\nsteps: {at: 0s, choose: {b: 3s}}":                 "warning: no draw took this outcome",
		"never: x\nsteps: {at: 0s, choose: {random selector: b}}":    "",
		"whenever: {on: go, expect: a}\nevents: go":                  "note: no step began this rule",
		"whenever: {on: go, expect: a}":                              "failure: nothing began the rule {on: go, expect: a}",
		"whenever: {while: x, expect: a}\nsteps: {at: 0s, send: go}": "failure: nothing began the rule",
	} {
		report, err := loaded(t, stubs, brain, "brain: b.yaml\n"+more).Run(context.Background(), nil)
		require.NoError(t, err)
		var got string
		for _, f := range report.Failures {
			got += "failure: " + f.Text
		}
		for _, note := range report.Notes {
			got += fmt.Sprint(map[bool]string{false: "warning: ", true: "note: "}[errors.Is(note, playtest.ErrLeftToExploring)], note.Err)
		}
		assert.True(t, strings.HasPrefix(got, want) && (want != "" || got == ""), "%s: %s", more, got)
	}
}

func TestASearchSaysWhatItHasNotTested(t *testing.T) {
	for more, want := range map[string]struct {
		proved bool
		note   string
	}{
		"steps: {at: 1s, expect: calm}":                            {false, "there is no claim to prove"},
		"whenever: {on: killed, expect: dead}":                     {false, "nothing began this rule"},
		"never: {running: [swing, reel]}":                          {true, `nothing starts "reel"`},
		"never: {started: swing, after: dead}":                     {true, `nothing starts "dead"`},
		"never: [reel, {any: [dead, reel]}]":                       {true, ""},
		"never: reel\nsteps: {at: 1s, send: stunned}":              {true, `this step sends "stunned", and exploring does not`},
		"never: reel\nsteps: {at: 0s, set: {hp: 1}}":               {true, `this step sets "hp", and exploring does not`},
		"never: reel\nsteps: {at: 0s, clear: hp}\ninputs: {HP: 1}": {true, ""},
	} {
		x := explored(t, "", "brain: ogre.yaml\n"+more)
		if assert.Equal(t, want.proved, x.Proved, more); want.note == "" {
			assert.Empty(t, x.Notes, more)
		} else if assert.Len(t, x.Notes, 1, more) {
			assert.ErrorContains(t, x.Notes[0], want.note)
		}
	}
}

func TestACounterexampleChoosesOnlyWhatMatters(t *testing.T) {
	const brain = "brain: [{name: first, random selector: [a, b]}, {name: second, random selector: [c, d]}, {forever: e}]"
	const reliable = "always succeed: [a, b, c, d, e]\n"
	assert.Empty(t, replays(t, stubs, brain, reliable+"never: e").Steps)
	assert.Equal(t, []string{"{at: 100ms, choose: {second: d}}"}, replays(t, stubs, brain, reliable+"never: d").Steps)
	stuck := strings.Replace(brain, "[c, d]", "[c, forever: d]", 1)
	assert.Equal(t, []string{"{at: 100ms, choose: {second: forever}}"}, replays(t, stubs, stuck, reliable+"always reachable: e").Steps)
}

func TestACounterexampleThatEndsInAMoveReplays(t *testing.T) {
	test := loaded(t, knights, "brain: {wait: 1s}", "brain: b.yaml\ninputs: {hp: [1, 0]}\nnever: [[hp < 1, now >= 200ms]]")
	x, err := test.Explore(context.Background(), 0, nil)
	require.NoError(t, err)
	require.Len(t, x.Findings, 1)
	assert.NotEmpty(t, failures(t, loaded(t, knights, "brain: {wait: 1s}", string(x.Findings[0].Counterexample("b.yaml")))))
}
