package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/examples/raid/keep"
)

// TestMain lets a test run the command in a new process.
func TestMain(m *testing.M) {
	if os.Getenv("RAID_AS_COMMAND") != "" {
		main()
		return
	}
	m.Run()
}

func decode(t *testing.T, printed []byte) (r result) {
	t.Helper()
	require.NoError(t, json.Unmarshal(printed, &r))
	assert.Zero(t, r.ClaimsLeaked)
	return r
}

func raid(t *testing.T, args ...string) result {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, run(append(args, "-json"), &out, io.Discard))
	return decode(t, out.Bytes())
}

func raidInNewProcess(t *testing.T, args ...string) result {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.Command(self, append(args, "-json")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "RAID_AS_COMMAND=1"), os.Stderr
	printed, err := cmd.Output()
	require.NoError(t, err)
	return decode(t, printed)
}

func TestEitherSideCanWin(t *testing.T) {
	t.Parallel()
	var winners []string
	for _, seed := range []string{"1", "2"} {
		r := raid(t, "-seed", seed)
		assert.Less(t, r.Frames, keep.Dawn)
		assert.Equal(t, 2, r.MostAttackers)
		assert.Positive(t, r.JobsDone)
		assert.Positive(t, r.JobsCancelled)
		winners = append(winners, r.Winner)
	}
	assert.ElementsMatch(t, []string{"raiders", "boss"}, winners)
}

func TestTheChecksumIsTheSameHoweverItIsPlayed(t *testing.T) {
	t.Parallel()
	want := raid(t, "-workers", "1")
	assert.Equal(t, want, raid(t, "-workers", "4"))

	// The legs end among the guards, just before the imps come, and among those. Each is a
	// new process, and the rollback covers the summoning.
	file := filepath.Join(t.TempDir(), "raid.save")
	var from []string
	for i, at := range []int{500, 3050, 3600} {
		leg := []string{"-save", file, "-at", strconv.Itoa(at), "-rollback", strconv.Itoa(i / 2 * 8)}
		r := raidInNewProcess(t, append(leg, from...)...)
		assert.Equal(t, at, r.Frames)
		assert.Empty(t, r.Winner)
		assert.Positive(t, r.JobsInFlight, "at frame %d", at)
		assert.Equal(t, i/2*2, r.MostAttackers, "at frame %d", at)
		from = []string{"-load", file}
	}
	got := raidInNewProcess(t, from...)
	assert.Equal(t, want.Checksum, got.Checksum)
	assert.Equal(t, want.Frames, got.Frames)
}

func TestTheStoryIsShortAndHasEachAct(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	require.NoError(t, run([]string{"-brains", "brains"}, &out, io.Discard))
	assert.Regexp(t, `(?s)smashes an anvil.*Intruders.*Nobody here.*wakes.*summons.*kicks.*roof.*enraged.*wins? in 2:`, out.String())
	assert.Less(t, strings.Count(out.String(), "\n"), 50)
}

func TestMistakesAreExplained(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	good, cut, large := filepath.Join(dir, "good"), filepath.Join(dir, "cut"), filepath.Join(dir, "large")
	raid(t, "-save", good, "-at", "10")
	data, err := os.ReadFile(good)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(cut, data[:len(data)/2], 0o600))
	require.NoError(t, os.WriteFile(large, make([]byte, maxSaveSize+1), 0o600))

	for want, args := range map[string][]string{
		"unexpected argument":       {"7"},
		"not defined":               {"-sed", "7"},
		"-save is empty":            {"-save", "", "-at", "1"},
		"-save and -at go":          {"-at", "1"},
		"give a frame from 0":       {"-save", good, "-at", "-2"},
		"-workers is 0":             {"-workers", "0"},
		"-rollback is 61":           {"-rollback", "61"},
		"do not go together":        {"-load", good, "-seed", "2"},
		"is at frame 10 already":    {"-load", good, "-save", good, "-at", "5"},
		cut + ": ":                  {"-load", cut},
		"so it is not a saved raid": {"-load", large},
		"is not a folder":           {"-brains", good},
		"boss.yaml":                 {"-brains", dir},
	} {
		assert.ErrorContains(t, run(args, io.Discard, io.Discard), want, args)
	}
}
