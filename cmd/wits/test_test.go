package main

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	refuses(t, "test --stub ogre.yaml", `has no key "wits"`)
	refuses(t, "test ogre.test.yaml", "add --stub")
}

func TestATestTakesACatalogue(t *testing.T) {
	inFolder(t, files{"guard.test.yaml": "brain: guard.yaml\nactions: {chase: 2s}\nsteps: [{at: 0s, set: {sees player: true}}, {at: 1s, for: 900ms, expect: {running: chase}}]"})
	succeeds(t, "test --catalogue game.json")
	succeeds(t, "explore --catalogue game.json guard.test.yaml")
	assert.Contains(t, succeeds(t, "run --stub guard.yaml --scenario guard.test.yaml --length 1.5s"), "the run ends in hunting/attack/chase")
}
