package workload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/test/workload"
	"github.com/wits/wits/utility"
)

func TestTheScoreWorkloadGivesItsChecksumWithoutAllocating(t *testing.T) {
	def, err := brain.Compile(workload.Reasoner(16))
	require.NoError(t, err)
	require.Empty(t, def.Outline().Warnings)
	mind := def.New(1)
	chooser, err := utility.NewChooser(workload.Reasoner(16), 1)
	require.NoError(t, err)
	for by, decide := range map[string]func(*workload.Situation){
		"hand": (*workload.Situation).ByHand,
		"brain": func(s *workload.Situation) {
			if _, err := mind.Update(s, 0); err != nil {
				t.Fatal(err)
			}
		},
		"chooser": func(s *workload.Situation) {
			choice, err := chooser.Choose(s)
			if s.Winner = choice.Index; err != nil {
				t.Fatal(err)
			}
		},
	} {
		all := workload.NewSituations()
		assert.Equal(t, workload.ScoreChecksum, workload.Decide(all, decide), by)
		assert.Zero(t, testing.AllocsPerRun(100, func() { decide(&all[0]) }), by)
	}
}
