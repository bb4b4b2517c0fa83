package utility_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

func TestAChooserRemembersOnlyThroughUpdate(t *testing.T) {
	ch := chooser(t, utility.Reasoner(bare("X", input("X")).Cooldown(time.Second), bare("Y", input("Y"))).Margin(0.1))
	must := func(choice utility.Choice, err error) utility.Choice {
		require.NoError(t, err)
		return choice
	}
	x, y := utility.Choice{Name: "X", Started: true}, utility.Choice{Index: 1, Name: "Y", Started: true}
	ahead, behind := facts{"X": 0.9, "Y": 0.5}, facts{"X": 0.45, "Y": 0.5}

	require.NoError(t, ch.Finish(brain.Success), "there is nothing to finish yet")
	assert.Equal(t, x, must(ch.Update(ahead.agent(), tick)))
	assert.Equal(t, y, must(ch.Choose(behind.agent())))
	assert.Equal(t, y, must(ch.Fork(2).Update(behind.agent(), tick)))
	assert.Equal(t, utility.Choice{Name: "X"}, must(ch.Update(behind.agent(), tick)))

	require.NoError(t, ch.Finish(brain.Success))
	assert.Equal(t, x, must(ch.Choose(ahead.agent())))
	assert.Equal(t, y, must(ch.Update(ahead.agent(), tick)))

	require.NoError(t, ch.Finish(brain.Failure))
	assert.Equal(t, x, must(ch.Update(behind.agent(), time.Second)))
	assert.Equal(t, y, must(ch.Update(facts{"Y": 1}.agent(), 2*time.Second)))
	assert.Equal(t, utility.Choice{Index: -1}, must(ch.Update(facts{}.agent(), tick)))
}

func TestAChooserRefusesMisuse(t *testing.T) {
	_, err := utility.NewChooser[agent](nil, 1)
	assert.ErrorContains(t, err, "the reasoner is nil")
	_, err = utility.NewChooser(utility.Reasoner[agent](), 1)
	assert.ErrorContains(t, err, "no options")

	var ch *utility.Chooser[agent]
	ch = chooser(t, utility.Reasoner(bare("X", utility.Consider("rogue", func(g agent) float64 {
		if g.facts["panic"] > 0 {
			panic("in an input")
		}
		_, err = ch.Choose(g)
		return 1
	}))))
	assert.ErrorContains(t, ch.Finish(brain.Running), "pass Success or Failure")
	assert.Panics(t, func() { _, _ = ch.Choose(facts{"panic": 1}.agent()) })
	choice, outer := ch.Choose(&Guard{})
	require.NoError(t, outer)
	assert.Equal(t, "X", choice.Name)
	assert.ErrorContains(t, err, "in the middle of a call")
	_, err2 := ch.Update(nil, -1)
	assert.ErrorContains(t, err2, "time cannot go back")
}

func TestForksWorkSideBySide(t *testing.T) {
	list := []string{"a", "b"}
	targets := utility.NewTargets(enemy, func(agent) []string { return list })
	first := chooser(t, utility.Reasoner(targets.Option("attack", nil, threat).If(flag("a")), bare("rest").Weight(0.1)).NearBest(0.9))
	var wg sync.WaitGroup
	for want, f := range map[string]facts{"a": {"a": 1, "b": 0.5}, "b": {"a": 0.5, "b": 1}} {
		wg.Add(1)
		go func() {
			defer wg.Done()
			ch := first.Fork(1)
			for range 1000 {
				_, err := ch.Choose(f.agent())
				assert.NoError(t, err)
				assert.Equal(t, want, enemy.Get(ch))
			}
		}()
	}
	wg.Wait()
}

func TestAChooserForgetsFailuresOnSuccessOnlyUnderOnce(t *testing.T) {
	both := func() *reasoning { return utility.Reasoner(bare("X"), bare("Y").Weight(0.5)) }
	for want, r := range map[string]*reasoning{"XYY": both(), "XYX": both().Finishes()} {
		ch, got := chooser(t, r), ""
		for _, result := range []brain.Status{brain.Failure, brain.Success, brain.Success} {
			choice, err := ch.Update(nil, tick)
			require.NoError(t, err)
			require.NoError(t, ch.Finish(result))
			got += choice.Name
		}
		assert.Equal(t, want, got)
	}
}

func TestChooseDoesNotChangeTheTargetThatUpdateKeeps(t *testing.T) {
	ch := chooser(t, utility.Reasoner(enemies("a", "b").Option("attack", nil, threat)))
	own, other := facts{"a": 1}.agent(), facts{"b": 1}.agent()
	_, err := ch.Update(own, tick)
	require.NoError(t, err)
	_, err = ch.Choose(other)
	require.NoError(t, err)
	assert.Equal(t, "b", enemy.Get(ch))
	choice, err := ch.Update(own, tick)
	require.NoError(t, err)
	assert.False(t, choice.Started)
	assert.Equal(t, "a", enemy.Get(ch))
}
