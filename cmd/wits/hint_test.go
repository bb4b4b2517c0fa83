package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhyTakesATime(t *testing.T) {
	inFolder(t, nil)
	for time, frame := range map[string]string{"0s": "1", "0.4s": "4", "401ms": "5", "1s": "10"} {
		assert.Equal(t, succeeds(t, "run --stub guard.yaml -s ambush.yaml --why "+frame), succeeds(t, "run --stub guard.yaml -s ambush.yaml --why "+time))
	}
}

func TestAnEventThatNothingListensForIsAWarning(t *testing.T) {
	inFolder(t, files{"typo.yaml": "steps:\n  - {at: 1s, send: stuned}\n  - {at: 2s, send: stuned}", "late.yaml": "steps: {at: 9s, send: stunned.badly}"})
	for _, command := range []string{"run", "run --why 1", "run --summary --seeds 2", "sweep --set hp=0,1 --seeds 1"} {
		r := wits(command + " --stub witch.yaml --set distance=1 -s typo.yaml")
		assert.Zero(t, r.code)
		assert.Equal(t, `typo.yaml:2:20: warning: nothing in the brain listens for "stuned"; did you mean "stunned"?`+"\n", r.err)
		assert.Equal(t, 1, wits(command+" --stub witch.yaml -s typo.yaml --strict").code)
		assert.Equal(t, 1, wits(command+" --stub witch.yaml -s late.yaml --length 1s --strict").code)
		succeeds(t, command+" --stub witch.yaml -s late.yaml --strict")
	}
}

func TestADropSaysWhy(t *testing.T) {
	inFolder(t, files{"b.yaml": `wits: 1
brain:
  parallel:
    - {interrupt: {wait: 9s}, with: {wait: 2s}, on: kick}
    - machine:
        states:
          a:
            transitions: [{on: stun, interrupt: {wait: 2s}}, {on: hit, if: hp > 1, go to: b}, {on: go, go to: b}]
            do: {interrupt: {wait: 9s}, with: roar, on: inner}
          b: {transitions: {on: back, go to: a}}`})
	for events, says := range map[[2]string]string{
		{"stun", "stun"}:  `"a" is already interrupted; with "force: true", a new reaction would take the place`,
		{"stun", "go"}:    `"a" is already interrupted; with "force: true", the transition would be taken`,
		{"stun", "inner"}: "what listens for it is suspended, and hears events then only if it is forced",
		{"kick", "kick"}:  "what listens for it is already interrupted; with force",
		{"kick", "hit"}:   `the transition on hit if hp > 1 of "a" was not taken: its condition does not hold`,
		{"stun", "back"}:  "nothing is listening\n",
	} {
		save(t, "s.yaml", "length: 1s\nsteps: [{at: 0.2s, send: "+events[0]+"}, {at: 0.5s, send: "+events[1]+"}]")
		assert.Contains(t, succeeds(t, "run --stub b.yaml -s s.yaml"), "drop    "+events[1]+": "+says)
	}
}

func TestAStubThatShouldBeInstantGetsAHint(t *testing.T) {
	inFolder(t, files{"s.yaml": "actions: {face: instant}"})
	for _, loop := range []string{"{reactive sequence: [face, chase]}", "{reactive sequence: [[{face: , name: turn}, {wait: 0s}], chase]}"} {
		save(t, "b.yaml", "wits: 1\nbrain: ["+loop+", bite]")
		story := succeeds(t, "run --stub b.yaml")
		assert.Equal(t, 1, strings.Count(story, `"actions: {face: instant}"`), story)
		assert.Contains(t, wits("run --stub b.yaml --summary --seeds 2").err, `hint: the stub "face"`)
		story = succeeds(t, "run --stub b.yaml -s s.yaml")
		assert.Contains(t, story, "start   bite")
		assert.NotContains(t, story, "hint")
	}
}

func TestConditionsWithParametersAreSetApart(t *testing.T) {
	inFolder(t, files{
		"b.yaml":   "wits: 1\nbrain: {selector: [[{check: {near: {r: 2}}}, bite], [{check: {near: {r: 20}}}, stalk]]}",
		"one.yaml": "wits: 1\nbrain: [{check: {near: {r: 2}}}, bite]",
	})
	for steps, runs := range map[string]string{`set: {"near(r: 20)": true}`: "stalk", "set: {near: true}": "bite", "result: {near: success}": "bite"} {
		save(t, "s.yaml", "steps: {at: 0s, "+steps+"}")
		assert.Contains(t, succeeds(t, "run --stub b.yaml -s s.yaml --length 0.1s"), "the run ends in "+runs)
	}
	assert.Contains(t, succeeds(t, "run --stub one.yaml --why 1 --node near"), `"near(r: 2)"`)
}
