package tournament

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestATournamentAgreesWithAScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		row := make([]Candidate, rapid.IntRange(1, 20).Draw(t, "places"))
		var tree Tree
		tree.Reset(len(row))
		for range 60 {
			place := rapid.IntRange(0, len(row)-1).Draw(t, "place")
			row[place] = Candidate{float64(rapid.IntRange(0, 3).Draw(t, "score")), rapid.IntRange(0, 1).Draw(t, "rank"), place}
			tree.Set(place, row[place])

			var want Candidate
			total := 0.0
			for i, c := range row {
				if c.Beats(&want) {
					want = c
				}
				if c.Score > 0 {
					require.Equal(t, i, tree.At(total))
					require.Equal(t, i, tree.At(total+c.Score-0.5))
				}
				total += c.Score
			}
			got, _ := tree.Best()
			require.Equal(t, want, got)
			require.Equal(t, total, tree.Total())
		}
	})
}
