package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
)

func TestDiffExitsByWhetherTheBehaviourDiffers(t *testing.T) {
	inFolder(t, files{
		"bad.yaml":  "wits: 1\nbrain: {wait: soon}",
		"wolf.xml":  `<root BTCPP_format="4"><BehaviorTree ID="Wolf"><Sequence><Condition ID="Near" radius="2"/><Bite/></Sequence></BehaviorTree></root>`,
		"other.xml": `<root BTCPP_format="4"><BehaviorTree ID="Wolf"><Sequence><Condition ID="Near" radius="20"/><Action ID="Bite"/></Sequence></BehaviorTree></root>`,
	})
	succeeds(t, "convert witch.yaml -o witch.json")
	succeeds(t, "convert crone.yaml -o crone.json")
	succeeds(t, "convert wolf.xml -o wolf.yaml")
	for _, same := range []string{"--stub witch.yaml witch.json", "--stub crone.json crone.yaml", "--stub wolf.xml wolf.yaml", "--catalogue game.json guard.yaml guard.yaml"} {
		assert.Equal(t, "no change in behaviour\n", succeeds(t, "diff "+same))
	}
	r := wits("diff --stub wolf.xml other.xml")
	assert.Equal(t, 1, r.code)
	assert.Contains(t, r.out, "Near(radius: 2) → Near(radius: 20)\n\n")

	for line, says := range map[string]string{
		"diff --stub witch.yaml bad.yaml": "bad.yaml:2:15", "diff --stub none.yaml witch.yaml": "does not exist",
		"diff witch.yaml crone.yaml": "add --stub", "diff --stub witch.yaml witch.yaml --subtree x": `no subtree "x"`,
	} {
		r := wits(line)
		assert.Equal(t, 2, r.code, line)
		assert.Contains(t, r.err, says)
	}
}

func TestDiffAsJSON(t *testing.T) {
	inFolder(t, nil)
	var got diffResult
	require.NoError(t, json.Unmarshal([]byte(wits("diff --stub --json witch.yaml crone.yaml").out), &got))
	assert.False(t, got.Same || got.Loads)
	assert.Contains(t, got.Changes, load.Change{
		Kind: "changed", Path: "fight", Subject: `option "hex"`, Key: "cooldown", Old: "1s", New: "3s", OldSource: "witch.yaml:20:15", NewSource: "witch.yaml:20:15",
	})
	assert.Contains(t, got.Lost, loss{"fight/reasoner/claw", "it is no longer in the definition", true})
	assert.JSONEq(t, `{"same": true, "changes": [], "lost": [], "loads": true}`, succeeds(t, "diff --stub --json witch.yaml witch.yaml"))
}

func TestGraphShowsAllThatAffectsBehaviour(t *testing.T) {
	inFolder(t, files{"twins.yaml": "wits: 1\nbrain: {machine: {states: {a: {states: [x]}, b: {states: [x]}}, transitions: {on: go, go to: b/x}}}"})
	for _, format := range []string{"text", "mermaid", "dot", "json"} {
		before := succeeds(t, "graph --stub witch.yaml -f "+format)
		assert.NotEqual(t, before, succeeds(t, "graph --stub witch.yaml --constant wounded=0.1 -f "+format))
		for _, edit := range [][2]string{{"scream", "laugh"}, {"1.5s}", "1.5s}, restart: true"}, {"claw: {", "claw: {if: {within: 2}, "}} {
			save(t, "edited/witch.yaml", strings.Replace(read(t, "witch.yaml"), edit[0], edit[1], 1))
			after := strings.ReplaceAll(succeeds(t, "graph --stub edited/witch.yaml -f "+format), "edited/", "")
			assert.NotEqual(t, before, after, "%s as %s", edit[1], format)
		}
	}
	assert.Contains(t, succeeds(t, "graph --stub twins.yaml"), `→ "b/x" on go`)
	assert.Regexp(t, `"label": "when hp < wounded",\s+"detail": "hp < 0.5"`, succeeds(t, "graph --stub --json witch.yaml"))
}
