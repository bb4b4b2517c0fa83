package debugger

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim"
)

func TestAClaimSaysWhetherItWaitsOrHolds(t *testing.T) {
	turns := claim.NewTokens("turns")
	board, err := brain.NewBoard(turns.Is(1))
	require.NoError(t, err)
	def := compiled(t, claim.Token(turns, endless("strike")).Meanwhile(endless("circle")))
	g, rival := newGame(t, Options{Patience: time.Minute}), def.New(2)
	g.mind = def.New(1)
	require.NoError(t, g.mind.Share(board))
	require.NoError(t, rival.Share(board))
	_, err = rival.Update(nil, 0)
	require.NoError(t, err)
	g.state("")
	g.ticks(3)
	assert.Contains(t, g.why("claim"), `it waits, since "turns" is held`)

	require.NoError(t, rival.Stop(nil))
	g.ticks(3)
	assert.Contains(t, g.why("strike"), `"turns" has granted the claim`)
	for _, node := range []string{"claim", "strike", "circle"} {
		assert.NotContains(t, g.why(node), "waits")
	}

	var outline outlineView
	require.NoError(t, json.Unmarshal(g.state("").Moment.Outline, &outline))
	assert.Equal(t, []variableView{{"turns", "pool", -1, true, false}}, outline.Variables)
	assert.Contains(t, g.try(command{Do: "set", Name: "turns"}), "only the game can change")
}
