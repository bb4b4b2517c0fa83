package main

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/debugger"
)

func TestTheManualsTestPassesAndFails(t *testing.T) {
	page := read(t, "../../docs/testing.md")
	ogre(t, files{})
	assert.Contains(t, page, read(t, "ogre.yaml"))
	assert.Contains(t, page, read(t, "ogre.test.yaml"))
	assert.Contains(t, page, succeeds(t, "test --stub ogre.test.yaml"))

	save(t, "ogre.test.yaml", strings.Replace(read(t, "ogre.test.yaml"), "hp: 0.4", "hp: 0.6", 1))
	r := wits("test --stub ogre.test.yaml")
	assert.Equal(t, 1, r.code)
	assert.Contains(t, page, strings.Join(strings.Split(r.out, "\n")[1:8], "\n"))
}

func TestAFolderIsReportedAsJSONAndJUnit(t *testing.T) {
	ogre(t, files{
		"more/dies.test.json":   `{"brain": "../ogre.yaml", "steps": [{"at": "1s", "send": "killed", "expect": "calm"}]}`,
		"more/typo.TEST.yml":    "brain: ../ogre.yaml\nnever: [daed]",
		".git/hidden.test.yaml": "nonsense",
		"empty/notes.txt":       "",
	})
	r := wits("test --stub --json --junit out.xml")
	assert.Equal(t, 1, r.code)
	assert.Equal(t, "more/typo.TEST.yml:2:9: nothing in the brain is called \"daed\"; did you mean \"dead\"?\n", filepath.ToSlash(r.err))
	var got testResult
	require.NoError(t, json.Unmarshal([]byte(r.out), &got))
	require.Len(t, got.Files, 4)
	assert.Empty(t, got.Unmet, "between them they reach everything")
	f := got.Files[0].Failures[0]
	assert.Equal(t, []any{1, 78, uint64(1), int64(10), 1.0, "expected calm"}, []any{f.Line, f.Column, f.Seed, f.Frame, f.Time, f.Message})
	assert.Contains(t, f.Why, `"calm" is not running`)

	var junit junitSuites
	require.NoError(t, xml.Unmarshal([]byte(read(t, "out.xml")), &junit))
	assert.Equal(t, []int{4, 1, 1}, []int{junit.Suite.Tests, junit.Suite.Failures, junit.Suite.Errors})
	assert.Contains(t, junit.Suite.Cases[0].Failure.Text, "seed 1, at 1s (frame 10): expected calm")

	assert.Contains(t, wits("test --stub --junit out.xml").out, "2 passed, 2 failed")
	refuses(t, "test --stub --junit ogre.yaml", "is not JUnit XML")
	refuses(t, "test --stub empty", "the folder has no tests")
	refuses(t, "test --stub absent.test.yaml", "absent.test.yaml")
	refuses(t, "test ogre.test.yaml", "add --stub")
}

func TestATestTakesACatalogue(t *testing.T) {
	inFolder(t, files{"guard.test.yaml": "brain: guard.yaml\nactions: {chase: 2s}\nsteps: [{at: 0s, set: {sees player: true}}, {at: 1s, for: 900ms, expect: {running: chase}}]"})
	succeeds(t, "test --catalogue game.json")
	succeeds(t, "explore --catalogue game.json guard.test.yaml")
	assert.Contains(t, succeeds(t, "run --stub guard.yaml --scenario guard.test.yaml --length 1.5s"), "the run ends in hunting/attack/chase")
}

func TestWhatWasNotTestedIsSaidAndFailsAStrictRun(t *testing.T) {
	ogre(t, files{"idle/empty.test.yaml": "brain: ../ogre.yaml", "lost/boss.test.yaml.txt": "", "lost/boss_test.yml": "", "lost/latest.yaml": "", "lost/old.test.yaml~": ""})
	succeeds(t, "test --stub --strict ogre.test.yaml proof.test.yaml")
	assert.Contains(t, succeeds(t, "test --stub idle"), "none  "+filepath.Join("idle", "empty.test.yaml"))
	assert.Contains(t, succeeds(t, "explore --stub idle/empty.test.yaml"), "nothing to prove")
	refuses(t, "test --stub lost", "boss.test.yaml.txt is one")

	for line, want := range map[string][3]int{"test --stub --junit out.xml": {0, 0, 3}, "test --stub --junit out.xml --strict": {1, 1, 2}} {
		r := wits(line)
		assert.Equal(t, 2, strings.Count(r.err, "warning: this was not run"), r.err)
		var junit junitSuites
		require.NoError(t, xml.Unmarshal([]byte(read(t, "out.xml")), &junit))
		assert.Equal(t, want, [3]int{r.code, junit.Suite.Failures, junit.Suite.Skipped})
		assert.Contains(t, junit.Suite.Cases[0].Out, "warning: the test claims nothing")
	}

	save(t, "rule.test.yaml", "brain: ogre.yaml\nevents: stunned\nwhenever: {on: killed, expect: dead}")
	r := wits("explore --stub rule.test.yaml")
	assert.Equal(t, 1, r.code)
	assert.Contains(t, r.out, "not proved: 1 rule never began")
}

func TestABrainAndATestAreToldApart(t *testing.T) {
	ogre(t, files{"named.test.yaml": "wits: 1\nbrain: ogre"})
	for _, line := range []string{"test --stub ogre.yaml", "explore --stub ogre.yaml", "run --stub ogre.yaml --scenario ogre.yaml"} {
		refuses(t, line, "as a brain does")
	}
	for _, line := range []string{"check --stub ogre.test.yaml", "graph --stub ogre.test.yaml", "plan --stub ogre.test.yaml"} {
		refuses(t, line, "this is a test, and a brain is wanted; give ogre.yaml")
	}
	succeeds(t, "run --stub named.test.yaml")
}

func TestEachCommandThatRunsABrainTakesAConstant(t *testing.T) {
	inFolder(t, files{
		"b.yaml":      "wits: 1\nconstants: {low: 0}\nbrain: [{check: hp < low}, flee]",
		"b.test.yaml": "brain: b.yaml\ninputs: {hp: 1}\nnever: flee\nsteps: {at: 0s, set: {hp: 1}}",
		"p.yaml":      "wits: 1\nconstants: {price: 2}\nbrain: {planner: {facts: {fed: false}, actions: {eat: {gives: fed, cost: $price, do: eat}}, goals: {g: {wants: fed}}}}",
	})
	succeeds(t, "test --stub")
	assert.Equal(t, 1, wits("test --stub --constant low=2").code)
	refuses(t, "test --stub --constant lwo=2", `did you mean "low"?`)
	assert.True(t, explored(t, 0, "b.test.yaml").Proved)
	explored(t, 1, "b.test.yaml --constant low=2 -o found.test.yaml")
	assert.Contains(t, read(t, "found.test.yaml"), `# Run it with --constant "low=2"`)
	assert.Contains(t, succeeds(t, "plan --stub p.yaml --constant price=7"), "costing 7")

	l := &live{debugCommand: &debugCommand{File: "found.test.yaml", gameFlags: gameFlags{Stub: true}, constantFlags: constantFlags{[]string{"low=2"}}}, dbg: debugger.New(debugger.Options{})}
	require.NoError(t, l.start())
	require.NoError(t, l.player.catchUp())
	_, err := l.player.advance()
	require.NoError(t, err)
	assert.True(t, l.player.mind.Running("flee"))
}

func TestStubsDoNotHideASlip(t *testing.T) {
	inFolder(t, files{
		"slip.yaml":   "wits: 1\nconstants: {wounded: 0.5}\nbrain: [{check: hp < wonded}, {check: hp < wounded}]",
		"hyphen.yaml": "wits: 1\nbrain: [{check: sees-player}, {check: hp-armour > 0}, chase]",
		"joined.yaml": "wits: 1\nbrain: {check: sees-player and hp > 0}",
	})
	assert.Contains(t, wits("check --stub slip.yaml").err, `"wonded" is taken for one of the game's names; did you mean "wounded"?`)
	assert.Contains(t, succeeds(t, "run --stub hyphen.yaml --set sees-player=true --set hp=2 --set armour=1 --length 100ms"), "chase")
	refuses(t, "check --stub joined.yaml", `"sees-player" is read as a subtraction`)
}
