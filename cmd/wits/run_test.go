package main

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/inspect"
)

// story returns what a run prints, as "frame text".
func story(t *testing.T, line string) (lines []string) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(succeeds(t, "run --stub --json "+line))); decoder.More(); {
		var h happening
		require.NoError(t, decoder.Decode(&h))
		lines = append(lines, strings.TrimSpace(string(encode(h.Frame, "")))+" "+h.Text)
	}
	return lines
}

func TestStepsAreDoneInOrderOfTime(t *testing.T) {
	inFolder(t, files{
		"b.yaml": "wits: 1\nvariables: {n: 0, route: {type: list of int}}\nbrain: {wait for event: go, into: n}",
		"s.yaml": `dt: 1s
length: 3s
steps:
  - {at: 2s, send: go, value: 7, clear: route}
  - {at: 500ms, send: goo}
  - {at: 0, set: {n: 1, route: [1, 2]}}`,
	})
	assert.Equal(t, []string{
		"0 set n = 0", "0 set n = 2", "0 set route = [1 2]",
		"1 start receive", "1 event goo", `1 drop goo: nothing is listening; did you mean "go"?`,
		"2 clear route", "2 event go: 7", "2 set n = 7",
		"3 succeed receive", "3 the run ends with success",
	}, story(t, "b.yaml -s s.yaml --set n=2"))
}

func TestAForgottenRangeIsPointedOutOnce(t *testing.T) {
	inFolder(t, files{
		"b.yaml": `wits: 1
variables: {suspicion: 45.0, noise: 0.5}
brain:
  reasoner:
    options:
      stare: {consider: [{input: suspicion}, {input: noise}], do: {wait: 9s}}
      creep: {consider: {input: suspicion, range: [0, 1000]}, do: {wait: 9s}}`,
		"s.yaml": "steps: {at: 0.2s, set: {suspicion: 50, noise: 8}}\nlength: 1s",
	})
	const remedy = " is clamped to 1; give the consideration a range"
	hints := slices.DeleteFunc(story(t, "b.yaml -s s.yaml"), func(line string) bool { return !strings.Contains(line, "clamped") })
	assert.Equal(t, []string{"1 hint stare: suspicion: 45" + remedy, "3 hint stare: noise: 8" + remedy}, hints)
	assert.Contains(t, succeeds(t, "run --stub b.yaml --why 2 --node creep"), `of "stare" (for "suspicion" in "stare", 45`+remedy)
}

func TestAnEventAtTheStartSeesTheFlags(t *testing.T) {
	inFolder(t, files{
		"b.yaml": "wits: 1\nbrain: {machine: {states: {calm: {transitions: {on: hit, if: hp < 0.5, go to: hurt}}, hurt: limp}}}",
		"s.yaml": "steps: {at: 0s, set: {hp: 1}, send: hit}\nlength: 0.1s",
	})
	assert.NotContains(t, story(t, "b.yaml -s s.yaml"), "0 enter hurt")
	assert.Contains(t, story(t, "b.yaml -s s.yaml --set hp=0.3"), "0 enter hurt")
}

func TestAResultLastsUntilItIsLifted(t *testing.T) {
	inFolder(t, files{
		"b.yaml": "wits: 1\nbrain: hop",
		"s.yaml": "steps: [{at: 0s, result: {hop: Failure}}, {at: 0.1s, result: {hop: normal}}]",
	})
	assert.Equal(t, []string{"1 skip hop: overridden to give failure", "2 start hop", "3 succeed hop", "3 the run ends with success"},
		story(t, "b.yaml -s s.yaml --length 0.3s"))
}

func TestAnInterruptionIsTold(t *testing.T) {
	inFolder(t, files{
		"b.yaml": `wits: 1
brain:
  machine:
    states:
      both:
        regions: {legs: [wait: 9s], mind: [reasoner: {options: {muse: {do: {wait: 9s}, consider: 0.5}}}]}
        transitions: {on: hit, interrupt: reel}`,
		"s.yaml": "steps: {at: 0.1s, send: hit}\nlength: 0.4s",
	})
	assert.Equal(t, []string{
		"1 enter both", "1 enter both/legs", "1 enter both/mind", "1 start both/legs/wait", "1 choose both/mind/muse", "1 start both/mind/muse/wait",
		"1 event hit", "1 go to both/reel: on hit", "1 suspend both/mind/muse/wait", "1 suspend both/legs/wait",
		"2 start both/reel", "3 succeed both/reel", "3 resume both/legs/wait", "3 resume both/mind/muse/wait",
		"4 the run ends in both/legs/wait and both/mind/muse/wait",
	}, story(t, "b.yaml -s s.yaml"))
	assert.Subset(t, story(t, "b.yaml -s s.yaml -v"), []string{"1 score both/mind/muse: 0.5", "1 start machine"})
}

func TestTheSeedDecidesChance(t *testing.T) {
	inFolder(t, files{"b.yaml": "wits: 1\nbrain: {random selector: [a, b, c]}", "s.yaml": "seed: 7"})
	assert.Equal(t, story(t, "b.yaml"), story(t, "b.yaml -s s.yaml --seed 1"))
	assert.Equal(t, story(t, "b.yaml --seed 7"), story(t, "b.yaml -s s.yaml"))
	assert.NotEqual(t, story(t, "b.yaml"), story(t, "b.yaml -s s.yaml"))
}

func TestAScenariosMistakesAreAllPlaced(t *testing.T) {
	inFolder(t, files{"s.yaml": `dt: 0
steps:
  - {at: 1, set: {hpp: 1, ammo: 0.5}}
  - {at: -1s, sned: hit}
  - send: hit
  - at: 1s
  - {at: 1s, value: 3}
  - {at: 1s, result: {chace: failure, shout: maybe}, send: ""}
`, "tab.yaml": "steps:\n\t- at: 1s"})
	assert.Equal(t, result{1, "", `s.yaml:1:5: the time is zero; give one such as 100ms
s.yaml:3:10: "1" has no unit; write a duration as 1.5s or 1500ms
s.yaml:3:19: no variable "hpp"; did you mean "hp"?
s.yaml:3:33: "0.5" is not a whole number; give one
s.yaml:4:10: the time is negative; give one such as 1.5s
s.yaml:4:15: this mapping has no key "sned"; did you mean "send"?
s.yaml:5:5: the step has no time; give one, as in "at: 1.5s"
s.yaml:6:5: the step does nothing; give it "set", "clear", "result", "choose", "send" or "expect"
s.yaml:7:21: the value belongs to no event; name one under "send"
s.yaml:8:23: no action "chace"; did you mean "chase"?
s.yaml:8:46: no result "maybe"; use one of "success", "failure", "normal"
s.yaml:8:60: the event has no name; give one
`}, wits("run --stub guard.yaml -s s.yaml"))
	refuses(t, "run --stub guard.yaml -s tab.yaml", "tab.yaml:2:1: ", "tab")
	refuses(t, "run --stub guard.yaml --set hp --set hp=1,5 --dt 2", "--set: ", "--set hp: ", "--dt: ")
	refuses(t, "run --stub guard.yaml --dt 1ns", "more than 10000000 frames")
	refuses(t, "run --stub guard.yaml --dt 2000000h --length 2500000h", "clock")
	assert.Contains(t, wits("run --stub guard.yaml -s ambush.yaml --length 0.1s").err, "ambush.yaml:5:5: warning: ")
}

func TestASubtreesVariableIsSetWhileItRuns(t *testing.T) {
	inFolder(t, files{
		"b.yaml": "wits: 1\nvariables: {alarm: {type: bool, shared: true}}\nbrain: {subtree: s, variables: {go: false}, do: {wait until: go || alarm}}",
		"s.yaml": "steps: {at: 0.1s, set: {go: true}}\nlength: 0.2s",
	})
	assert.Contains(t, succeeds(t, "run b.yaml -s s.yaml"), "the run ends with success")
	refuses(t, "run b.yaml --set go=true", "--set: in frame 0: the variable belongs to a subtree that is not running")
}

func TestAFaultIsReportedOnceAndFailsTheRun(t *testing.T) {
	inFolder(t, files{"b.yaml": "wits: 1\nbrain: {reasoner: {options: {a: {do: a, consider: x / x}}}}"})
	r := wits("run --stub b.yaml")
	assert.Equal(t, 1, r.code)
	assert.Regexp(t, `^b.yaml:2:\d+: a: in frame 1: .*NaN.*\n$`, r.err)
	assert.Contains(t, r.out, "the run ends")
}

func TestARunIsRecordedAndExplained(t *testing.T) {
	inFolder(t, nil)
	const line = "run --stub guard.yaml -s ambush.yaml "
	succeeds(t, line+"--record r")
	why := succeeds(t, line+"--record r --why 4")
	recording, err := inspect.Read(strings.NewReader(read(t, "r")))
	require.NoError(t, err)
	_, last := recording.Frames()
	assert.EqualValues(t, 10, last)
	moment, err := recording.At(4)
	require.NoError(t, err)
	assert.Equal(t, moment.String(), why)
	assert.Contains(t, succeeds(t, line+"--why 4 --node calm --json"), `"running":false`)

	refuses(t, line+"--why 11", "from 1 to 10")
	refuses(t, line+"--why 1 --node clam", `did you mean "calm"?`)
	refuses(t, line+"--record ambush.yaml", "being read")
	refuses(t, line+"--record -", "name a file")
	refuses(t, "run --stub guard.yaml --record ambush.yaml", "not a recording")
	refuses(t, "check r", "wits debug")
}

func TestAnInterruptedRunLeavesNoRecording(t *testing.T) {
	inFolder(t, nil)
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	assert.Equal(t, 130, runUntil(ctx, strings.Fields("run --stub guard.yaml --record r"), io.Discard, io.Discard))
	assert.NoFileExists(t, "r")
}
