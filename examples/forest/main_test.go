package main

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func story(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, run(args, &out, io.Discard))
	return out.String()
}

func TestTheWolfWorksThroughTheHaresNearestFirstAndTheRobotComesForIt(t *testing.T) {
	var out strings.Builder
	rng := brain.NewRand(1)
	f := newForest(3, rng, &out)
	f.Creatures[2].At, f.Creatures[3].At, f.Creatures[4].At = 2000, 3000, 1000
	require.NoError(t, simulate(f, rng))
	assert.Equal(t, []string{
		"the wolf goes for hare 3", "the robot stands guard", "hare 3 is down", "the wolf goes for hare 1",
		"the robot goes for the wolf", "hare 1 is down", "the wolf goes for hare 2", "hare 2 is down",
		"the wolf naps", "the wolf is down", "the robot stands guard",
	}, regexp.MustCompile(`(the \w+|hare \d) (goes|stands|is|naps).*`).FindAllString(out.String(), -1))
}

func TestEachSpeciesAttacksInItsOwnWayAndAHareNever(t *testing.T) {
	for seed := range 10 {
		text := story(t, "-seed", strconv.Itoa(seed))
		assert.Contains(t, text, "the wolf bites hare")
		assert.Contains(t, text, "the robot zaps the wolf")
		assert.NotRegexp(t, `hare \d (goes|kicks)`, text)
	}
}

func TestWithNoHaresTheRobotLeavesTheWolfAlone(t *testing.T) {
	assert.Equal(t, "  0.1 s  the wolf naps\n  0.1 s  the robot stands guard\n", story(t, "-hares", "0"))
}

func TestASeedGivesOneStory(t *testing.T) {
	assert.Equal(t, story(t), story(t, "-seed", "1"))
	assert.NotEqual(t, story(t), story(t, "-seed", "2"))
}

func TestTheTreesHaveNoWarnings(t *testing.T) {
	for _, tree := range []behaviour{wolf(), hare(), robot()} {
		def, err := brain.Compile(tree, hares, poacher)
		require.NoError(t, err)
		assert.Empty(t, def.Outline().Warnings)
	}
}

func TestBadFlags(t *testing.T) {
	for want, args := range map[string][]string{
		"-hares is -1": {"-hares", "-1"}, "not defined": {"-wolves", "2"}, "unexpected argument": {"3"}, "invalid value": {"-seed", "x"},
	} {
		assert.ErrorContains(t, run(args, io.Discard, io.Discard), want)
	}
}
