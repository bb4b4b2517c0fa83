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
	"github.com/wits/wits/braintest"
)

func timeline(t *testing.T, args ...string) string {
	var out, errs strings.Builder
	require.Zero(t, run(args, &out, &errs), errs.String())
	return out.String()
}

// plansOf returns one soldier's lines of a timeline.
func plansOf(name, timeline string) (plans []string) {
	for _, match := range regexp.MustCompile(name+` +(.*)`).FindAllStringSubmatch(timeline, -1) {
		plans = append(plans, match[1])
	}
	return plans
}

func TestEachSoldierPlansFromWhatTheyCarry(t *testing.T) {
	out := timeline(t)
	assert.Equal(t, "win: take cover, reload, grenade, fire", plansOf("grenadier", out)[0])
	assert.Equal(t, "win: take cover, flank, fire", plansOf("scout", out)[0])
	assert.Equal(t, "win: take cover, flank, fire", plansOf("grunt", out)[0])
	assert.Equal(t, []string{"is silenced"}, plansOf("nest", out))
	assert.Equal(t, out, timeline(t, "-seed", "1"))
}

func TestTheGruntFleesAlone(t *testing.T) {
	assert.Equal(t, []string{"escape: flee"}, plansOf("grunt", timeline(t, "-leader=false")))
}

func TestTheGruntBreaksWhenTheSergeantFalls(t *testing.T) {
	f := newField(1, true)
	grunt, sergeant := f.squad[2], f.squad[3]
	s := braintest.New(t, grunt, soldierBrain())
	s.Steps(30)
	require.True(t, s.Brain.Running("flank"))
	sergeant.health = 0
	s.Step()
	assert.True(t, s.Brain.Running("flee"))
	s.Steps(100)
	assert.Equal(t, "rear", grunt.Place())
}

func TestNobodyFiresOrThrowsWhatTheyLack(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			f := newField(seed, seed%2 == 0)
			require.NoError(t, assault(f, io.Discard))
			for _, s := range f.squad {
				assert.GreaterOrEqual(t, min(s.rounds, s.grenades), 0, s.name)
			}
		})
	}
}

func TestTheBrainHasNoWarnings(t *testing.T) {
	def, err := brain.Compile(soldierBrain())
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings)
}

func TestBadFlags(t *testing.T) {
	for _, args := range [][]string{{"-seed", "x"}, {"-nope"}, {"-leader", "false"}} {
		var errs strings.Builder
		assert.Equal(t, 2, run(args, io.Discard, &errs))
		assert.NotEmpty(t, errs.String())
	}
}
