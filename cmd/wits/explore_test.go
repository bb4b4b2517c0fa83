package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/debugger"
	"github.com/wits/wits/explore"
)

// A plant is a mistake in a brain's design.
type plant struct {
	name  string
	edits []string // each text that is replaced, and then what replaces it
	// claim is the one that it breaks, or the start of the fault.
	claim string
	// events are those that the shortest counterexample needs, in that order.
	events string
}

func explored(t *testing.T, code int, line string) (r exploreResult) {
	t.Helper()
	got := wits("explore --stub --json " + line)
	require.NoError(t, json.Unmarshal([]byte(got.out), &r), got.err)
	require.Equal(t, code, got.code, got.out)
	return r
}

// findsEach shows that a test holds of a brain, and that each mistake breaks it in a way that replays.
func findsEach(t *testing.T, brain, test string, plants []plant) {
	t.Helper()
	inFolder(t, files{"boss.yaml": brain, "boss.test.yaml": test})
	require.True(t, explored(t, 0, "boss.test.yaml").Complete)
	for _, p := range plants {
		t.Run(p.name, func(t *testing.T) {
			broken := brain
			for i := 0; i < len(p.edits); i += 2 {
				require.Contains(t, broken, p.edits[i])
				broken = strings.Replace(broken, p.edits[i], p.edits[i+1], 1)
			}
			save(t, "boss.yaml", broken)
			r := explored(t, 1, "boss.test.yaml --budget 20000 -o found.test.yaml")
			require.NotEmpty(t, r.Violations)
			v := r.Violations[0]
			assert.Contains(t, v.Claim, p.claim)
			var events []string
			for _, step := range v.Steps {
				if _, event, sends := strings.Cut(step, "send: "); sends {
					events = append(events, strings.TrimSuffix(event, "}"))
				}
			}
			assert.Equal(t, p.events, strings.Join(events, " "), v.Steps)

			replayed := wits("test --stub found.test.yaml")
			assert.Equal(t, result{1, replayed.out, ""}, replayed)
			assert.Contains(t, replayed.out, p.claim)
			save(t, "boss.yaml", brain)
			if !strings.Contains(read(t, "found.test.yaml"), "choose") { // which may name what the mistake added
				succeeds(t, "test --stub found.test.yaml")
			}
		})
	}
}

func TestMistakesPlantedInMegaeraAreFound(t *testing.T) {
	test := strings.NewReplacer("megaera.yaml", "boss.yaml", "[2, 8]", "[2]", "[100, 10]", "[100]", "[false, true]", "[false]", "200ms", "500ms").
		Replace(read(t, "../../examples/megaera/megaera.test.yaml"))
	const (
		stun   = "            interrupt: stagger\n"
		death  = "          - on: killed\n            force: true\n            go to: dead\n"
		third  = "            do: [dash, cunning]\n"
		second = "              - when: hp < desperate\n                go to: phase 3\n"
		shaken = "wits: 1\nvariables: {shaken: false, furious: false}\n"
	)
	findsEach(t, read(t, "../../examples/megaera/megaera.yaml"), test, []plant{
		{"death waits for a stun", []string{"            force: true\n", ""}, "{on: killed", "hit.light hit.heavy killed"},
		{"healing takes her back a phase", []string{second, second + "              - {when: hp >= wounded, go to: phase 1}\n"}, "started: phase 1", "hit.light"},
		{"a jab starts the fight again", []string{death, death + "          - {on: hit.light, go to: fight}\n"}, "started: phase 1", "hit.light hit.light"},
		{"a stun strikes back", []string{stun, "            interrupt: {parallel: [stagger, rod]}\n"}, "[strike, stagger]", "hit.light hit.heavy"},
		{"she cannot die at her weakest", []string{"- on: killed\n", "- on: killed\n            if: hp > desperate\n"}, "{on: killed", "hit.light killed"},
		{"she cannot die once stunned", []string{"wits: 1\n", shaken, stun, stun + "            do: {set: shaken, to: true}\n", "- on: killed\n", "- on: killed\n            if: not shaken\n"},
			"dead", "hit.light hit.heavy"},
		{"a jab after a stun wards off death for a while", []string{"wits: 1\n", shaken, stun, stun + "            do: {set: shaken, to: true}\n" +
			"          - {on: hit.light, if: shaken, do: {set: furious, to: true}}\n          - {after: 2s, do: {set: furious, to: false}}\n",
			"- on: killed\n", "- on: killed\n            if: not furious\n"}, "{on: killed", "hit.light hit.heavy hit.light killed"},
		{"she retreats to a state with no way out", []string{third, third + "            transitions: [{on: hit.light, go to: fled}]\n", "      dead:\n", "      fled: {}\n      dead:\n"},
			"dead", "hit.light hit.light"},
		{"two events call each other", []string{death, death + "          - {on: hit.light, do: {send: echo}}\n          - {on: echo, do: {send: hit.light}}\n"}, "did not settle", "hit.light hit.light"},
		{"a counter after a stun cuts the stagger short", []string{"  stagger:\n    pose: {doing: staggers, for: 0.8s}\n",
			"  stagger:\n    parallel: [{pose: {doing: staggers}}, [{wait for event: hit.light}, {strike: {move: rod}}]]\n"}, "[strike, stagger]", "hit.light hit.heavy hit.light"},
	})
}

func TestMistakesPlantedInTheWitchAreFound(t *testing.T) {
	brain, err := os.ReadFile("../../../shared/faults/designer/witch.yaml")
	if err != nil {
		t.Skip("the witch is not in the repository")
	}
	const test = `brain: boss.yaml
dt: 200ms
actions: {cast: 400ms}
always succeed: [cast, blink]
inputs: {hp: [1, 0.4], distance: [1, 6]}
events: [stunned, killed]
never:
  - running: [cast, stun]
  - {started: phase 1, after: phase 2}
whenever:
  - {on: killed, expect: dead}
  - {when: {started: phase 1/cast}, within: 400ms, expect: {any: [{not running: cast}, dead]}}
always reachable: [dead]
`
	const stun, next = "interrupt: {name: stun, wait: $stun time}", "enter: scream"
	findsEach(t, string(brain), test, []plant{
		{"death waits for a spell", []string{"force: true", "force: false"}, "{on: killed", "killed"},
		{"a stun casts", []string{stun, "interrupt: {name: stun, sequence: [wait: 1s, cast]}"}, "[cast, stun]", "stunned"},
		{"healing goes back a phase", []string{next, next + "\n            transitions: [{when: hp > 0.9, go to: phase 1}]"}, "started: phase 1", ""},
		{"a stun starts the fight again", []string{stun, stun + "\n            if: hp > 0.5\n          - {on: stunned, go to: fight}"}, "started: phase 1", "stunned"},
		{"two stuns make her immortal", []string{"wits: 1", "wits: 1\nvariables: {stuns: 0}", stun, stun + "\n            do: {set: stuns, to: '$min(stuns + 1, 2)'}",
			"force: true", "force: true\n            if: stuns < 2 or hp < 0.5"}, "{on: killed", "stunned stunned killed"},
		{"a rare draw casts twice over", []string{"do: {spell: {kind: hex}}", "do: {selector: [{chance: 0.001, do: {parallel: [cast, [wait: 200ms, cast]]}}, spell: {kind: hex}]}", "hex weight: 0.3", "hex weight: 0.9"}, "phase 1/cast", ""},
	})
}

func ogre(t *testing.T, more files) {
	t.Helper()
	for _, name := range []string{"ogre.yaml", "ogre.test.yaml", "proof.test.yaml"} {
		more[name] = read(t, "../../playtest/testdata/"+name)
	}
	inFolder(t, more)
}

func TestTheManualsProofAndItsCounterexample(t *testing.T) {
	page := read(t, "../../docs/exploring.md")
	ogre(t, files{})
	assert.Contains(t, page, read(t, "proof.test.yaml"))
	assert.Contains(t, page, succeeds(t, "explore --stub --strict proof.test.yaml"))

	save(t, "ogre.yaml", strings.NewReplacer("force: true, ", "", "[roar, swing]", "[roar, commit: swing]").Replace(read(t, "ogre.yaml")))
	require.NoError(t, os.Mkdir("out", 0o755))
	r := wits("explore --stub proof.test.yaml -o out/found.test.yaml")
	assert.Equal(t, 1, r.code)
	assert.Contains(t, page, strings.Split(r.out, "proof.test.yaml: 1 violation")[0])
	assert.Contains(t, wits("test --stub out").out, "at 300ms (frame 3): the rule")
	assert.Contains(t, succeeds(t, "run --stub out/found.test.yaml"), "the run ends in fight/angry/swing")

	refuses(t, "explore --stub proof.test.yaml -o ogre.yaml", "a file that is being read")
	refuses(t, "explore --stub proof.test.yaml -o ogre.test.yaml", "is not a counterexample")
	refuses(t, "explore --stub proof.test.yaml -o -", "name a file")
	refuses(t, "explore --stub proof.test.yaml --budget 0", "more than zero")
	refuses(t, "explore proof.test.yaml", "add --stub")
}

func TestASearchThatStopsEarlyProvesNothing(t *testing.T) {
	ogre(t, files{"calm.test.yaml": "brain: ogre.yaml\ninputs: {hp: 1}"})
	r := explored(t, 0, "proof.test.yaml --budget 100")
	assert.True(t, r.OK && !r.Complete)
	assert.Contains(t, succeeds(t, "explore --stub proof.test.yaml --budget 100"), "not proved: 0 violations in")
	assert.False(t, explored(t, 1, "proof.test.yaml --budget 100 --strict").OK)
	assert.Equal(t, []string{"it was stopped"}, explored(t, 0, "proof.test.yaml --timeout 1ns").Gaps)

	assert.Contains(t, succeeds(t, "explore --stub calm.test.yaml"), "ogre.yaml:16:11: warning: fight/angry: nothing reaches this state")
	assert.Len(t, explored(t, 1, "calm.test.yaml --strict").Unreached, 2)
}

func TestACounterexampleIsDebuggedWithItsBrain(t *testing.T) {
	ogre(t, files{"stomps.test.yaml": "brain: ogre.yaml\nactions: {swing: instant}\ninputs: {hp: 1}\nalways succeed: swing\nnever: {started: stomp, after: swing}"})
	explored(t, 1, "stomps.test.yaml -o found.test.yaml")
	l := &live{debugCommand: &debugCommand{File: "found.test.yaml", gameFlags: gameFlags{Stub: true}}, dbg: debugger.New(debugger.Options{})}
	require.NoError(t, l.start())
	require.NoError(t, l.player.catchUp())
	for _, stomps := range []bool{false, true} {
		_, err := l.player.advance()
		require.NoError(t, err)
		assert.Equal(t, stomps, l.player.mind.Running("stomp"))
	}
}

func TestTheProgressBarIsOneLineThatIsRubbedOut(t *testing.T) {
	var out strings.Builder
	bar := progressBar{to: &out}
	assert.Nil(t, bar.observer(), "there is no terminal")
	bar.draw(explore.Progress{Visited: 250, Waiting: 7, Budget: 1000, Depth: 3})
	bar.shown = time.Now().Add(time.Hour)
	bar.draw(explore.Progress{Visited: 251, Budget: 1000})
	bar.clear()
	const line = "[#####...............] 250 of 1000 states, 7 to try, depth 3"
	assert.Equal(t, "\r"+line+"\r"+strings.Repeat(" ", len(line))+"\r", out.String())
}
