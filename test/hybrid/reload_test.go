package hybrid

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

// patchRepeatedly moves a running brain onto one edited definition after another.
func patchRepeatedly(t *testing.T, move func(*trial, *brain.Definition[*agent])) {
	rapid.Check(t, func(t *rapid.T) {
		k, root, def := drawDefinition(t)
		tr := newTrial(t, def, k.oneIn(2))
		script := slices.Concat(drawScript(t), drawScript(t))
		for _, s := range script {
			patch := k.oneIn(5)
			if patch {
				for range 1 + below(t, 4) {
					k.edit(root)
				}
				t.Logf("patched to %#v", root)
				def = compile(t, root)
				move(tr, def)
				tr.check()
			}
			copied := def.New(2)
			require.NoError(t, copied.Load(saveOf(t, tr.mind)))
			requireSameState(t, tr.mind, copied, "loaded after a patch")
			tr.play(s)
		}
		tr.finish()
	})
}

func TestReloadingKeepsTheLifecycleWhole(t *testing.T) {
	patchRepeatedly(t, func(tr *trial, def *brain.Definition[*agent]) {
		actor := &agent{fuel: 4, audit: tr.audit}
		report, err := tr.mind.Reload(actor, def)
		tr.t.Logf("%q\n%v", actor.calls, report)
		require.NoError(tr.t, err)
	})
}

func TestMigratingReportsEveryRunThatItDrops(t *testing.T) {
	patchRepeatedly(t, func(tr *trial, def *brain.Definition[*agent]) {
		save := saveOf(tr.t, tr.mind)
		if tr.mind = def.New(2); tr.watch != nil {
			tr.mind.Observe(tr.watch)
		}
		report, err := tr.mind.Migrate(save)
		tr.t.Log(report)
		require.NoError(tr.t, err)
		for name := range tr.audit.open {
			if slices.ContainsFunc(report.Fresh, func(o brain.Fate) bool { return o.Running && strings.HasSuffix("/"+o.Path, "/"+name) }) {
				delete(tr.audit.open, name)
			}
		}
	})
}

func TestAReloadThatChangesNothingDeliversNoEventSooner(t *testing.T) {
	log := new(callLog)
	a, b := fsm.NewState("a", log.Leaf("first", "R")), fsm.NewState("b", log.Leaf("second", "R"))
	a.On("go").GoTo(b)
	s := braintest.New(t, new(agent), bt.Parallel(bt.Sequence(bt.Wait[*agent](tick), bt.Send[*agent]("go")), fsm.New(a, b)))
	s.Step()
	log.Take()
	_, err := s.Brain.Reload(s.Agent, s.Brain.Definition())
	require.NoError(t, err)
	s.Step()
	require.Equal(t, []string{"update first", "abort first"}, log.Take())
}

func TestALimitLoweredBetweenRunsStillSaves(t *testing.T) {
	log := new(callLog)
	s := braintest.New(t, new(agent), bt.Limit(3, log.Leaf("a", "S")))
	require.Equal(t, "SSS", s.Steps(3))
	lowered, err := brain.Compile(bt.Limit(1, log.Leaf("a", "S")))
	require.NoError(t, err)
	_, err = s.Brain.Reload(s.Agent, lowered)
	require.NoError(t, err)
	require.NoError(t, s.Brain.Start(s.Agent))
	require.NoError(t, s.Brain.Load(saveOf(t, s.Brain)))
	require.Equal(t, "F", s.Steps(1))
}
