package utility_test

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

func (r *rig) reload(t *testing.T, root brain.Behaviour[agent]) {
	t.Helper()
	def, err := brain.Compile(root)
	require.NoError(t, err)
	_, err = r.Brain.Reload(r.Agent, def)
	require.NoError(t, err)
}

func TestStateFollowsItsOptionThroughAReload(t *testing.T) {
	var r rig
	cooling, failing, running := r.option("X", "S").Cooldown(time.Hour), r.option("Y", "F"), r.option("Z", "R")
	r.start(t, facts{"X": 0.9, "Y": 0.8, "Z": 0.7, "W": 0.1}, utility.Reasoner(cooling, failing, running))
	r.Steps(2)
	r.calls()

	r.reload(t, utility.Reasoner(r.option("W", "R"), running, failing, cooling).MinRun(tick).Interval(tick))
	assert.Equal(t, "update Z", r.frame(nil))

	r.reload(t, utility.Reasoner(r.option("W", "R"), failing, cooling))
	assert.Equal(t, "abort Z", r.calls())
	assert.Equal(t, "start W, update W", r.frame(nil))

	r.reload(t, utility.Reasoner(r.option("W", "R"), failing, cooling.Cooldown(tick)))
	assert.Equal(t, "abort W, start X, update X, end X", r.frame(nil))
}

func TestARunningOptionThatGainsTargetsStartsAgainWithOne(t *testing.T) {
	var r rig
	leaf := r.log.Leaf("X", "R")
	r.start(t, facts{"a": 1}, utility.Reasoner(utility.NewOption("X", leaf)))
	r.frame(nil)
	r.reload(t, utility.Reasoner(enemies("a").Option("X", leaf, threat)))
	assert.Equal(t, "abort X, start X, update X", r.frame(nil))
	assert.Equal(t, "a", enemy.Get(r.Brain))
}

func TestAnImpossibleSaveIsRefused(t *testing.T) {
	var r rig
	r.start(t, facts{"a": 1, "Y": 0.5, "Z": 0.1}, utility.Reasoner(
		enemies("a").Option("X", r.shoot("a")).Cooldown(time.Hour), r.option("Y", "R").MinRun(time.Second), r.option("Z", "R"),
	).Interval(time.Second))
	r.Steps(3)
	save, err := r.Brain.Save()
	require.NoError(t, err)
	text, err := json.Marshal(save)
	require.NoError(t, err)
	load := func(text string) error {
		var edited brain.Save
		require.NoError(t, json.Unmarshal([]byte(text), &edited))
		return r.Brain.Load(edited)
	}
	require.NoError(t, load(string(text)))

	for _, tc := range []struct{ pattern, with, want string }{
		{`"failed at":\d+`, `"failed at":9000000000`, `"X" failed at 9s`},
		{`"Changed":\d+`, `"Changed":200000000`, "the choice changed after the last decision"},
		{`"Ended":\d+`, `"Ended":-5`, `"X" last ended at -5ns`},
		{`"Count":1`, `"Count":200`, `200 targets of "X" sit out`},
		{`("name":"Y"[^{]*"status":"running"),"children"`, `$1,"slots":{"failed":true},"children"`, `"Y" is running while it sits out`},
		{`"slots":\{"failed targets"`, `"status":"running","slots":{"target in enemy":"a","failed targets"`, `both "X" and "Y" are running`},
	} {
		edited := regexp.MustCompile(tc.pattern).ReplaceAllString(string(text), tc.with)
		require.NotEqual(t, string(text), edited, tc.pattern)
		assert.ErrorContains(t, load(edited), tc.want)
	}
	r.calls()
	assert.Equal(t, "update Y", r.frame(nil))
}

func TestAChangeOfKeyStartsTheRunAgain(t *testing.T) {
	var r rig
	leaf, foe := r.log.Leaf("X", "R"), brain.NewKey[string]("foe")
	r.start(t, facts{"a": 1}, utility.Reasoner(enemies("a").Option("X", leaf)))
	r.frame(nil)
	r.reload(t, utility.Reasoner(utility.NewTargets(foe, func(agent) []string { return []string{"a"} }).Option("X", leaf)))
	assert.Equal(t, "abort X, start X, update X", r.frame(nil))
	assert.Equal(t, "a", foe.Get(r.Brain))
}
