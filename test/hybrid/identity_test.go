package hybrid

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/utility"
)

// family makes a behaviour whose parts are siblings, each known by a number. The order
// of the parts has no bearing on what any of them does. Those from 100 on do nothing
// within a test.
type family struct {
	name string
	make func(parts []int) behaviour
}

func spanOf(part int) time.Duration { return time.Duration(3+2*part) * tick }

// errand is the same in kind and name for every part, and says which it is when it is done.
func errand(part int) behaviour {
	return bt.Sequence(bt.Wait[*agent](spanOf(part)), brain.Do("report", func(c *context) { c.Agent.logf("%d is done", part) }))
}

type walk struct {
	part   int
	walked brain.Timer
}

func (w *walk) Update(c *context) brain.Status {
	if c.Elapsed(w.walked) < spanOf(w.part) {
		return brain.Running
	}
	c.Agent.logf("%d has walked", w.part)
	return brain.Success
}

func ordered(part int) condition {
	return brain.If(fmt.Sprint("order ", part), func(a *agent) bool { return int(a.world) == part })
}

var families = []family{
	{"transitions", func(parts []int) behaviour {
		s, over := fsm.NewState("state", bt.Forever(errand(0))), fsm.NewState[*agent]("over", nil)
		over.OnEnter(func(c *context) { c.Agent.logf("over") })
		for _, part := range parts {
			switch part % 3 {
			case 0:
				s.After(spanOf(part)).Do(func(c *context) { c.Agent.logf("%d is due", part) })
			case 1:
				s.On(fmt.Sprint(part)).Interrupt(errand(part))
			default:
				s.After(2 * spanOf(part)).GoTo(over)
			}
		}
		return fsm.New(s, over)
	}},
	{"reactions alike", func(parts []int) behaviour {
		s := fsm.NewState("state", bt.Forever(errand(0)))
		for _, part := range parts {
			s.On(fmt.Sprint(part)).Interrupt(bt.Sequence(bt.Wait[*agent](spanOf(3)), brain.Do("report", func(c *context) { c.Agent.logf("%d is done", part) })))
		}
		return fsm.New(s)
	}},
	{"steps of one name", func(parts []int) behaviour {
		steps := []behaviour{brain.Named("go on", bt.Wait[*agent](time.Hour))}
		for _, part := range parts {
			steps = append(steps, brain.Task("walk", &walk{part: part}))
		}
		return bt.Parallel(steps...)
	}},
	{"cooldowns of one name", func(parts []int) behaviour {
		var moves []behaviour
		for _, part := range parts {
			strike := brain.Do("strike", func(c *context) { c.Agent.logf("%d strikes", part) })
			moves = append(moves, brain.Named("move", bt.Forever(bt.Sequence(ordered(part), bt.Cooldown(spanOf(part), strike)))))
		}
		return bt.Parallel(moves...)
	}},
	{"options", func(parts []int) behaviour {
		var options []*utility.Option[*agent]
		for _, part := range parts {
			option := utility.NewOption(fmt.Sprint(part), errand(part)).Weight(1 / float64(1+part)).Cooldown(spanOf(part))
			options = append(options, option.If(brain.If("is in use", func(*agent) bool { return part < 100 })))
		}
		return utility.Reasoner(options...)
	}},
	{"actions", func(parts []int) behaviour {
		d := goap.NewDomain[*agent]()
		stage := d.Int("stage")
		for _, part := range parts {
			d.Action(fmt.Sprint(part)).Needs(stage.Is(part - 1)).Gives(stage.Set(part)).Runs(errand(part))
		}
		return goap.Planner(d, d.Goal("finish", stage.Is(3)))
	}},
}

func TestShufflingAndInsertingSiblingsChangesWhatNoneOfThemDoes(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, rapid.MakeCheck(func(t *rapid.T) {
			define := func(parts []int) *brain.Definition[*agent] {
				t.Log("parts", parts)
				def, err := brain.Compile(f.make(parts))
				require.NoError(t, err)
				return def
			}
			parts := []int{1, 2, 3, 4, 5, 6, 7}[:3+below(t, 5)]
			def := define(parts)
			untouched, patched := def.New(1), def.New(1)
			for range 25 {
				if below(t, 4) == 0 {
					if below(t, 2) == 0 {
						parts = append(slices.Clip(parts), 100+len(parts))
					}
					next := define(rapid.Permutation(parts).Draw(t, "order"))
					var report brain.Report
					var err error
					if save := viaJSON(t, saveOf(t, patched)); below(t, 2) == 0 {
						patched = next.New(1)
						report, err = patched.Migrate(save)
					} else {
						report, err = patched.Reload(new(agent), next)
					}
					require.NoError(t, err)
					require.Empty(t, report.Fresh)
				}
				s := step{call: "update", dt: tick, world: uint16(below(t, 8))}
				if below(t, 6) == 0 {
					s.call = fmt.Sprint(1 + below(t, 7))
				}
				require.ElementsMatch(t, s.play(untouched, nil), s.play(patched, nil))
			}
		}))
	}
}

// enraging is a machine that is enraged after a time, and has some other delays before that one.
func enraging(after time.Duration, others ...time.Duration) *brain.Definition[*agent] {
	calm, enraged := fsm.NewState[*agent]("calm", nil), fsm.NewState[*agent]("enraged", nil)
	for _, d := range others {
		calm.After(d).Do(func(*context) {})
	}
	calm.After(after).GoTo(enraged)
	def, _ := brain.Compile[*agent](fsm.New(calm, enraged))
	return def
}

func TestADelayFollowsItsTransition(t *testing.T) {
	const s = time.Second
	for name, c := range map[string]struct {
		before, after *brain.Definition[*agent]
		at            time.Duration
		fresh         string
	}{
		"one inserted":         {enraging(10 * s), enraging(10*s, s), 10 * s, ""},
		"inserted, and tuned":  {enraging(10 * s), enraging(12*s, s), 12 * s, ""},
		"all tuned":            {enraging(10*s, s, 2*s), enraging(11*s, 3*s, 4*s), 11 * s, ""},
		"one removed":          {enraging(10*s, s), enraging(10 * s), 10 * s, "timer: its transition is gone, or there is no telling which it is"},
		"others are ambiguous": {enraging(10*s, s), enraging(10*s, 2*s, 3*s), 10 * s, "timer: its transition is gone, or there is no telling which it is"},
	} {
		for _, migrates := range []bool{false, true} {
			mind := c.before.New(1)
			step{call: "start"}.play(mind, nil)
			now := 9500 * time.Millisecond
			step{call: "update", dt: now}.play(mind, nil)
			save := saveOf(t, mind)
			report, err := mind.Reload(new(agent), c.after)
			if migrates {
				report, err = mind.Migrate(save)
			}
			require.NoError(t, err, name)
			for ; !mind.Running("enraged") && now < time.Minute; now += tick {
				step{call: "update", dt: tick}.play(mind, nil)
			}
			assert.Equal(t, c.at, now, name)
			if c.fresh == "" {
				assert.Empty(t, report.Fresh, name)
			} else {
				assert.Equal(t, []brain.Fate{{Path: "calm", Note: c.fresh}}, report.Fresh, name)
			}
		}
	}
}

func TestAReactionDoesNotPassToAnotherTrigger(t *testing.T) {
	log := new(callLog)
	reacting := func(cause func(*fsm.State[*agent]) *fsm.Transition[*agent]) behaviour {
		s := fsm.NewState("fight", log.Leaf("swing", "R"))
		cause(s).Interrupt(bt.Wait[*agent](time.Hour))
		return fsm.New(s)
	}
	when := func(name string) behaviour {
		return reacting(func(s *fsm.State[*agent]) *fsm.Transition[*agent] {
			return s.When(brain.If(name, func(*agent) bool { return true }))
		})
	}
	for name, fresh := range map[string][]brain.Fate{
		"poise < 0.4": nil,
		"petrified":   {{Path: "fight/wait", Note: "it is no longer in the definition", Running: true}},
	} {
		s := braintest.New(t, new(agent), when("poise < 0.25"))
		s.Step()
		def, err := brain.Compile(when(name))
		require.NoError(t, err)
		if err := def.New(1).Load(saveOf(t, s.Brain)); fresh == nil {
			assert.NoError(t, err)
		} else {
			assert.ErrorIs(t, err, brain.ErrChanged)
		}
		report, err := s.Brain.Reload(s.Agent, def)
		require.NoError(t, err)
		assert.Equal(t, fresh, report.Fresh, name)
	}
}

func TestWhatRefersToATwinFollowsIt(t *testing.T) {
	log := new(callLog)
	move := func(name, script string) behaviour { return bt.Sequence(log.Leaf(name, script)) }
	for _, migrates := range []bool{false, true} {
		s := braintest.New(t, new(agent), bt.MemorySequence(move("open", "S"), move("enter", "F")))
		s.Step()
		def, err := brain.Compile(bt.MemorySequence(move("enter", "F"), move("open", "S")))
		require.NoError(t, err)
		save := saveOf(t, s.Brain)
		if _, err = s.Brain.Reload(s.Agent, def); migrates {
			_, err = s.Brain.Migrate(save)
		}
		require.NoError(t, err)
		log.Take()
		s.Step()
		assert.Equal(t, []string{"start enter", "update enter", "end enter"}, log.Take())
	}
}

// The first release did not save what each timer is for.
func TestADelayThatASaveDoesNotDescribeIsFoundByElimination(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		after *brain.Definition[*agent]
		kept  bool
	}{{enraging(10 * s), true}, {enraging(10*s, s), true}, {enraging(10*s, time.Minute), false}} {
		mind := enraging(10 * s).New(1)
		playAll(mind, []step{{call: "start"}, {call: "update", dt: 9500 * time.Millisecond}})
		text, err := saveOf(t, mind).MarshalJSON()
		require.NoError(t, err)
		timers := regexp.MustCompile(`"timers":\[\[.*?\]\],`)
		require.Regexp(t, timers, string(text))
		var old brain.Save
		require.NoError(t, old.UnmarshalJSON(timers.ReplaceAll(text, nil)))

		mind = c.after.New(1)
		report, err := mind.Migrate(old)
		require.NoError(t, err)
		step{call: "update", dt: s / 2}.play(mind, nil)
		assert.Equal(t, c.kept, mind.Running("enraged"))
		assert.Equal(t, c.kept, report.Fresh == nil, report)
	}
}

func TestASavedStepThatHasGainedATwinStartsFreshUnlessItIsReloaded(t *testing.T) {
	s := braintest.New(t, new(agent), bt.Sequence(brain.Task("walk", &walk{part: 1})))
	s.Step()
	def, err := brain.Compile(bt.Sequence(brain.Task("walk", &walk{part: 2}), brain.Task("walk", &walk{part: 1})))
	require.NoError(t, err)
	report, err := def.New(1).Migrate(saveOf(t, s.Brain))
	require.NoError(t, err)
	assert.Equal(t, "fresh walk: it has siblings like it, and the change leaves no telling which of them it is\n", brain.Report{Fresh: report.Fresh}.String())

	_, err = s.Brain.Reload(s.Agent, def)
	require.NoError(t, err)
	assert.Equal(t, []int{0, 2}, s.Brain.Active())
}

func TestADamagedAccountOfTwinsIsRefused(t *testing.T) {
	s := fsm.NewState("state", bt.Parallel(errand(1), errand(2)))
	s.After(time.Hour).GoTo(s)
	stepper := braintest.New(t, new(agent), fsm.New(s))
	stepper.Step()
	text, err := saveOf(t, stepper.Brain).MarshalJSON()
	require.NoError(t, err)
	for _, c := range []struct{ pattern, with, want string }{
		{`"place":1`, `"place":2`, `its "place" is not among its "twins"`},
		{`"twins":\[[0-9]+\]`, `"twins":[]`, `its "place" is not among its "twins"`},
		{`"twins":\[`, `"twins":[-1,`, `"twins"`},
		{`\[\["timer"`, `[["clock"`, "a list of a slot's name, its group and its likeness"},
		{`\[\["timer",`, `[["timer",1,`, "a list of a slot's name, its group and its likeness"},
	} {
		var save brain.Save
		require.NoError(t, save.UnmarshalJSON(regexp.MustCompile(c.pattern).ReplaceAll(text, []byte(c.with))))
		assert.ErrorContains(t, stepper.Brain.Load(save), c.want, c.with)
	}
}

func TestTuningMovesNoRunEvenToAnotherTwinsOldValue(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		before, after []time.Duration
		running       int // where the second wait is afterwards, or -1
	}{
		{[]time.Duration{s, 2 * s}, []time.Duration{2 * s, 4 * s}, 1},
		{[]time.Duration{s, 2 * s}, []time.Duration{s / 2, s}, 1},
		{[]time.Duration{s, 2 * s, 3 * s}, []time.Duration{2 * s, s, 4 * s}, 0},
		{[]time.Duration{s, 2 * s, s}, []time.Duration{s, s, 2 * s}, 2},
		{[]time.Duration{s, 2 * s}, []time.Duration{2 * s, 3 * s, 4 * s}, -1},
	} {
		waits := func(spans []time.Duration) *brain.Definition[*agent] {
			var steps []behaviour
			for _, d := range spans {
				steps = append(steps, brain.Named("pause", bt.Wait[*agent](d)))
			}
			def, err := brain.Compile(bt.Sequence(steps...))
			require.NoError(t, err)
			return def
		}
		mind := waits(c.before).New(1)
		playAll(mind, []step{{call: "update"}, {call: "update", dt: s}})
		require.Equal(t, []int{0, 2}, mind.Active())
		_, err := mind.Reload(new(agent), waits(c.after))
		require.NoError(t, err)
		assert.Equal(t, slices.Compact([]int{0, 1 + c.running}), mind.Active(), c.after)
	}
}

func TestAStunOutlastsAChangeToItsGuardOrMoreEvents(t *testing.T) {
	stunnable := func(change func(*fsm.State[*agent]) *fsm.Transition[*agent]) behaviour {
		s := fsm.NewState[*agent]("fight", nil)
		change(s).Interrupt(bt.Wait[*agent](time.Hour))
		return fsm.New(s)
	}
	s := braintest.New(t, new(agent), stunnable(func(s *fsm.State[*agent]) *fsm.Transition[*agent] { return s.On("stun") }))
	s.Send("stun")
	s.Step()
	def, err := brain.Compile(stunnable(func(s *fsm.State[*agent]) *fsm.Transition[*agent] { return s.On("stun", "bash").If(always) }))
	require.NoError(t, err)
	loaded := def.New(1)
	require.NoError(t, loaded.Load(saveOf(t, s.Brain)))
	assert.Equal(t, s.Brain.Active(), loaded.Active())
}
