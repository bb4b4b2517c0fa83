package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const patrol = `<root BTCPP_format="4"><!-- by day -->
  <BehaviorTree ID="Patrol"><Fallback><Walk to="gate"/><Sleep msec="300"/></Fallback></BehaviorTree>
</root>`

func TestConvertKeepsTheBrain(t *testing.T) {
	inFolder(t, files{
		"patrol.xml": patrol,
		"tree.json":  `{"Tree": {"Root": {"NodeType": "Selector", "ChildNodes": [{"NodeType": "Task", "NodeName": "Walk"}]}}}`,
		"odd.yaml":   "wits: 1\nvariables: {a: .5, b: True, c: 0x10, d: +3, e: 1_000, f: 010, g: 1., h: '5'}\nbrain: {hop: {by: $(a + 1)}}",
	})
	for from, targets := range map[string][]string{
		"guard.yaml": {"a.json", "b.yml"}, "odd.yaml": {"o.yaml"}, "patrol.xml": {"c.yaml", "d.json", "e.xml"}, "tree.json": {"f.yaml", "g.json"},
	} {
		for _, to := range targets {
			assert.Empty(t, succeeds(t, "convert", from, "-o", to))
			assert.Equal(t, succeeds(t, "graph --stub", from), succeeds(t, "graph --stub", to), to)
			assert.Equal(t, succeeds(t, "run --stub", from), succeeds(t, "run --stub", to), to)
		}
	}
	refuses(t, "convert odd.yaml --to json", `this would change: the variable "b"`)
	assert.Equal(t, read(t, "a.json"), succeeds(t, "convert guard.yaml --to json"))
	assert.Equal(t, read(t, "b.yml"), succeeds(t, "convert a.json"))
	assert.Contains(t, succeeds(t, "convert guard.yaml --subtree attack --to xml"), `<Action ID="chase"/>`)
}

func TestConvertReplacesNothingUnasked(t *testing.T) {
	inFolder(t, files{"user.yaml": "wits: 1\ninclude: guard.yaml", "bad.yaml": twoMistakes})
	before := read(t, "guard.yaml")
	require.NoError(t, os.Link("guard.yaml", "twin.yaml"))
	for line, says := range map[string]string{
		"guard.yaml -o ./guard.yaml": "being read", "guard.yaml -o twin.yaml": "being read", "user.yaml -o guard.yaml": "being read",
		"guard.yaml -o ambush.yaml": "--force", "user.yaml -o guard.yaml --force": "would not load", "bad.yaml -o guard.yaml --force": "bad.yaml:3:11: ",
		"guard.yaml -o new.xml": "guard.yaml:10:3: ", "guard.yaml -o new.txt": "add --to", "guard.yaml -o new.xml --to json": "change one",
		"guard.yaml --subtree attack": "only XML", "user.yaml -o no/new.yaml": "folder does not exist",
	} {
		refuses(t, "convert "+line, says)
	}
	assert.Equal(t, before, read(t, "guard.yaml"))
	assert.NoFileExists(t, "new.xml")
	tidy := succeeds(t, "convert guard.yaml")
	succeeds(t, "convert guard.yaml -o guard.yaml --force")
	assert.Equal(t, tidy, read(t, "guard.yaml"))
}

func TestConvertMovesIncludes(t *testing.T) {
	inFolder(t, project)
	succeeds(t, "convert game/brains/boss.yaml -o away/boss.json")
	assert.Contains(t, read(t, "away/boss.json"), `"include": "../game/common/moves.yaml"`)
	assert.Equal(t, roar, succeeds(t, "graph away/boss.json"))
	assert.Contains(t, succeeds(t, "convert game/brains/boss.yaml"), "include: ../common/moves.yaml")
}

func TestConvertSaysWhatItLeaves(t *testing.T) {
	inFolder(t, files{
		"wide.xml":   "\xff\xfe" + strings.Join(strings.Split(patrol, ""), "\x00") + "\x00",
		"patrol.xml": patrol, "clean.yaml": "wits: 1\nbrain: {say: '# 1'}",
		"user.xml":  `<root BTCPP_format="4"><include path="patrol.xml"/><TreeNodesModel/></root>`,
		"list.yaml": "wits: 1\nvariables: {x: 1.0}\nbrain: {say: {words: ['a, b']}}",
		"rich.yaml": "wits: 1 # yes\nconstants: {n: 1s}\nsubtrees: {spare: a}\nbrain: [&w {wait: $n, about: why}, *w]",
	})
	for line, notes := range map[string][]string{
		"patrol.xml": {"comments"}, "wide.xml": {"comments"}, "user.xml": {"TreeNodesModel", "copied"}, "clean.yaml": nil, "rich.yaml -t json": {"comments", "aliases"},
		"list.yaml -t xml": {"lose their types"},
		"rich.yaml -t xml": {"comments", `"spare"`, "constants", `"about"`},
	} {
		r := wits("convert " + line)
		assert.Zero(t, r.code, r.err)
		assert.Equal(t, notes == nil, r.err == "", r.err)
		for _, note := range notes {
			assert.Contains(t, r.err, note, line)
		}
	}
}
