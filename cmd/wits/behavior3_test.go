package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandsTakeBehavior3(t *testing.T) {
	project := read(t, "../../load/behavior3/testdata/monster.b3")
	inFolder(t, files{
		"monster.b3": project, "slower.b3": strings.Replace(project, "1500", "2500", 1),
		"tree.json":         `{"root": "a", "nodes": {"a": {"name": "Bite"}, "b": {"name": "Claw"}}}`,
		"monster.test.yaml": "brain: monster.b3\nsteps:\n  - {at: 0s, set: {IsHurt: true}}\n  - {at: 1s, expect: {running: Retreat}}",
	})
	succeeds(t, "check --stub --strict monster.b3")
	assert.Contains(t, succeeds(t, "check --stub tree.json"), "ok, with 1 warning")

	assert.Contains(t, wits("convert monster.b3 -o monster.yaml").err, "its layout, ids and custom_nodes are not carried over")
	for _, command := range []string{"graph --stub", "run --stub", "graph --stub --subtree Retreat"} {
		assert.Equal(t, succeeds(t, command, "monster.b3"), succeeds(t, command, "monster.yaml"), command)
	}
	succeeds(t, "diff --stub monster.b3 monster.yaml")
	assert.Contains(t, wits("diff --stub monster.b3 slower.b3").out, "2.5s")
	succeeds(t, "test --stub monster.test.yaml")
	assert.Contains(t, succeeds(t, "convert tree.json --to xml"), `<Action ID="Bite"/>`)
	refuses(t, "convert monster.b3 --to xml", `no equivalent of "limit finished"`)
}
