package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASavedFightGoesOnTheSame(t *testing.T) {
	file := filepath.Join(t.TempDir(), "fight.json")
	for i, phases := range everyCombination() {
		how := []string{"-seed", strconv.Itoa(i), "-phases", strings.Join(phases, ",")}
		want := resultOf(t, how...)
		for _, at := range []int64{want.Frames * int64(i) / 27, want.Frames + int64(i) - 25} {
			stopped := resultOf(t, append(how, "-save", file, "-at", strconv.FormatInt(at, 10))...)
			assert.Equal(t, min(at, want.Frames), stopped.Frames)
			assert.Equal(t, want, resultOf(t, "-load", file), "%v at %d", how, at)
		}
	}
}

func TestRollingBackChangesNothing(t *testing.T) {
	for _, phases := range []string{"bt,utility,goap", "goap,bt,utility", "utility,goap,bt"} {
		assert.Equal(t, output(t, "-phases", phases), output(t, "-phases", phases, "-rollback", "8"))
	}
}

func TestDamagedSavesAreRefused(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "fight.json")
	output(t, "-save", file, "-at", "500")
	good, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.ErrorContains(t, run([]string{"-load", file, "-save", file, "-at", "9"}, io.Discard, io.Discard), "at frame 500 already")
	assert.ErrorContains(t, run([]string{"-save", dir, "-at", "9"}, io.Discard, io.Discard), "not a regular file")

	// A tool that tidies JSON does no damage.
	var tree map[string]any
	decoder := json.NewDecoder(bytes.NewReader(good))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&tree))
	sorted, err := json.Marshal(tree)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, sorted, 0o600))
	assert.Equal(t, resultOf(t), resultOf(t, "-load", file))

	for want, data := range map[string][]byte{
		"unexpected end":   good[:len(good)/2],
		"not a saved":      []byte("{}"),
		"is of version 2":  bytes.Replace(good, []byte(`"Version": 1`), []byte(`"Version": 2`), 1),
		"match their sum":  bytes.Replace(good, []byte(`"Frame": 500`), []byte(`"Frame": 501`), 1),
		"is over 1048576 ": make([]byte, maxSaveSize+1),
	} {
		require.NoError(t, os.WriteFile(file, data, 0o600))
		assert.ErrorContains(t, run([]string{"-load", file}, io.Discard, io.Discard), want)
	}
}
