package goap_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

type mine struct {
	*brain.Definition[agent]
	check func(*brain.Context[agent]) error
	c     *brain.Context[agent]
}

// newMine has the actions go and dig, and the goals rich and fetch. Searching
// for rich takes several frames, and is wanted only in some.
func newMine(t require.TestingT, slice int) *mine {
	d := goap.NewDomain[agent]()
	at, ore := d.Enum("at", "home", "pit"), d.Int("ore")
	done := d.Bool("done").SenseContext(func(c ctx) bool {
		c.Agent.calls = append(c.Agent.calls, "sense")
		return false
	})
	act := func(name string) *goap.Action[agent] {
		return d.Action(name).RetryAfter(2 * time.Second).Runs(brain.Commit(brain.Action(name, func(c ctx) brain.Status {
			c.Agent.calls = append(c.Agent.calls, name)
			return []brain.Status{brain.Success, brain.Running, brain.Running, brain.Success, brain.Running, brain.Success, brain.Failure}[c.Frame()%7]
		})))
	}
	act("go").Gives(at.Set("pit"), done.Set()).CostFromContext(func(c ctx) float64 {
		c.Agent.calls = append(c.Agent.calls, "cost")
		return []float64{0, 1, 2.5, 1, math.Inf(1)}[c.Frame()%5]
	})
	act("dig").Needs(at.Is("pit")).Gives(ore.Add(1))
	rich := d.Goal("rich", ore.AtLeast(9)).If(brain.IfContext("keen", func(c ctx) bool { return c.Frame()%17 > 1 }))

	m := &mine{}
	var err error
	m.Definition, err = brain.Compile(hostFunc(func(b *brain.Builder[agent]) brain.Node[agent] {
		n := b.Inline(goap.Planner(d, rich, d.Goal("fetch", done.True())).Slice(slice))
		update := n.Update
		m.check, n.Update = n.Check, func(c ctx) brain.Status {
			if m.c = c; c.Agent.check != nil {
				c.Agent.check()
				return brain.Running
			}
			return update(c)
		}
		return n
	}))
	require.NoError(t, err)
	return m
}

func (m *mine) play(t require.TestingT, mind *brain.Brain[agent], frames int) []string {
	miner := &Settler{}
	for range frames {
		_, err := mind.Update(miner, time.Second)
		require.NoError(t, err)
		miner.calls = append(miner.calls, "|")
	}
	return miner.calls
}

// verify calls the planner's Check.
func (m *mine) verify(t require.TestingT, mind *brain.Brain[agent], flags run.Flags) (verdict error) {
	s := run.OfBrain(mind)
	_, err := mind.Update(&Settler{fixture: fixture{check: func() {
		s.Flags |= flags
		verdict = m.check(m.c)
		s.Flags &^= flags
	}}}, 0)
	require.NoError(t, err)
	s.Frame--
	return verdict
}

// transfer gives dst the state of src, through a snapshot or a save.
func transfer(t *rapid.T, dst, src *brain.Brain[agent]) {
	if rapid.Bool().Draw(t, "in memory") {
		var snapshot brain.Snapshot
		require.NoError(t, src.Snapshot(&snapshot))
		require.NoError(t, dst.Restore(&snapshot))
		return
	}
	save, err := src.Save()
	require.NoError(t, err)
	data, err := json.Marshal(save)
	require.NoError(t, err)
	var read brain.Save
	require.NoError(t, json.Unmarshal(data, &read))
	require.NoError(t, dst.Load(read))
}

func slotOf(s *run.State, name string) value.Ref {
	return s.Ref(s.Prog.Slots[slices.IndexFunc(s.Prog.Slots, func(slot *run.Slot) bool { return slot.Name == name })])
}

func TestTheStateAloneDecidesWhatHappensNext(t *testing.T) {
	searching := 0
	rapid.Check(t, func(t *rapid.T) {
		m := newMine(t, rapid.IntRange(1, 4).Draw(t, "slice"))
		original, other := m.New(1), m.New(1)
		m.play(t, original, rapid.IntRange(1, 40).Draw(t, "frames"))
		m.play(t, other, rapid.IntRange(0, 40).Draw(t, "frames of the brain restored into"))
		transfer(t, other, original)
		if *goap.StateAt(slotOf(run.OfBrain(other), "plan")).Expanded > 0 {
			searching++
		}
		require.Equal(t, m.play(t, original, 30), m.play(t, other, 30))
	})
	assert.Positive(t, searching)
}

func TestImpossibleStatesAreRefusedOrMended(t *testing.T) {
	const dig, rich, fetch = 3, 5, 6
	for want, spoil := range map[string]func(*run.State, goap.State){
		"the number done is -1":                func(_ *run.State, st goap.State) { *st.Done = -1 },
		"has 1 step, and the number done is 2": func(_ *run.State, st goap.State) { *st.Done = 2 },
		"step 2 of the plan is not one of":     func(_ *run.State, st goap.State) { *st.Steps = append(*st.Steps, 0) },
		"not the plan's next step":             func(_ *run.State, st goap.State) { (*st.Steps)[0] = dig },
		"not for one of the planner's":         func(_ *run.State, st goap.State) { *st.Goal = 0 },
		"has expanded -1 states":               func(_ *run.State, st goap.State) { *st.Expanded = -1 },
		"with a budget of":                     func(_ *run.State, st goap.State) { *st.Expanded = math.MaxInt },
		"wrong number of facts":                func(_ *run.State, st goap.State) { *st.Start = nil },
		"negative or NaN":                      func(_ *run.State, st goap.State) { (*st.Costs)[0] = math.NaN() },
		`starts with "at" at 2`:                func(_ *run.State, st goap.State) { (*st.Start)[0] = 2 },
		`"at" has no value "moon"`:             func(s *run.State, _ goap.State) { *value.Pointer[string](slotOf(s, "fact at")) = "moon" },
	} {
		t.Run(want, func(t *testing.T) {
			m := newMine(t, 2)
			mind := m.New(1)
			m.play(t, mind, 2)
			s := run.OfBrain(mind)
			st := goap.StateAt(slotOf(s, "plan"))
			require.True(t, s.Running(fetch) && mind.Running("go") && *st.Goal == rich)
			spoil(s, st)
			require.ErrorContains(t, m.verify(t, mind, 0), want)
			require.ErrorAs(t, m.verify(t, mind, run.Patched), new(run.Mended))
			require.NoError(t, m.verify(t, mind, 0), "what was mended can be saved and loaded")
			assert.Contains(t, m.play(t, mind, 30), "dig")
		})
	}
}

func TestTwoOfAKindCannotRunAtOnce(t *testing.T) {
	for _, extra := range []int32{3, 5} {
		m := newMine(t, 2)
		mind := m.New(1)
		m.play(t, mind, 2)
		run.OfBrain(mind).SetRunning(extra)
		assert.ErrorContains(t, m.verify(t, mind, 0), "at once")
	}
}

func TestASearchUnderOtherSettingsIsForgotten(t *testing.T) {
	m := newMine(t, 2)
	mind := m.New(1)
	m.play(t, mind, 2)
	frozen := goap.StateAt(slotOf(run.OfBrain(mind), "plan"))
	require.NoError(t, m.verify(t, mind, run.Patched))
	require.Equal(t, 2, *frozen.Expanded)
	*frozen.Signature++
	require.NoError(t, m.verify(t, mind, 0))
	assert.Zero(t, *frozen.Goal)
}
