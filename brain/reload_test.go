package brain_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func reloadOnto(t *testing.T, mind *raidBrain, root raid, variables ...brain.Variable) (calls []string, report brain.Report) {
	t.Helper()
	r := new(raider)
	report, err := mind.Reload(r, raidDefinition(t, root, variables...))
	require.NoError(t, err)
	return r.take(), report
}

func TestAnUnchangedAttackTakesNewSettingsFromItsNextRun(t *testing.T) {
	mind := marched(t, 1, inTurn(strikes("rod", 2)))
	var seen syncLog
	mind.Observe(&seen)
	seen = nil
	calls, report := reloadOnto(t, mind, inTurn(strikes("tail", 1), strikes("rod", 5)))
	assert.Empty(t, calls)
	assert.Equal(t, "kept  in turn\nkept  rod: its settings have changed, and it keeps the old ones until its next run\n", report.String())
	assert.Equal(t, syncLog{"synced in turn", "present in turn", "present rod"}, seen)
	assert.Equal(t, []string{"rod 2/2 1s", "success rod", "start tail", "tail 1/1 0s", "success tail", "start rod", "rod 1/5 0s"}, march(t, mind, 2))
}

func TestWhichRunsAReloadKeeps(t *testing.T) {
	a, b, c := strikes("a", 1), strikes("b", 9), strikes("c", 9)
	for name, test := range map[string]struct {
		before, after raid
		fresh         string
	}{
		"removed":        {inTurn(a, brain.Commit(b)), inTurn(a, c), "fresh b: it is no longer in the definition\n"},
		"another kind":   {inTurn(a, b), inTurn(a, brain.Named("b", inTurn(c))), "fresh b: it is no longer in the definition\n"},
		"another type":   {inTurn(a, b), inTurn(a, brain.Task("b", &heavyStrike{})), "fresh b: task: its type was brain_test.strike, and is now brain_test.heavyStrike\n"},
		"now committed":  {inTurn(a, b), inTurn(a, brain.Commit(b)), ""},
		"twins in order": {inTurn(strikes("b", 1), b), inTurn(c, b, c, b), ""},
		"one twin fewer": {inTurn(strikes("b", 1), b), inTurn(b), ""},
		"twins swapped":  {inTurn(strikes("b", 1), b), inTurn(b, strikes("b", 1)), ""},
		"twin removed":   {inTurn(strikes("b", 1), b), inTurn(strikes("b", 1)), "fresh b[2]: it is no longer in the definition\n"},
		"twin in doubt": {inTurn(strikes("b", 1), b), inTurn(strikes("b", 2), strikes("b", 3), strikes("b", 4)),
			"fresh b[2]: it has siblings like it, and the change leaves no telling which of them it is\n"},
		"unnamed twins swapped": {inTurn(inTurn(a), inTurn(b)), inTurn(inTurn(b), inTurn(a)), ""},
		"index, twins swapped": {byIndex(strikes("b", 1), b), byIndex(b, strikes("b", 1)),
			"fresh by index: its list of children has changed\nfresh b[2]: its parent starts fresh\n"},
		"handle, twins swapped": {byHandle(strikes("b", 1), b), byHandle(b, strikes("b", 1)), ""},
		"unnamed, in situ":      {inTurn(a, inTurn(b)), inTurn(a, inTurn(c, b)), ""},
		"unnamed, moved": {inTurn(a, inTurn(b)), inTurn(a, inTurn(b), c),
			"fresh in turn/in turn: it has no name, and the list of its siblings has changed\nfresh in turn/in turn/b: its parent starts fresh\n"},
		"named, moved":   {inTurn(a, brain.Named("x", inTurn(b))), inTurn(c, a, brain.Named("x", inTurn(b))), ""},
		"index, in situ": {byIndex(a, b), byIndex(a, b), ""},
		"index, moved":   {byIndex(a, b), byIndex(b, a), "fresh by index: its list of children has changed\nfresh b: its parent starts fresh\n"},
		"handle, moved":  {byHandle(a, b), byHandle(c, a, b), ""},
		"handle, lost":   {byHandle(a, b), byHandle(a, c), "fresh by handle: it has lost its place\nfresh b: it is no longer in the definition\n"},
		"gained a slot":  {inTurn(b), withSlot(inTurn(b)), "fresh in turn: it has gained extra\nfresh b: its parent starts fresh\n"},
		"lost a slot":    {withSlot(inTurn(b)), inTurn(b), "fresh in turn: it no longer has extra\nfresh b: its parent starts fresh\n"},
	} {
		t.Run(name, func(t *testing.T) {
			mind := marched(t, 2, test.before)
			migrated := marched(t, 0, test.after)
			migration, err := migrated.Migrate(saveOf(t, mind))
			require.NoError(t, err)

			calls, report := reloadOnto(t, mind, test.after)
			assert.Equal(t, test.fresh, brain.Report{Fresh: report.Fresh}.String())
			if test.fresh == "" {
				assert.Empty(t, calls)
				assert.Equal(t, []string{"b 3/9 2s"}, march(t, mind, 1))
				march(t, migrated, 1)
			} else {
				assert.Equal(t, []string{"aborted b"}, calls)
			}
			if name != "another type" {
				assert.Equal(t, report.Fresh, migration.Fresh)
				assert.Nil(t, brain.Compare(snapshotOf(t, mind), snapshotOf(t, migrated)))
			}
		})
	}
}

func withSlot(inner raid) raid {
	return raidHost(func(b *raidBuilder) raidNode {
		brain.Reserve[int](b, "extra")
		return b.Inline(inner)
	})
}

func withEnd(inner raid, end func(*raidContext)) raid {
	return raidHost(func(b *raidBuilder) raidNode {
		n := b.Inline(inner)
		n.End = func(c *raidContext, _ brain.Status) { end(c) }
		return n
	})
}

func TestWhatCleanUpDoesIsCarriedOver(t *testing.T) {
	fault := errors.New("stuck")
	mind := marched(t, 1, obeying(withEnd(strikes("a", 9), func(c *raidContext) {
		prey.Set(c, villages[1])
		c.Send("dropped")
		c.Fault(fault)
	})), prey)
	r, def := new(raider), raidDefinition(t, obeying(strikes("b", 9)), prey)
	_, err := mind.Reload(r, def)
	require.ErrorIs(t, err, fault)
	assert.Same(t, def, mind.Definition())
	assert.Same(t, villages[1], prey.Get(mind), "a reference needs no codec")
	assert.Equal(t, []string{"heard dropped <nil>"}, r.take())
}

func TestAHeldEventOutlastsItsWindow(t *testing.T) {
	mind := marched(t, 1, obeying(brain.Commit(strikes("a", 9))))
	require.NoError(t, mind.Send(nil, "retreat"))
	calls, report := reloadOnto(t, mind, obeying(strikes("b", 9)))
	assert.Equal(t, []string{"aborted a", "heard retreat <nil>"}, calls)
	assert.Contains(t, report.Kept, brain.Fate{Path: "event retreat"})
}

func TestASuspensionOutlastsAReload(t *testing.T) {
	mind := marched(t, 2, obeying(inTurn(strikes("a", 9))))
	require.NoError(t, mind.Send(nil, "halt"))
	reloadOnto(t, mind, obeying(inTurn(strikes("b", 1), strikes("a", 9))))
	assert.Empty(t, march(t, mind, 5))
	require.NoError(t, mind.Send(nil, "march"))
	assert.Equal(t, []string{"a 3/9 2s"}, march(t, mind, 1))
}

type stash struct{ In brain.Key[int] }

func (s *stash) Update(c *raidContext) brain.Status {
	s.In.Set(c, 1)
	return brain.Running
}

func TestATaskDoesNotOutliveItsKey(t *testing.T) {
	gold := brain.NewKey[int]("gold")
	mind := marched(t, 1, brain.Task("stash", &stash{loot}))
	_, report := reloadOnto(t, mind, brain.Task("stash", &stash{gold}), loot)
	assert.Equal(t, "fresh $gold: it is new\n", brain.Report{Fresh: report.Fresh}.String())
	_, report = reloadOnto(t, marched(t, 1, brain.Task("stash", &stash{loot})), brain.Task("stash", &stash{gold}))
	assert.Equal(t, brain.Fate{Path: "stash", Note: `it uses the key "loot", which is gone`, Running: true}, report.Fresh[0])

	// The run still has the first template, whose key the next reload takes away.
	_, report = reloadOnto(t, mind, brain.Task("stash", &stash{gold}))
	assert.Equal(t, "stash", report.Fresh[0].Path)
	march(t, mind, 1)
}

func TestOverridesFollowTheirNodes(t *testing.T) {
	mind := marched(t, 0, inTurn(strikes("a", 9), strikes("gone", 9)))
	require.NoError(t, mind.Override(brain.Overrides{Results: map[int]brain.Status{1: brain.Success, 2: brain.Failure}}))
	reloadOnto(t, mind, inTurn(strikes("b", 1), strikes("a", 9), strikes("c", 9)))
	assert.Equal(t, []string{"start b", "b 1/1 0s", "success b", "start c", "c 1/9 0s"}, march(t, mind, 1))
}

func TestReloadNeedsADefinition(t *testing.T) {
	_, err := midCampaign(t).Reload(nil, nil)
	require.ErrorContains(t, err, "the definition is nil")
}
