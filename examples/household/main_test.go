package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestNoMotiveCollapsesInAWeek(t *testing.T) {
	for seed := range uint64(20) {
		house := newHouse()
		lowest, err := simulate(house, 7, seed, func(_ time.Duration, r *Resident) {
			for _, other := range house.Residents {
				require.True(t, other == r || other.Using != r.Using, "two residents use the %s", r.Using.Name)
			}
		})
		require.NoError(t, err)
		for i, levels := range lowest {
			for m, level := range levels {
				assert.Greater(t, level, 10.0, "seed %d: the %s's %v", seed, house.Residents[i].Name, Motive(m))
			}
		}
	}
}

func TestWeightsMakePersonalities(t *testing.T) {
	house, uses := newHouse(), map[string]Levels{}
	_, err := simulate(house, 7, 1, func(_ time.Duration, r *Resident) {
		counts := uses[r.Name]
		for m, rate := range r.Using.Offers {
			counts[m] += min(1, rate)
		}
		uses[r.Name] = counts
	})
	require.NoError(t, err)
	for name, m := range map[string]Motive{"glutton": Hunger, "gossip": Company, "dandy": Hygiene} {
		for other := range uses {
			assert.True(t, other == name || uses[name][m] > uses[other][m], "%v: %v", m, uses)
		}
	}
}

func TestTheMindHasNoWarnings(t *testing.T) {
	def, err := brain.Compile(newMind())
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings)
}

func TestTheSeedFixesTheOutput(t *testing.T) {
	output := func(seed string) string {
		var out strings.Builder
		require.NoError(t, run([]string{"-seed", seed}, &out, io.Discard))
		return out.String()
	}
	first := output("1")
	assert.Contains(t, first, "day 7 ")
	assert.Equal(t, first, output("1"))
	assert.NotEqual(t, first, output("2"))
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{"-days 0": "use 1 to 3650", "-seed x": "invalid value", "week": "unexpected argument"} {
		assert.ErrorContains(t, run(strings.Fields(args), io.Discard, io.Discard), want)
	}
}
