package debugger

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestBreakpoints(t *testing.T) {
	g := open(t)
	start := command{Do: "break", Node: g.key("swing"), Name: "start", Value: word("on")}
	g.do(start)
	assert.Equal(t, 3, g.ticks(3))
	g.boss.near = true
	assert.Equal(t, 1, g.ticks(9))
	assert.Equal(t, &hit{breakpoint{start.Node, "start"}, 1, "boss", "swing", 5}, g.state("").Hit)

	start.Value = nil
	g.do(start)
	g.do(command{Do: "break", Node: start.Node, Name: "success", Value: word("on")})
	g.do(command{Do: "resume"})
	assert.Equal(t, 2, g.ticks(9))
	g.do(command{Do: "reset"})
	g.do(command{Do: "resume"})
	assert.Equal(t, 9, g.ticks(9))
}

func TestABreakpointFollowsItsNodeThroughAReload(t *testing.T) {
	g := open(t)
	g.do(command{Do: "break", Node: g.key("swing"), Name: "start", Value: word("on")})
	g.ticks(1)
	_, err := g.mind.Reload(&g.boss, hybrid(t, brain.If("never", func(*boss) bool { return false })))
	require.NoError(t, err)
	assert.Equal(t, 3, g.ticks(3))
	g.boss.near = true
	assert.Equal(t, 1, g.ticks(3))
}

func TestARollbackDoesNotStopTwice(t *testing.T) {
	g := open(t)
	g.do(command{Do: "break", Node: g.key("swing"), Name: "start", Value: word("on")})
	var snapshot brain.Snapshot
	require.NoError(t, g.mind.Snapshot(&snapshot))
	g.boss.near = true
	assert.Equal(t, 1, g.ticks(3))

	g.do(command{Do: "resume"})
	require.True(t, g.Proceed())
	require.NoError(t, g.mind.Restore(&snapshot))
	_, err := g.mind.Update(&g.boss, time.Second)
	require.NoError(t, err)
	assert.True(t, g.Proceed())
}

func TestABreakpointWakesWhateverThePageComesBackTo(t *testing.T) {
	g := open(t)
	g.Show("another", nil)
	g.do(command{Do: "break", Node: g.key("swing"), Name: "start", Value: word("on")})
	g.leave()
	g.ticks(1)
	require.Empty(t, g.mind.Observers())

	g.state("agent=2")
	g.boss.near = true
	assert.Equal(t, 1, g.ticks(9))
}

func TestAHitGoesWithItsFrame(t *testing.T) {
	g := open(t)
	g.do(command{Do: "break", Node: g.key("swing"), Name: "start", Value: word("on")})
	g.boss.near = true
	g.ticks(3)
	require.NotNil(t, g.state("").Hit)

	g.mind = hybrid(t).New(2)
	assert.Zero(t, g.ticks(1), "the game stays paused")
	assert.Nil(t, g.state("").Hit)
}
