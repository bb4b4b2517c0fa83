package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	inFolder(t, files{"out/old": "old"})
	broken := errors.New("broken")
	assert.Equal(t, broken, writeFile("out/old", func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		require.NoError(t, err)
		return broken
	}))
	assert.Equal(t, "old", read(t, "out/old"))
	left, err := os.ReadDir("out")
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestAWriteKeepsLinksAndPermissions(t *testing.T) {
	inFolder(t, files{"real.json": "old"})
	link(t, "real.json", "link.json")
	link(t, "new.json", "dangling.json")
	require.NoError(t, os.Chmod("real.json", 0o600))
	before, err := os.Stat("real.json")
	require.NoError(t, err)
	succeeds(t, "schema -o link.json")
	succeeds(t, "schema -o dangling.json")
	after, err := os.Stat("real.json")
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
	assert.Equal(t, succeeds(t, "schema -o -"), read(t, "real.json"))
	assert.Equal(t, read(t, "real.json"), read(t, "new.json"))
}

func TestPlacesThatCannotBeWritten(t *testing.T) {
	inFolder(t, nil)
	refuses(t, "schema -o .", "it is a folder")
	refuses(t, "schema -o no/s.json", "no/s.json: its folder does not exist")
	refuses(t, "schema -o guard.yaml/s.json", "guard.yaml/s.json: ")
	succeeds(t, "schema -o", os.DevNull)
	drafts, err := filepath.Glob(".wits*")
	require.NoError(t, err)
	assert.Empty(t, drafts)
}
