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
			if b.Suspended != nil {
				text += fmt.Sprint(" ", b.Suspended)
			}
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
	assert.Equal(t, []logEntry{
		{5, "event", "next", 0}, {5, "transition", "tree → reasoner, on next", 0},
		{5, "event", "hello = 1", 0}, {5, "dropped", "nobody took hello", 0}, {7, "reload", "a new definition", 0},
	}, whole.News)
	assert.Equal(t, []string{"states: tree 2-3", "actions: stalk 2-3"}, spell(get[timeline](g, "timeline?to=3&span=1")))
}

func TestTheTimelineShowsSuspensions(t *testing.T) {
	g := open(t)
	require.NoError(t, g.mind.Suspend(&g.boss))
	g.ticks(2)
	require.NoError(t, g.mind.Resume(&g.boss))
	g.ticks(2)
	require.NoError(t, g.mind.Suspend(&g.boss))
	g.ticks(1)
	_, err := g.mind.Reload(&g.boss, hybrid(t))
	require.NoError(t, err)
	g.ticks(2)
	assert.Equal(t, []string{"states: tree 1-8 [[1 3] [5 8]]", "actions: stalk 1-8 [[1 3] [5 8]]"}, spell(get[timeline](g, "timeline")))
	assert.Contains(t, spell(get[timeline](g, "timeline?to=4&span=2")), "actions: stalk 2-4 [[2 3]]")

	require.NoError(t, g.mind.Resume(&g.boss))
	g.do(command{Do: "send", Name: "next"})
	g.ticks(2)
	assert.Contains(t, spell(get[timeline](g, "timeline")), "actions: stalk 1-8 [[1 3] [5 8]] thrust 9-10")
}

func TestALongTimelineIsBounded(t *testing.T) {
	g := open(t)
	for i := range 3000 {
		g.boss.near = i%2 == 0
		g.ticks(1)
		require.NoError(t, g.mind.Send(&g.boss, "say"))
	}
	whole := get[timeline](g, "timeline")
	assert.Len(t, whole.News, maxLogEntries)
	assert.Equal(t, 2*3000-maxLogEntries, whole.Earlier, "an event and its handler in each frame")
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

func TestTheTimelineCountsWhatItHasNoRoomFor(t *testing.T) {
	g := openOn(t, compiled(t, bt.Parallel(endless("a"), endless("b"), endless("c"), endless("d"), endless("e"))))
	g.ticks(2)
	var omitted []int
	for _, l := range get[timeline](g, "timeline").Lanes {
		omitted = append(omitted, l.Omitted)
	}
	assert.Equal(t, []int{0, 0, 2}, omitted)
}
