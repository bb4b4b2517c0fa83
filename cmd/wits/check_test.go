package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	twoMistakes = "wits: 1\nbrain:\n  - wait: 1,5\n  - repeat: often\n    do: {wait: 1s}\n"
	unreachable = "wits: 1\nbrain:\n  machine:\n    states:\n      a: {do: {forever: idle}}\n      b: {do: {forever: idle}}\n"
)

func TestCheckReportsEveryFile(t *testing.T) {
	inFolder(t, files{"bad.yaml": twoMistakes, "lint.yaml": unreachable, "user.yaml": "wits: 1\ninclude: bad.yaml"})
	r := wits("check --stub bad.yaml lint.yaml user.yaml guard.yaml")
	assert.Equal(t, 1, r.code)
	assert.Equal(t, "bad.yaml: 2 errors\nlint.yaml: ok, with 1 warning\nuser.yaml: 2 errors\nguard.yaml: ok\n", r.out)
	assert.Regexp(t, `^bad.yaml:3:11: .*comma.*\nbad.yaml:4:13: .*\nlint.yaml:6:7: warning: b: .*\n$`, r.err)
}

func TestXMLFilesGivenTogetherUseEachOthersTrees(t *testing.T) {
	const wolf = `<root BTCPP_format="4"><BehaviorTree ID="Wolf"><SubTree ID="Stalk"/></BehaviorTree></root>`
	const stalk = `<root BTCPP_format="4"><BehaviorTree ID="Stalk"><Creep/></BehaviorTree></root>`
	inFolder(t, files{"ai/wolf.xml": wolf, "ai/moves/stalk.xml": stalk, "ai/moves/pup.xml": wolf, "ai/notes.txt": ""})
	refuses(t, "check --stub ai/wolf.xml", `no tree "Stalk"`)
	succeeds(t, "check --stub ai/wolf.xml ai/moves/stalk.xml")
	assert.Equal(t, 3, strings.Count(succeeds(t, "check --stub ai"), ": ok\n"))
	assert.Contains(t, succeeds(t, "graph --stub ai/moves/pup.xml"), "Creep")
}

func TestAGraphShowsAScriptsHooks(t *testing.T) {
	inFolder(t, files{"t.xml": `<root BTCPP_format="4"><BehaviorTree ID="T"><Eat _onSuccess="fed := true" _onHalted="spilt += 1"/></BehaviorTree></root>`})
	assert.Regexp(t, `on success = .*fed.*true.*on abort = .*spilt \+ 1`, succeeds(t, "graph --stub t.xml"))
}

func TestWarningsFailOnlyAStrictCheck(t *testing.T) {
	inFolder(t, files{"lint.yaml": unreachable, "part.yaml": strings.Replace(unreachable, "brain:", "subtrees:\n part:", 1)})
	for _, name := range []string{"lint.yaml", "part.yaml"} {
		succeeds(t, "check --stub "+name)
		refuses(t, "check --stub --strict "+name, "warning")
	}
	succeeds(t, "check --stub --strict guard.yaml")
}

func TestAStubDoesNotHideAMisspeltSubtree(t *testing.T) {
	inFolder(t, files{"b.yaml": "wits: 1\nsubtrees: {attack: stab}\nbrain: [atack]"})
	refuses(t, "check --stub --strict b.yaml", "b.yaml:3:9: warning: ", `did you mean "attack"?`)
}

func TestCheckAsJSON(t *testing.T) {
	inFolder(t, files{"bad.yaml": twoMistakes, "lint.yaml": unreachable})
	r := wits("check --stub --json bad.yaml lint.yaml gone.yaml")
	assert.Equal(t, 1, r.code)
	var got checkResult
	require.NoError(t, json.Unmarshal([]byte(r.out), &got))
	require.Len(t, got.Files, 3)
	assert.False(t, got.OK)
	first := got.Files[0].Errors[0]
	assert.Equal(t, finding{"bad.yaml", 3, 11, "wait", first.Message}, first)
	assert.True(t, got.Files[1].OK)
	assert.Equal(t, 6, got.Files[1].Warnings[0].Line)
	assert.Equal(t, "gone.yaml", got.Files[2].Errors[0].File)
}

func TestAPatternIsExpanded(t *testing.T) {
	inFolder(t, files{"b/1.yaml": "wits: 1", "b/[1].yaml": "wits: 1"})
	assert.Equal(t, 2, strings.Count(succeeds(t, "check b/*.yaml"), ": ok"))
	assert.Equal(t, "b/[1].yaml: ok\n", succeeds(t, "check b/[1].yaml"))
}

func TestUnknownNamesPointToTheFlags(t *testing.T) {
	inFolder(t, files{"bad.yaml": twoMistakes})
	for _, name := range []string{"check", "graph", "run", "plan"} {
		refuses(t, name+" guard.yaml", `guard.yaml:6:9: `, `no action "chase"`, "add --stub", "--catalogue FILE")
		assert.NotContains(t, wits(name+" bad.yaml").err, "--stub", "stubs would not help")
	}
}

func TestACatalogueKnowsTheGame(t *testing.T) {
	saved := read(t, "testdata/game.json")
	inFolder(t, files{
		"windows.json": "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n"),
		"typo.yaml":    "wits: 1\nbrain: [chaze, chase: {sped: 1}, check: hpp > 0]", "new.yaml": "wits: 1\nbrain: dance",
		"key.json": strings.Replace(saved, `"role"`, `"rôle"`, 1), "next.json": strings.Replace(saved, `"wits": 1`, `"wits": 2`, 1),
	})
	succeeds(t, "check --strict --catalogue game.json guard.yaml")
	assert.Equal(t, succeeds(t, "run --stub guard.yaml -s ambush.yaml"), succeeds(t, "run --catalogue windows.json guard.yaml -s ambush.yaml"))
	refuses(t, "check --catalogue game.json typo.yaml", `did you mean "chase"?`, `did you mean "speed"?`, `did you mean "hp"?`)
	refuses(t, "check --catalogue game.json new.yaml", `no action "dance"`)
	succeeds(t, "check --catalogue game.json --stub new.yaml")
	refuses(t, "check --catalogue key.json guard.yaml", "key.json:6:4: ", `did you mean "role"?`)
	refuses(t, "check --catalogue next.json guard.yaml", "next.json:1:1: ", "version")
	refuses(t, "check --catalogue guard.yaml guard.yaml", "not a catalogue")
}

func TestTheSchemaHasACataloguesNames(t *testing.T) {
	inFolder(t, nil)
	plain := succeeds(t, "schema")
	assert.True(t, json.Valid([]byte(plain)))
	assert.Contains(t, plain, `"reactive selector"`)
	assert.NotContains(t, plain, `"look around"`)
	assert.Empty(t, succeeds(t, "schema --catalogue game.json -o s.json"))
	assert.Contains(t, read(t, "s.json"), `"look around"`)
	refuses(t, "schema --catalogue game.json -o game.json", "being read")
}

func TestTheExampleChecksCleanly(t *testing.T) {
	succeeds(t, "check --stub --strict ../../examples/megaera/megaera.yaml")
}
