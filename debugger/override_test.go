package debugger

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/inspect"
)

func compiled(t *testing.T, root brain.Behaviour[*boss], keys ...brain.Variable) *brain.Definition[*boss] {
	def, err := brain.Compile(root, keys...)
	require.NoError(t, err)
	return def
}

// openOn is open with another brain.
func openOn(t *testing.T, def *brain.Definition[*boss]) *game {
	g := newGame(t, Options{Patience: time.Minute})
	g.mind = def.New(1)
	g.state("")
	g.ticks(1)
	return g
}

func (g *game) reload(def *brain.Definition[*boss]) {
	_, err := g.mind.Reload(&g.boss, def)
	require.NoError(g.t, err)
}

func (g *game) why(path string) string { return g.state("node=" + g.key(path)).Moment.Why[0].String() }

// assassin draws and stabs, or at greater cost curses.
func assassin() brain.Behaviour[*boss] {
	d := goap.NewDomain[*boss]()
	armed, dead := d.Bool("armed"), d.Bool("dead")
	d.Action("draw").Gives(armed.Set()).Runs(brain.Named("unsheathe", bt.Wait[*boss](2*time.Second)))
	d.Action("stab").Needs(armed.True()).Gives(dead.Set()).Runs(endless("thrust"))
	d.Action("curse").Cost(20).Gives(dead.Set()).Runs(endless("chant"))
	return goap.Planner(d, d.Goal("kill", dead.True()))
}

func TestLiftingBringsBackAStatesBehaviour(t *testing.T) {
	machine := fsm.New(fsm.NewState("watch", brain.Named("round", bt.Sequence(endless("walk")))))
	var library guest.Library[*boss]
	require.NoError(t, library.Add("sentry", machine))
	using := brain.NewKey[string]("using")
	for _, def := range []*brain.Definition[*boss]{compiled(t, machine), compiled(t, guest.Run(&library, using), using.Is("sentry"))} {
		for _, off := range []string{"round", "walk"} {
			for _, lift := range []string{"result", "reset"} {
				g := openOn(t, def)
				g.do(command{Do: "result", Node: g.key(off), Value: word("failure")})
				g.ticks(2)
				require.False(t, g.mind.Running("walk"))
				g.do(command{Do: lift, Node: g.key(off)})
				g.ticks(1)
				assert.True(t, g.mind.Running("walk"), "%s, by %s", off, lift)
			}
		}
	}
}

func TestLiftingBringsBackAPlansStep(t *testing.T) {
	for _, off := range []string{"draw", "unsheathe"} {
		g := openOn(t, compiled(t, assassin()))
		g.do(command{Do: "result", Node: g.key(off), Value: word("failure")})
		g.ticks(2)
		require.True(t, g.mind.Running("chant"))
		assert.Contains(t, g.why("draw"), fmt.Sprintf("%q is switched off", off))
		assert.NotContains(t, g.why(off), "failed")

		g.do(command{Do: "result", Node: g.key(off)})
		g.ticks(1)
		assert.True(t, g.mind.Running("unsheathe"))
	}
}

func TestAPlanIsShownAsItStands(t *testing.T) {
	g := openOn(t, compiled(t, assassin()))
	statuses := func() []string { return g.state("node=" + g.key("planner")).Moment.Readings[0].Plan.Statuses }
	assert.Equal(t, []string{"running", idle}, statuses())
	g.ticks(2)
	assert.Equal(t, []string{"success", idle}, statuses())
	g.ticks(1)
	why := g.why("draw")
	assert.Regexp(t, `^"draw" is not running\n  "draw" succeeded[^$]*\n  it is not being run again: it was step 1 of 2, and the plan has gone past it`, why)
	assert.NotRegexp(t, `passed over|\n    it was step`, why, "it ran, and what came after is no cause of its success")

	g.reload(compiled(t, assassin()))
	assert.Equal(t, []string{"success", "running"}, statuses())
	assert.True(t, g.state("").Moment.Readings[0].Reloaded)
	require.NoError(t, g.mind.Stop(&g.boss))
	assert.Equal(t, []string{"success", "aborted"}, statuses())
}

func TestWhatIsSetOnANodeFollowsItThroughEdits(t *testing.T) {
	inState := func(name string, branches ...brain.Behaviour[*boss]) *brain.Definition[*boss] {
		return compiled(t, fsm.New(fsm.NewState(name, bt.ReactiveSelector(branches...))))
	}
	attack, never := bt.Sequence(endless("aim"), endless("fire")), brain.If("never", func(*boss) bool { return false })
	g := openOn(t, inState("fight", bt.Timeout(time.Hour, attack), endless("idle")))
	key := g.key("timeout/sequence")
	g.do(command{Do: "result", Node: key, Value: word("failure")})

	g.reload(inState("brawl", bt.Sequence(never, endless("flee")), bt.Cooldown(time.Second, attack), endless("idle")))
	g.ticks(1)
	assert.Equal(t, key, g.key("cooldown/sequence"))
	assert.Equal(t, map[string]string{key: "failure"}, g.state("").Agent.Results)
	assert.True(t, g.mind.Running("idle"))

	require.NoError(t, g.mind.Override(brain.Overrides{}))
	g.ticks(1)
	g.reload(inState("fight", attack, endless("idle")))
	g.ticks(1)
	assert.True(t, g.mind.Running("aim"), "what the game has lifted stays lifted")
}

func TestAGuestsOverrideIsShownWhenItIsBack(t *testing.T) {
	var library guest.Library[*boss]
	require.NoError(t, library.Add("bow", bt.Selector(endless("aim"), endless("club"))))
	require.NoError(t, library.Add("sword", endless("slash")))
	using := brain.NewKey[string]("using")
	host := func() *brain.Definition[*boss] { return compiled(t, guest.Run(&library, using), using.Is("bow")) }
	g := openOn(t, host())
	aim := g.key("aim")
	require.NoError(t, g.mind.Override(brain.Overrides{Results: map[int]brain.Status{g.node("aim"): brain.Failure}}))
	using.Set(g.mind, "sword")
	g.ticks(1)
	g.reload(host())
	_, err := inspect.Find(g.mind.Outline(), "aim")
	require.Error(t, err)

	using.Set(g.mind, "bow")
	g.ticks(1)
	assert.True(t, g.mind.Running("club"))
	assert.Equal(t, map[string]string{aim: "failure"}, g.state("").Agent.Results)
}
