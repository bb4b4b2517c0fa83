package utility_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/utility"
)

var (
	enemy  = brain.NewKey[string]("enemy")
	threat = utility.ConsiderTarget("threat", func(g agent, name string) float64 { return g.facts[name] })
)

// enemies are those of the names that are among the facts.
func enemies(names ...string) utility.Targets[agent, string] {
	var buffer []string
	return utility.NewTargets(enemy, func(g agent) []string {
		buffer = buffer[:0]
		for _, name := range names {
			if _, ok := g.facts[name]; ok {
				buffer = append(buffer, name)
			}
		}
		return buffer
	})
}

// shoot records the target that it sees as it starts and as it ends.
type shoot struct {
	Note   func(*context, string)
	Misses string
}

func (s *shoot) Start(c *context)               { s.Note(c, "aim at") }
func (s *shoot) End(c *context, _ brain.Status) { s.Note(c, "leave") }

func (s *shoot) Update(c *context) brain.Status {
	if strings.Contains(s.Misses, enemy.Get(c)) {
		return brain.Failure
	}
	return brain.Running
}

func (r *rig) shoot(misses string) brain.Behaviour[agent] {
	return brain.Task("shoot", &shoot{func(c *context, what string) { r.log.Hook(what + " " + enemy.Get(c))(c) }, misses})
}

func TestAChangeOfTargetIsAChangeOfOption(t *testing.T) {
	var r rig
	attack := enemies("a", "b", "c").Option("attack", r.shoot(""), threat).Cooldown(time.Hour)
	r.start(t, facts{"a": 0.3, "b": 0.5, "c": 0.5}, utility.Reasoner(attack).Margin(0.1).Fallback(r.log.Leaf("rest", "R")))
	assert.Equal(t, "aim at b", r.frame(nil))
	assert.Empty(t, r.frame(facts{"a": 0.55}))
	assert.Equal(t, "b", r.told(brain.Scored, "attack")[0].Label)
	var notes []string
	for _, note := range r.told(brain.Noted, "attack") {
		notes = append(notes, note.Label+": "+note.Text)
	}
	assert.Equal(t, []string{
		"target a: 0.55: does not displace the running target", "target b: 0.5: is the option's target", "target c: 0.5: is no better than b",
	}, notes)

	assert.Equal(t, "leave b, aim at a", r.frame(facts{"a": 0.7}))
	delete(r.Agent.facts, "a")
	assert.Equal(t, "leave a, aim at b", r.frame(nil))
	assert.Equal(t, "leave b, start rest, update rest", r.frame(facts{"b": 0, "c": 0}))
	assert.Equal(t, `threat: every target is out (b: vetoed by "threat", whose input is 0)`, r.why("attack"))
}

func TestOptionsCanShareABufferOfTargets(t *testing.T) {
	var buffer [1]string
	only := func(name string) utility.Targets[agent, string] {
		return utility.NewTargets(enemy, func(agent) []string { buffer[0] = name; return buffer[:] })
	}
	var r rig
	r.start(t, facts{"a": 0.9, "b": 0.5}, utility.Reasoner(only("a").Option("A", r.shoot(""), threat), only("b").Option("B", r.shoot(""), threat)))
	assert.Equal(t, "aim at a", r.frame(nil))
}

func TestAFailedTargetSitsOut(t *testing.T) {
	var r rig
	attack := enemies("a", "b").Option("attack", r.shoot("a"), threat)
	r.start(t, facts{"a": 0.9, "b": 0.5}, utility.Reasoner(attack).RetryAfter(2*tick))
	assert.Equal(t, "aim at a, leave a, aim at b", r.frame(nil))
	for range 5 {
		assert.Empty(t, r.frame(nil), "a does not cut short the run that took its place")
	}
	assert.Equal(t, "leave b", r.frame(facts{"b": 0}))
	assert.Equal(t, "aim at a, leave a", r.frame(nil))
	assert.Empty(t, r.frame(nil))
}

func TestEachTargetGetsItsTurnHoweverLongTheBetterTakeToFail(t *testing.T) {
	for _, cooldown := range []time.Duration{0, 4 * tick} {
		var r rig
		var tried []string
		trek := bt.Sequence(brain.Do("set out", func(c *context) { tried = append(tried, enemy.Get(c)) }), bt.Wait[agent](5*tick),
			brain.IfContext("in reach", func(c *context) bool { return enemy.Get(c) == "c" }))
		hunt := enemies("a", "b", "c").Option("hunt", trek, threat).Cooldown(cooldown)
		r.start(t, facts{"a": 0.9, "b": 0.5, "c": 0.1}, utility.Reasoner(hunt).RetryAfter(2*tick))
		r.Steps(30)
		assert.Equal(t, []string{"a", "b", "c", "a"}, tried[:4])
	}
}

func TestAllTargetsAreBackWithTheirOption(t *testing.T) {
	const all = "abcdefgh"
	f := facts{}
	for _, name := range strings.Split(all, "") {
		f[name] = 1
	}
	var r rig
	r.start(t, f, utility.Reasoner(enemies(strings.Split(all, "")...).Option("attack", r.shoot(all), threat).Cooldown(tick)).RetryAfter(2*tick))
	r.Steps(17)
	assert.Equal(t, 2, strings.Count(r.calls(), "aim at b"))
}

func TestWhereVetoesBeforeAnyInputIsRead(t *testing.T) {
	all := enemies("a", "b", "c")
	some := all.Where("not a", func(_ agent, name string) bool { return name != "a" }).
		WhereContext("not b", func(_ *context, name string) bool { return name != "b" })
	f := facts{"a": math.NaN(), "b": 1, "c": 0.5, "mood": 0.5}
	got := scores(t, utility.Reasoner(some.Option("attack", nil, threat, input("mood")).Combine(utility.Sum)), f)[0]
	assert.Equal(t, "c", got.Target)
	assert.Equal(t, []utility.Reading{{Name: "mood", Input: 0.5, Output: 0.5, Weight: 1}, {Name: "threat", Input: 0.5, Output: 0.5, Weight: 1}}, got.Readings)
	assert.Equal(t, `vetoed: "not b" does not hold`, got.Targets[1].Why)

	assert.Equal(t, "has no targets", scores(t, utility.Reasoner(all.Option("attack", nil)), facts{})[0].Why)
}

func TestANaNPutsOnlyItsTargetOut(t *testing.T) {
	ch := chooser(t, utility.Reasoner(enemies("a", "b").Option("attack", nil, threat)))
	f := facts{"a": math.NaN(), "b": 0.5}
	const want = `attack: for the target a: bad score: the input "threat" is NaN`
	choice, err := ch.Choose(f.agent())
	assert.ErrorContains(t, err, want)
	assert.Equal(t, "attack", choice.Name)
	assert.Equal(t, "b", enemy.Get(ch))
	_, err = ch.Scores(f.agent())
	assert.ErrorContains(t, err, want)
}

func TestTargetsOfAnyTypeFromTheBlackboard(t *testing.T) {
	list, key := brain.NewKey[[]any]("seen"), brain.NewKey[any]("thing")
	size := utility.ConsiderTargetContext("size", func(_ *context, v any) float64 { return float64(len(fmt.Sprint(v))) }).Range(0, 100)
	things := utility.NewTargetsContext(key, func(c *context) []any { return list.Get(c) })
	pointer := &struct{ long string }{"the longest of all"}
	ch := chooser(t, utility.Reasoner(things.Option("take", nil, size)), list.Is([]any{7, time.Second, pointer}))

	all, err := ch.Scores(nil)
	require.NoError(t, err)
	var labels []string
	for _, target := range all[0].Targets {
		labels = append(labels, target.Target)
	}
	assert.Equal(t, []string{"7", "1s", "thing[2]"}, labels)
	_, err = ch.Choose(nil)
	require.NoError(t, err)
	assert.Same(t, pointer, key.Get(ch))
}

func TestTheWinnerStaysOnTheBlackboard(t *testing.T) {
	var r rig
	pick := utility.Reasoner(enemies("a", "b").Option("pick", brain.Do("note", func(*context) {}), threat)).Finishes()
	r.start(t, facts{"a": 0.2, "b": 0.4}, bt.Sequence[agent](pick, r.shoot("")))
	assert.Equal(t, "aim at b", r.frame(nil))
}
