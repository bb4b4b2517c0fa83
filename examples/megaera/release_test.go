package main

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These are saves of one fight, as release 672dd30 wrote them. The sum in each
// covers Brain.Checksum, so they also hold that to what it was.
func TestFightsSavedByTheFirstReleaseEndAsTheyDid(t *testing.T) {
	t.Chdir("testdata/672dd30")
	text, err := os.ReadFile("result.json")
	require.NoError(t, err)
	var want Result
	require.NoError(t, json.Unmarshal(text, &want))
	for _, save := range []string{"tree.json", "staggered.json", "planning.json", "file.json"} {
		t.Run(save, func(t *testing.T) { assert.Equal(t, want, resultOf(t, "-load", save)) })
	}
}
