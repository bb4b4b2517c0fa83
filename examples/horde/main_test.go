package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItPrintsWhatTheHordeCosts(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run([]string{"-agents", "2000", "-frames", "120", "-workers", "2"}, &out))
	assert.Regexp(t, `^agents: 2000, workers: 2, frames: 120
bites: [1-9]\d*, kills: [1-9]\d*
frame time: median \S+, 99th percentile \S+
memory: \d+ bytes per agent`, out.String())
}

func TestMostOfALurkingHordeSleeps(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run([]string{"-lurk", "-agents", "40000", "-frames", "120"}, &out))
	assert.Regexp(t, `bites: [1-9]\d*, kills: [1-9]\d*\n(.*\n){2}awake: median \d{3,4},`, out.String())
}

func TestTheTownFaresTheSameOnAnyNumberOfWorkers(t *testing.T) {
	var towns []*World
	for _, workers := range []int{1, 3} {
		w, err := NewWorld(3000, workers, 4, false)
		require.NoError(t, err)
		for range 120 {
			require.NoError(t, w.Update(time.Second/60))
		}
		towns = append(towns, w)
	}
	assert.Equal(t, towns[0].zombies, towns[1].zombies)
	assert.Equal(t, towns[0].handles, towns[1].handles)
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"-agents 0": "-agents must", "-frames -1": "-frames must", "-workers 0": "-workers must", "-interval 1001": "-interval must",
		"-speed 2": "not defined", "fast": "not a flag",
	} {
		assert.ErrorContains(t, run(strings.Fields(args), io.Discard), want)
	}
	assert.NoError(t, run([]string{"-help"}, io.Discard))
}
