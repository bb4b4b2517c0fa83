package brain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestChecksumIsFrozen(t *testing.T) {
	assert.Equal(t, uint64(0xbb338dbd38549abf), checksumOf(t, midCampaign(t)))
}

func TestFinishedRunsDoNotCount(t *testing.T) {
	a, b := marched(t, 2, strikes("a", 5)), marched(t, 2, strikes("a", 6))
	assert.Equal(t, "a: task.Frames: 5 against 6", brain.Compare(snapshotOf(t, a), snapshotOf(t, b)).String())
	assert.NotEqual(t, checksumOf(t, a), checksumOf(t, b))
	require.NoError(t, a.Stop(new(raider)))
	require.NoError(t, b.Stop(new(raider)))
	assert.Equal(t, "no difference", brain.Compare(snapshotOf(t, a), snapshotOf(t, b)).String())
	assert.Equal(t, checksumOf(t, a), checksumOf(t, b))
	assert.Equal(t, saveOf(t, a), saveOf(t, b))
}

func TestCompareNamesTheFirstDifference(t *testing.T) {
	r := new(raider)
	for want, change := range map[string]func(*raidBrain){
		"frame: 9 against 10":                           func(m *raidBrain) { _, _ = m.Update(r, 0) },
		"suspensions: 0 against 1":                      func(m *raidBrain) { _ = m.Suspend(r) },
		"$loot: set against not set":                    func(m *raidBrain) { loot.Clear(m) },
		`$route[0]: "Ash" against ""`:                   func(m *raidBrain) { route.Set(m, []string{""}) },
		"held events: 1 against 2":                      func(m *raidBrain) { _ = m.Send(r, "again") },
		"campaign: status: running against not running": func(m *raidBrain) { _ = m.Stop(r) },
	} {
		a, b := midCampaign(t), midCampaign(t)
		route.Set(a, []string{"Ash"})
		route.Set(b, []string{"Ash"})
		change(b)
		assert.Equal(t, want, brain.Compare(snapshotOf(t, a), snapshotOf(t, b)).String())
		assert.NotEqual(t, checksumOf(t, a), checksumOf(t, b), want)
	}
}

func TestCompareClocksEventsAndGenerators(t *testing.T) {
	def := raidDefinition(t, obeying(brain.Commit(strikes("a", 5))), prey)
	after := func(seed uint64, dt time.Duration, event int, target *village) *brain.Snapshot {
		mind := def.New(seed)
		_, err := mind.Update(new(raider), dt)
		require.NoError(t, err)
		require.NoError(t, mind.SendValue(nil, "retreat", event))
		prey.Set(mind, target)
		return snapshotOf(t, mind)
	}
	base := after(1, 0, 1, villages[0])
	assert.Equal(t, "clock: 0s against 1s", brain.Compare(base, after(1, time.Second, 1, villages[0])).String())
	assert.Equal(t, "held events[0].Value: 1 against 2", brain.Compare(base, after(1, 0, 2, villages[0])).String())
	assert.Equal(t, "generator", brain.Compare(base, after(2, 0, 1, villages[1])).Field)
	assert.Equal(t, "$prey", brain.Compare(base, after(1, 0, 1, villages[1])).Field)
	assert.Equal(t, base.Checksum(), after(1, 0, 1, villages[1]).Checksum())

	assert.Equal(t, "definition", brain.Compare(base, snapshotOf(t, midCampaign(t))).Field)
	assert.Equal(t, "none", brain.Compare(base, nil).B)
	assert.Nil(t, brain.Compare(nil, new(brain.Snapshot)))
}
