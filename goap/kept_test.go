package goap_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/run"
)

func (r *rig) reload(root brain.Behaviour[agent]) {
	def, err := brain.Compile(root)
	require.NoError(r.t, err)
	_, err = r.Brain.Reload(r.Agent, def)
	require.NoError(r.t, err)
}

// forget begins a new domain for the same agent and log.
func (r *rig) forget() {
	r.Domain = goap.NewDomain[agent]()
	clear(r.facts)
}

func TestThePlanAndTheFactsFollowTheirNamesThroughAReload(t *testing.T) {
	r := newRig(t)
	at := r.Enum("at", "home", "pit")
	r.action("go", "", "tired", "S").Gives(at.Set("pit"))
	r.action("dig", "tired", "ore", "RRS").Needs(at.Is("pit"))
	r.action("sell", "ore", "rich", "R")
	r.start(goap.Planner(r.Domain, r.goal("wealth", "rich")))
	r.expect(whole("go"), begins("dig"))

	r.forget()
	r.Assume(r.fact("licence").Set())
	r.action("sell", "ore licence", "rich", "R")
	at = r.Enum("at", "pit", "town", "home")
	r.Assume(at.Set("town"))
	r.action("dig", "tired", "ore", "RRS").Needs(at.Is("pit"))
	r.reload(goap.Planner(r.Domain, r.goal("ease", "!licence").If(while("old")), r.goal("wealth", "rich")))
	r.expect("update dig", "update dig, end dig", begins("sell"))
}

func TestAReloadThatBreaksThePlanPlansAgain(t *testing.T) {
	r := newRig(t)
	r.action("dig", "", "ore", "R")
	r.action("sell", "ore", "rich", "R")
	r.start(goap.Planner(r.Domain, r.goal("wealth", "rich"), r.goal("fame", "famous").Priority(1)))
	r.expect(begins("dig"))

	r.forget()
	r.action("dig", "", "ore", "R")
	r.action("beg", "", "rich", "R")
	r.reload(goap.Planner(r.Domain, r.goal("wealth", "rich"), r.goal("fame", "famous").Priority(1)))
	r.expect("abort dig, " + begins("beg"))

	r.forget()
	r.action("sing", "", "famous", "R")
	r.reload(goap.Planner(r.Domain, r.goal("wealth", "rich"), r.goal("fame", "famous").Priority(1)))
	r.expect("abort beg, " + begins("sing"))
}

func TestTheReportNamesWhatAPatchResets(t *testing.T) {
	define := func(places []string, last string) *brain.Definition[agent] {
		r := newRig(t)
		at := r.Enum("at", places...)
		r.action("go", "", "tired", "S").Gives(at.Set(places[1]))
		r.action("dig", "tired", "ore", "R")
		r.action(last, "ore", "rich", "R")
		def, err := brain.Compile(brain.Named[agent]("miner", goap.Planner(r.Domain, r.goal("wealth", "rich"))))
		require.NoError(t, err)
		return def
	}
	m := &mine{Definition: define([]string{"home", "pit"}, "sell")}
	mind, patched := m.New(1), define([]string{"home", "mine"}, "barter")
	m.play(t, mind, 2)
	save, err := mind.Save()
	require.NoError(t, err)
	migrated, err := patched.New(1).Migrate(save)
	require.NoError(t, err)
	reloaded, err := mind.Reload(nil, patched)
	require.NoError(t, err)
	for _, report := range []brain.Report{migrated, reloaded} {
		require.Contains(t, report.String(), `fresh miner: fact at: unknown fact: "at" has no value "pit"`)
		require.Contains(t, report.String(), "fresh miner: plan: step 3 of the plan is not one of the planner's actions")
		require.Contains(t, report.String(), "kept  miner/dig\n")
	}
}

func TestAPatchGivesNoActionGoalOrFactTheStateOfAnother(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := newRig(t)
		parts := map[string]func(){
			"pay":    func() { r.action("pay", "", "paid", "S") },
			"door":   func() { r.action("door", "paid", "In", "F").RetryAfter(time.Hour) },
			"window": func() { r.action("window", "paid", "In", "R").Cost(2) },
			"tunnel": func() { r.action("tunnel", "paid", "In", "R").Cost(3) },
			"dance":  func() { r.action("dance", "", "danced", "R") },
			"rich":   func() { r.fact("rich") },
		}
		define := func(names []string) *brain.Definition[agent] {
			r.forget()
			for _, name := range rapid.Permutation(names).Draw(rt, "order") {
				parts[name]()
			}
			goals := []*goap.Goal[agent]{r.goal("enter", "In").Priority(1), r.goal("wealth", "rich").Priority(2), r.goal("joy", "danced")}
			def, err := brain.Compile[agent](goap.Planner(r.Domain, rapid.Permutation(goals).Draw(rt, "goals")...))
			require.NoError(rt, err)
			return def
		}
		m := &mine{Definition: define([]string{"pay", "door", "window", "tunnel", "rich"})}
		mind := m.New(1)
		m.play(rt, mind, 3)
		require.Equal(rt, whole("pay")+", "+whole("door")+", "+begins("window"), r.calls())

		kept := slices.DeleteFunc([]string{"pay", "door", "window", "dance", "rich"}, func(string) bool { return rapid.Bool().Draw(rt, "removed") })
		if patched := define(append(kept, "tunnel")); rapid.Bool().Draw(rt, "live") {
			_, err := mind.Reload(nil, patched)
			require.NoError(rt, err)
		} else {
			save, err := mind.Save()
			require.NoError(rt, err)
			mind = patched.New(0)
			_, err = mind.Migrate(save)
			require.NoError(rt, err)
		}
		r.calls()
		m.play(rt, mind, 1)
		want := begins("tunnel") // it has paid, and the door is still avoided
		if slices.Contains(kept, "window") {
			want = "update window"
		}
		require.Equal(rt, want, r.calls())
		require.True(rt, mind.Running("enter"))
	})
}

func TestAPatchGivesNoGoalTheSearchOfAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		define := func(names []string) *brain.Definition[agent] {
			d := goap.NewDomain[agent]()
			var goals []*goap.Goal[agent]
			for _, name := range rapid.Permutation(names).Draw(t, "order") {
				turn := int64(name[0] - 'a')
				goals = append(goals, job(d, name, 9).If(brain.IfContext("keen", func(c ctx) bool { return c.Frame()%3 == turn })))
			}
			def, err := brain.Compile[agent](goap.Planner(d, goals...).Slice(1))
			require.NoError(t, err)
			return def
		}
		m := &mine{Definition: define([]string{"a", "b", "c"})}
		mind := m.New(1)
		m.play(t, mind, rapid.IntRange(1, 40).Draw(t, "frames"))
		_, err := mind.Reload(nil, define(rapid.SampledFrom([][]string{{"a", "b", "c"}, {"b", "c"}, {"a", "c", "d"}}).Draw(t, "goals")))
		require.NoError(t, err)
		transfer(t, mind, mind)
		acts := 0
		for range 60 {
			if calls := m.play(t, mind, 1); len(calls) > 1 {
				require.Equal(t, string(rune('a'+run.OfBrain(mind).Frame%3)), calls[0])
				acts++
			}
		}
		require.Positive(t, acts)
	})
}
