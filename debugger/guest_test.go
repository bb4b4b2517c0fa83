package debugger

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/inspect"
)

func TestAGuestUnfolds(t *testing.T) {
	var weapons guest.Library[*boss]
	weapon, arrows := brain.NewKey[string]("weapon"), brain.NewKey[int]("arrows")
	require.NoError(t, weapons.Add("sword", endless("slash")))
	require.NoError(t, weapons.Add("bow", bt.Selector(endless("aim"), endless("club")), arrows.Is(3)))
	def, err := brain.Compile(bt.Parallel(
		bt.Interrupt(endless("watch"), bt.Wait[*boss](3*time.Second)).On("blind"), guest.Run(&weapons, weapon),
	), weapon.Is("sword"))
	require.NoError(t, err)
	g := newGame(t, Options{Patience: time.Minute})
	g.mind = def.New(1)
	g.state("")
	g.ticks(2)
	g.do(command{Do: "send", Name: "blind"})
	g.do(command{Do: "set", Name: "weapon", Value: word("bow")})
	g.ticks(1)

	var outline outlineView
	require.NoError(t, json.Unmarshal(g.state("").Moment.Outline, &outline))
	aim, err := inspect.Find(g.mind.Outline(), "guest/bow/selector/aim")
	require.NoError(t, err)
	assert.Contains(t, g.state("").Moment.Statuses, statusView{aim, "running", 3})

	g.do(command{Do: "set", Variable: 1, Name: "arrows", Value: word("9")})
	assert.Equal(t, "9", *g.state("").Moment.Variables[1])
	g.do(command{Do: "result", Node: outline.Nodes[aim].Key, Value: word("failure")})
	assert.Equal(t, map[string]string{outline.Nodes[aim].Key: "failure"}, g.state("").Agent.Results)
	g.do(command{Do: "break", Node: outline.Nodes[aim+1].Key, Name: "start", Value: word("")})
	assert.Equal(t, 1, g.ticks(3))
	assert.Equal(t, "club", g.state("").Hit.Label)

	whole := get[timeline](g, "timeline")
	assert.Contains(t, spell(whole)[1], "actions: watch 1-4 [[2 4]]", "a guest's coming cuts no bar")
	assert.Equal(t, []logEntry{{2, "event", "blind", 0}}, whole.News)
}
