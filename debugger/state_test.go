package debugger

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestStateOfAFrame(t *testing.T) {
	g := open(t)
	g.boss.near = true
	g.ticks(1)
	m := g.state("").Moment
	assert.Contains(t, m.Statuses, statusView{g.node("stalk"), "aborted", 2})
	assert.Equal(t, `"swing" is running`, m.Why[0].Text)

	past := g.state(fmt.Sprintf("frame=1&node=%s&outline=%s", g.key("swing"), m.OutlineID)).Moment
	assert.Contains(t, past.Why[0].String(), `"near" was false`)
	assert.Empty(t, past.Outline)
	assert.Equal(t, "the brain has not started", g.state("frame=-9").Moment.Why[0].Reasons[0].Text)

	require.NoError(t, g.mind.Suspend(&g.boss))
	assert.Contains(t, g.state("").Moment.Statuses, statusView{g.node("swing"), "suspended", 2})
}

func TestAReloadSendsTheNewOutline(t *testing.T) {
	g := open(t)
	old := g.state("").Moment.OutlineID
	_, err := g.mind.Reload(&g.boss, hybrid(t, brain.Do("bow", func(*brain.Context[*boss]) {})))
	require.NoError(t, err)
	var outline outlineView
	require.NoError(t, json.Unmarshal(g.state("outline="+old).Moment.Outline, &outline))
	assert.Equal(t, "bow", outline.Nodes[g.node("bow")].Name)
	assert.Contains(t, outline.Warnings[0], "never run")
	assert.Contains(t, outline.Edges, edgeView{0, 1, 1, "on say", false, false})
	assert.Equal(t, []variableView{{"rage", "int", -1, false, true}}, outline.Variables)
}

func TestAPollWaitsForNews(t *testing.T) {
	g := newGame(t, Options{Patience: 16 * pollInterval})
	g.entry.Watch()
	g.ticks(1)
	seen, start := g.state("").Revision, time.Now()
	assert.Equal(t, seen, g.state(fmt.Sprint("after=", seen)).Revision)
	assert.GreaterOrEqual(t, time.Since(start), 4*pollInterval)
	g.ticks(1)
	assert.Greater(t, g.state(fmt.Sprint("after=", seen)).Revision, seen)

	g.lastProceed = g.lastProceed.Add(-time.Hour)
	assert.True(t, g.state("").Unserved)
}

func TestReadings(t *testing.T) {
	g := open(t)
	g.do(command{Do: "send", Name: "next"})
	g.ticks(1)
	rod := reading{g.node("rod"), 2, false, &quantity{Value: 0.25}, []quantity{{"distance", "", 2, 0.25}}, "is the best", nil}
	assert.Contains(t, g.state("").Moment.Readings, rod)

	g.do(command{Do: "send", Name: "next"})
	g.ticks(1)
	readings := g.state("").Moment.Readings
	assert.NotContains(t, readings, rod)
	assert.Contains(t, readings, reading{
		Node: g.node("planner/planner"), Frame: 3, Measures: []quantity{{"ready", "false", 0, 0}, {"won", "false", 0, 0}},
		Plan: &plan{g.node("win"), "win", []string{"aim, [slowly]", "fire"}, 0, []string{"running", idle}},
	})
	assert.Contains(t, g.state("node="+g.key("rod")).Moment.Readings, rod)
}

func TestALoadsErrorIsShownUntilThatFileLoads(t *testing.T) {
	g := open(t)
	g.ReportLoad("boss.yaml", errors.New("first"))
	g.ReportLoad("boss.yaml", errors.New("second"))
	g.ReportLoad("rat.yaml", nil)
	assert.Equal(t, []loadError{{"boss.yaml", "second"}}, g.state("").LoadErrors)
	g.ReportLoad("boss.yaml", nil)
	assert.Empty(t, g.state("").LoadErrors)
	(*Debugger)(nil).ReportLoad("boss.yaml", nil)
}

func TestAWaitForAConditionHasABar(t *testing.T) {
	near := brain.If("near", func(b *boss) bool { return b.near })
	g := openOn(t, compiled(t, bt.Sequence(bt.Invert(near), bt.WaitUntil(near), endless("strike"))))
	g.ticks(2)
	g.boss.near = true
	g.ticks(2)
	assert.Equal(t, []string{"actions: wait until 1-4 strike 4-5"}, spell(get[timeline](g, "timeline")))
}
