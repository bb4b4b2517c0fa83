package main

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func output(t *testing.T, args ...string) string {
	var out, errs strings.Builder
	require.Zero(t, run(args, &out, &errs), errs.String())
	return out.String()
}

func TestTheWorkerCraftsFromASmallBrain(t *testing.T) {
	for _, seed := range []string{"1", "2", "3"} {
		var got map[string]int
		require.NoError(t, json.Unmarshal([]byte(output(t, "-json", "-seed", seed)), &got))
		assert.Greater(t, got["crafted"], 3)
		assert.Greater(t, got["plans"], got["crafted"])
		assert.InDelta(t, 50, got["nodes"], 49)
	}
}

func TestAStallThatClosesMakesTheWorkerPlanAgain(t *testing.T) {
	out := output(t)
	assert.Regexp(t, `gives up: the target of "go" is gone\n.*s  go\(stall \d+\)`, out)
	assert.Regexp(t, `go\(stall (6[1-9]|[7-9]\d|1\d\d)\)`, out, "it uses stalls that opened later")
	assert.Equal(t, out, output(t))
}

func TestTheBrainHasNoWarnings(t *testing.T) {
	def, err := brain.Compile(workerBrain())
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings)
}

func TestBadFlags(t *testing.T) {
	for _, args := range [][]string{{"-seed", "x"}, {"-nope"}, {"json"}} {
		var errs strings.Builder
		assert.Equal(t, 2, run(args, io.Discard, &errs))
		assert.NotEmpty(t, errs.String())
	}
}
