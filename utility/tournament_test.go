package utility

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestATournamentAgreesWithAScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		row := make([]candidate, rapid.IntRange(1, 20).Draw(t, "places"))
		var tree tournament
		tree.reset(len(row))
		for range 60 {
			place := rapid.IntRange(0, len(row)-1).Draw(t, "place")
			row[place] = candidate{float64(rapid.IntRange(0, 3).Draw(t, "score")), rapid.IntRange(0, 1).Draw(t, "rank"), place}
			tree.set(place, row[place])

			var want candidate
			total := 0.0
			for i, c := range row {
				if c.beats(&want) {
					want = c
				}
				if c.score > 0 {
					require.Equal(t, i, tree.at(total))
					require.Equal(t, i, tree.at(total+c.score-0.5))
				}
				total += c.score
			}
			got, _ := tree.best()
			require.Equal(t, want, got)
			require.Equal(t, total, tree.total())
		}
	})
}
