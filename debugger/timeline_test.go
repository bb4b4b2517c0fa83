package debugger

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/utility"
)

func spell(t timeline) (lanes []string) {
	for _, l := range t.Lanes {
		text := l.Name + ":"
		for _, b := range l.Bars {
			text += fmt.Sprintf(" %s %d-%d", b.Label, b.First, b.Last)
		}
		lanes = append(lanes, text)
	}
	return lanes
}

func TestTimeline(t *testing.T) {
	g := open(t)
	g.ticks(2)
	g.boss.near = true
	g.ticks(2)
	g.do(command{Do: "send", Name: "next"})
	g.do(command{Do: "send", Name: "hello", Value: word("1")})
	g.ticks(2)
	_, err := g.mind.Reload(&g.boss, hybrid(t))
	require.NoError(t, err)
	g.ticks(2)

	whole := get[timeline](g, "timeline")
	assert.Equal(t, []string{
		"states: tree 1-5 reasoner 5-9", "moves: melee 4-5 rod 6-9", "actions: stalk 1-4 swing 4-5 thrust 6-9",
	}, spell(whole))
	assert.Equal(t, []news{
		{5, "event", "next"}, {5, "transition", "tree → reasoner, on next"},
		{5, "event", "hello = 1"}, {5, "dropped", "nobody took hello"}, {7, "reload", "a new definition"},
	}, whole.News)
	assert.Equal(t, []string{"states: tree 2-3", "actions: stalk 2-3"}, spell(get[timeline](g, "timeline?to=3&span=1")))
}

func TestALongTimelineIsBounded(t *testing.T) {
	g := open(t)
	for i := range 3000 {
		g.boss.near = i%2 == 0
		g.ticks(1)
		require.NoError(t, g.mind.Send(&g.boss, "say"))
	}
	whole := get[timeline](g, "timeline")
	assert.Len(t, whole.News, maxNews)
	require.Len(t, whole.Lanes, 3)
	for _, l := range whole.Lanes {
		assert.LessOrEqual(t, len(l.Bars), resolution)
	}
}

func TestMovesAreTheInnermostChoicesOrNamedBranches(t *testing.T) {
	branch := func(name string, children ...brain.Behaviour[*boss]) brain.Behaviour[*boss] {
		return brain.Named(name, bt.Sequence(children...))
	}
	o := hybrid(t,
		branch("combo", branch("jab", endless("a")), branch("hook", endless("b"))),
		utility.Reasoner(utility.NewOption("fight", utility.Reasoner(utility.NewOption("kick", branch("spin", endless("c")))))),
	).Outline()
	var names []string
	for id, group := range groupsOf(o) {
		if group == moves {
			names = append(names, o.Nodes[id].Name)
		}
	}
	assert.Equal(t, []string{"jab", "hook", "kick", "melee", "rod", "aim, [slowly]", "fire"}, names)
}
