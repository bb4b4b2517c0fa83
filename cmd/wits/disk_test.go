package main

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var project = files{
	"game/brains/boss.yaml":  "wits: 1\ninclude: ../common/moves.yaml\nbrain: roar",
	"game/common/moves.yaml": "wits: 1\ninclude: ..\\base.yaml\nsubtrees: {roar: {wait: $long}}",
	"game/base.yaml":         "wits: 1\nconstants: {long: 2s}",
	"game/brains/bad.yaml":   "wits: 1\ninclude: [../common/bad.yaml, ../common/mvoes.yaml]",
	"game/common/bad.yaml":   "wits: 1\nconstant: 1",
	"away/x":                 "",
}

const roar = "wait \"roar\" (duration = 2s)\n"

func TestIncludesAreFollowedAnywhere(t *testing.T) {
	inFolder(t, project)
	whole, err := filepath.Abs("game/brains/boss.yaml")
	require.NoError(t, err)
	assert.Equal(t, roar, succeeds(t, "graph", whole))
	assert.Equal(t, roar, succeeds(t, "graph ./away/../game/brains/boss.yaml"))
	refuses(t, "check game/brains/bad.yaml", "game/common/bad.yaml:2:1: ", "game/brains/bad.yaml:2:31: ", `did you mean "moves.yaml"?`)
	t.Chdir("game/brains")
	assert.Equal(t, roar, succeeds(t, "graph boss.yaml"))
	assert.Regexp(t, `^\.\..common.bad.yaml:2:1: .*\nbad.yaml:2:31: `, wits("check bad.yaml").err)
}

func TestPathsGoThroughLinks(t *testing.T) {
	inFolder(t, project)
	link(t, "../game/brains/boss.yaml", "away/file.yaml")
	link(t, "../game/brains", "away/folder")
	link(t, "../game/common", "away/shared")
	link(t, "loop", "away/loop")
	save(t, "away/twice.yaml", "wits: 1\ninclude: [shared/moves.yaml, ../game/common/moves.yaml]\nbrain: roar")
	for _, path := range []string{"file.yaml", "folder/boss.yaml", "twice.yaml"} {
		assert.Equal(t, roar, succeeds(t, "graph away/"+path))
	}
	refuses(t, "check away/folder/bad.yaml", "away/folder/bad.yaml:2:31: ", "game/common/bad.yaml:2:1: ")
	refuses(t, "check away/loop", "away/loop: ")
	if runtime.GOOS != "windows" { // which takes ".." back over a link
		assert.Equal(t, roar, succeeds(t, "graph away/folder/../brains/boss.yaml"))
		whole, err := filepath.Abs("away/folder")
		require.NoError(t, err)
		t.Chdir(whole) // which leaves the link in PWD, as a shell does
		assert.Equal(t, roar, succeeds(t, "graph ../brains/boss.yaml"))
	}
}

func TestAnyNameOfAFileWill(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems do not allow these names")
	}
	inFolder(t, nil)
	for _, name := range []string{"caf\xe9.yaml", `a\b.yaml`, "c:d", "-", "two words"} {
		save(t, name, "wits: 1\nbrain: {wait: 1s}")
		succeeds(t, "check --", name)
	}
}
