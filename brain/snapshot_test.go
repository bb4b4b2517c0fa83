package brain_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
)

func TestEveryWayBackGivesTheSameCalls(t *testing.T) {
	def := campaignDefinition(t)
	orders := rapid.SliceOf(rapid.SampledFrom([]string{"", "", "", "", "halt", "march", "retreat", "stop", "pause"}))
	play := func(t *rapid.T, mind *raidBrain, orders []string) []string {
		r := new(raider)
		for _, order := range orders {
			var err error
			switch order {
			case "":
				_, err = mind.Update(r, time.Second)
			case "stop":
				err = mind.Stop(r)
			case "pause":
				if mind.Resume(r) != nil {
					err = mind.Suspend(r)
				}
			default:
				err = mind.SendValue(r, order, len(orders))
			}
			require.NoError(t, err)
		}
		return r.calls
	}
	rapid.Check(t, func(t *rapid.T) {
		mind, restored, loaded, reloaded := def.New(1), def.New(2), def.New(3), def.New(1)
		before, after := orders.Draw(t, "before"), orders.Draw(t, "after")
		play(t, mind, before)
		play(t, reloaded, before)
		play(t, restored, after)
		snapshot := snapshotOf(t, mind)
		require.NoError(t, restored.Restore(snapshot))
		require.NoError(t, loaded.Load(saveOf(t, mind), villageCodec))
		report, err := reloaded.Reload(nil, campaignDefinition(t))
		require.NoError(t, err)
		assert.Empty(t, report.Fresh)

		want := play(t, mind, after)
		sum := checksumOf(t, mind)
		require.NoError(t, mind.Restore(snapshot))
		for _, other := range []*raidBrain{mind, restored, loaded, reloaded} {
			assert.Equal(t, snapshot.Checksum(), checksumOf(t, other))
			assert.Nil(t, brain.Compare(snapshot, snapshotOf(t, other)))
			assert.Equal(t, want, play(t, other, after))
			assert.Equal(t, sum, checksumOf(t, other))
		}
	})
}

func TestRollbackDoesNotAllocate(t *testing.T) {
	mind := marched(t, 1, obeying(byHandle(brain.Commit(strikes("charge", 9)))), loot.Is(1), prey.Is(villages[0]))
	require.NoError(t, mind.SendValue(new(raider), "retreat", 1000))
	s := snapshotOf(t, mind)
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		if mind.Snapshot(s) != nil || mind.Restore(s) != nil || s.Checksum() == 0 {
			t.Fail()
		}
	}))
}

func TestRestoreLeavesTheGamesSlicesAlone(t *testing.T) {
	mind := marched(t, 0, strikes("a", 1), route.Is([]string{"old"}))
	s := snapshotOf(t, mind)
	games := []string{"the game's"}
	route.Edit(mind, func(r *[]string) { *r = games })
	require.NoError(t, mind.Restore(s))
	assert.Equal(t, []string{"old"}, route.Get(mind))
	assert.Equal(t, []string{"the game's"}, games)
}

func TestRestoreAndLoadMendAPanicAndTellObservers(t *testing.T) {
	mind := marched(t, 1, inTurn(strikes("a", 5)))
	s, save := snapshotOf(t, mind), saveOf(t, mind)
	for _, back := range []func() error{func() error { return mind.Restore(s) }, func() error { return mind.Load(save) }} {
		var seen syncLog
		mind.Observe(&seen)
		assert.Panics(t, func() { _, _ = mind.Update(&raider{hook: func() { panic("oops") }}, time.Second) })
		require.ErrorIs(t, mind.Snapshot(s), brain.ErrPanicked)
		seen = nil
		require.NoError(t, back())
		assert.Equal(t, syncLog{"synced in turn", "present in turn", "present a"}, seen)
		assert.Equal(t, []string{"a 2/5 1s"}, march(t, mind, 1))
	}
}

func TestStateIsOutOfReachOfCallbacks(t *testing.T) {
	mind := marched(t, 1, strikes("a", 5))
	s, save := snapshotOf(t, mind), saveOf(t, mind)
	var errs []error
	_, err := mind.Update(&raider{hook: func() {
		_, summing := mind.Checksum()
		_, saving := mind.Save()
		_, reloading := mind.Reload(nil, mind.Definition())
		errs = []error{mind.Snapshot(s), mind.Restore(s), mind.Load(save), summing, saving, reloading}
	}}, 0)
	require.NoError(t, err)
	require.Len(t, errs, 6)
	for _, err := range errs {
		assert.ErrorIs(t, err, brain.ErrBusy)
	}
}

func TestSnapshotsThatCannotBeRestored(t *testing.T) {
	mind := midCampaign(t)
	sum := checksumOf(t, mind)
	require.ErrorContains(t, mind.Restore(snapshotOf(t, campaignDefinition(t).New(1))), "another definition")
	require.ErrorContains(t, mind.Restore(new(brain.Snapshot)), "empty")
	require.ErrorContains(t, mind.Restore(nil), "nil")
	require.ErrorContains(t, mind.Snapshot(nil), "nil")
	require.ErrorContains(t, new(raidBrain).Snapshot(new(brain.Snapshot)), "no definition")
	assert.Equal(t, sum, checksumOf(t, mind))
}

func TestAValueThatContainsItselfIsNamed(t *testing.T) {
	knot := brain.NewKey[[]any]("knot")
	mind := marched(t, 0, strikes("a", 1), knot)
	s := snapshotOf(t, mind)
	knot.Edit(mind, func(k *[]any) { *k = make([]any, 1); (*k)[0] = *k })
	require.ErrorContains(t, mind.Snapshot(s), "$knot: the value nests more than")
	require.ErrorContains(t, mind.Restore(s), "empty")
	assert.Zero(t, s.Checksum())
	_, err := mind.Checksum()
	require.ErrorContains(t, err, "$knot")
}

func TestGoroutinesCanShareASnapshotAndASave(t *testing.T) {
	mind, untouched := midCampaign(t), campaignDefinition(t)
	s, save := snapshotOf(t, mind), saveOf(t, mind)
	want := march(t, mind, 8)
	var done sync.WaitGroup
	for range 4 {
		done.Add(1)
		go func() {
			defer done.Done()
			restored, loaded := mind.Definition().New(2), untouched.New(2)
			assert.NoError(t, restored.Restore(s))
			assert.NoError(t, loaded.Load(save, villageCodec))
			assert.Equal(t, want, march(t, restored, 8))
			assert.Equal(t, want, march(t, loaded, 8))
		}()
	}
	done.Wait()
}
