package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScenariosOfTheFirstReleaseRunAsTheyDid(t *testing.T) {
	type change struct {
		Frame              int
		Time               float64
		Kind, Path, Status string
	}
	// The wording, and the hints among it, are for people and may change.
	changes := func(output string) (all []change) {
		for line := range strings.Lines(output) {
			var c change
			require.NoError(t, json.Unmarshal([]byte(line), &c))
			if c.Kind == "started" || c.Kind == "ended" || c.Kind == "finished" {
				all = append(all, c)
			}
		}
		require.NotEmpty(t, all)
		return all
	}

	t.Chdir("testdata/672dd30")
	want, err := os.ReadFile("run.jsonl")
	require.NoError(t, err)
	for _, scenario := range []string{"scenario.yaml", "scenario.json"} {
		got := succeeds(t, "run --stub guard.yaml --json --scenario", scenario)
		assert.Equal(t, changes(string(want)), changes(got), scenario)
	}
}
