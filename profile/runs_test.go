package profile

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/load"
)

func lastedIn(t *testing.T, m *mind, name string) time.Duration {
	t.Helper()
	d, err := Lasted(m, name)
	require.NoError(t, err)
	return d
}

// errand never arrives for agent 1, and for agent 2 does so on every fourth frame.
func errand() behaviour {
	walk := brain.Action("walk", func(c *context) brain.Status {
		if c.Agent.id == 1 || c.Agent.id == 2 && c.Frame()%4 != 0 {
			return brain.Running
		}
		return brain.Success
	})
	return brain.Named("day", bt.Forever(brain.Named("errand", bt.Sequence(walk, do("pay")))))
}

func TestStuckListsTheLeavesOrThoseNamed(t *testing.T) {
	c, members := muster(t, compile(t, Timed(errand())), 3, crowd.Options[*agent]{})
	march(t, nil, c, 11)
	stuck := func(d time.Duration, names ...string) []Run {
		runs, err := Stuck(c, d, names...)
		require.NoError(t, err)
		return runs
	}
	walking := Run{members[1], "day/errand/walk", 10 * tick, false}
	assert.Equal(t, []Run{walking, {members[2], "day/errand/walk", 2 * tick, false}}, stuck(2*tick))
	assert.Equal(t, []Run{walking}, stuck(3*tick, []string{}...))
	assert.Equal(t, []Run{{members[1], "day/errand", 10 * tick, false}}, stuck(3*tick, "errand"))
	assert.Len(t, stuck(3*tick, "day", "walk"), 4)
	assert.Empty(t, stuck(time.Hour))

	m, err := c.Brain(members[1])
	require.NoError(t, err)
	require.NoError(t, m.Suspend(nil))
	march(t, nil, c, 1)
	assert.Equal(t, "member "+members[1].String()+" has been in day/errand/walk for 183ms, and is suspended", stuck(5 * tick)[0].String())
}

func TestTheTimeOfARunIsRolledBackSavedAndReloaded(t *testing.T) {
	def := compile(t, Timed(bt.Sequence(brain.Named("patrol", bt.Wait[*agent](time.Hour)), busy("later"))))
	minds := spawn(def, 1)
	m := minds[0]
	play(t, nil, minds, 4)
	var past brain.Snapshot
	require.NoError(t, m.Snapshot(&past))
	play(t, nil, minds, 4)
	assert.Equal(t, 7*tick, lastedIn(t, m, "patrol"))
	assert.Zero(t, lastedIn(t, m, "later"))
	require.NoError(t, m.Restore(&past))
	save, err := m.Save()
	require.NoError(t, err)
	m = def.New(0)
	require.NoError(t, m.Load(save))
	_, err = m.Reload(nil, compile(t, Timed(bt.Sequence(do("new"), brain.Named("patrol", bt.Wait[*agent](time.Minute))))))
	require.NoError(t, err)
	assert.Equal(t, 3*tick, lastedIn(t, m, "patrol"))
}

func TestRunsInGuests(t *testing.T) {
	mood := brain.NewKey[string]("mood")
	var library guest.Library[*agent]
	require.NoError(t, library.Add("work", Timed(busy("chop"))))
	require.NoError(t, library.Add("rest", busy("sit")))
	c, members := muster(t, compile(t, Timed(brain.Named("day", guest.Run(&library, mood))), mood.Is("work")), 1, crowd.Options[*agent]{})
	march(t, nil, c, 3)
	runs, err := Stuck(c, 0)
	require.NoError(t, err)
	assert.Equal(t, []Run{{members[0], "day/work/chop", 2 * tick, false}}, runs)

	m, err := c.Brain(members[0])
	require.NoError(t, err)
	assert.Equal(t, 2*tick, lastedIn(t, m, "chop"))
	assert.Equal(t, 2*tick, lastedIn(t, m, "work"), "a guest's own name")
	mood.Set(m, "rest")
	march(t, nil, c, 1)
	_, err = Lasted(m, "sit")
	assert.ErrorContains(t, err, `in the guest "rest", "sit" is not timed`)
}

func TestAFileCanAskForTiming(t *testing.T) {
	reg := load.NewRegistry[*agent]()
	reg.Decorator("timed", Timed)
	def, err := reg.Load(fstest.MapFS{"a.yaml": {Data: []byte("wits: 1\nbrain:\n  timed:\n    sequence:\n      - wait: 1h\n  name: idle\n")}}, "a.yaml")
	require.NoError(t, err)
	minds := spawn(def, 1)
	play(t, nil, minds, 3)
	assert.Equal(t, 2*tick, lastedIn(t, minds[0], "wait"))
	assert.Equal(t, 2*tick, lastedIn(t, minds[0], "idle"))
}

func TestAQuestionThatCannotBeAnsweredIsAnError(t *testing.T) {
	m := compile(t, bt.Parallel(Timed(errand()), busy("outside"))).New(0)
	for name, want := range map[string]string{
		"wakl":    `profile: Lasted: no node is called "wakl"; did you mean "walk"?`,
		"":        `no node is called ""`,
		"outside": `"outside" is not timed; put profile.Timed around it`,
		"pay":     `"pay" is not timed`,
		"a/walk":  `give a name and not a path, as in "walk"`,
	} {
		_, err := Lasted(m, name)
		assert.ErrorContains(t, err, want)
	}
	for _, none := range []*mind{nil, new(mind)} {
		_, err := Lasted(none, "walk")
		assert.ErrorContains(t, err, "the brain is nil or zero")
	}
	c, _ := muster(t, compile(t, errand()), 1, crowd.Options[*agent]{})
	_, err := Stuck(c, 0)
	require.EqualError(t, err, "profile: Stuck: no leaf is timed; put profile.Timed around the root")
	_, err = brain.Compile(Timed[*agent](nil))
	assert.Error(t, err)
}
