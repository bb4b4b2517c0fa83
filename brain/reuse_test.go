package brain_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/race"
)

// Saves, loads and reloads keep their working memory, and some of their results, for the next.

// twinStrikes are told apart only by how long each lasts.
func twinStrikes(frames ...int) raid {
	var all []raid
	for _, n := range frames {
		all = append(all, strikes("strike", n))
	}
	return inTurn(all...)
}

func TestSavingLoadingAndReloadingAllocateLittle(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector drops what is put in a pool")
	}
	mind, retuned := marched(t, 4, twinStrikes(2, 5, 7), loot.Is(5)), raidDefinition(t, twinStrikes(3, 6, 8), loot.Is(5))
	defs, turn, save := [2]*brain.Definition[*raider]{mind.Definition(), retuned}, 0, saveOf(t, mind)
	var errs [3]error
	assert.LessOrEqual(t, testing.AllocsPerRun(20, func() { _, errs[0] = mind.Save() }), 2.0)
	assert.LessOrEqual(t, testing.AllocsPerRun(20, func() { errs[1] = mind.Load(save) }), 3.0)
	assert.LessOrEqual(t, testing.AllocsPerRun(20, func() {
		turn++
		_, errs[2] = mind.Reload(nil, defs[turn%2])
	}), 3.0)
	assert.Zero(t, errs)
}

func TestTwinsFromSeveralDefinitionsEachFindTheirOwn(t *testing.T) {
	def := raidDefinition(t, twinStrikes(5, 6, 7))
	var group sync.WaitGroup
	for place, order := range [][]int{{5, 7, 6}, {6, 5, 7}, {7, 6, 5}} {
		save := saveOf(t, marched(t, 1, twinStrikes(order...)))
		group.Add(1)
		go func() {
			defer group.Done()
			for range 50 {
				mind := def.New(1)
				_, err := mind.Migrate(save)
				assert.NoError(t, err)
				assert.Equal(t, []int{0, 1 + place}, mind.Active())
			}
		}()
	}
	group.Wait()
}

func TestAReportIsNotChangedByTheNext(t *testing.T) {
	mind := marched(t, 1, inTurn(strikes("a", 3)), loot.Is(5))
	_, first := reloadOnto(t, mind, inTurn(strikes("a", 4)))
	want := first.String()
	require.Contains(t, want, "kept  a")
	require.Contains(t, want, "fresh $loot")
	reloadOnto(t, marched(t, 1, strikes("b", 3), route), strikes("b", 3), prey)
	assert.Equal(t, want, first.String())
}

func TestManyVariablesAreEachFoundAndOnlyOnce(t *testing.T) {
	var keys []brain.Key[int]
	var variables []brain.Variable
	for i := range 50 {
		keys = append(keys, brain.NewKey[int](fmt.Sprint("v", i)))
		variables = append(variables, keys[i])
	}
	mind := marched(t, 1, strikes("a", 3), variables...)
	for i, key := range keys {
		key.Set(mind, i)
	}
	loaded := mind.Definition().New(2)
	require.NoError(t, loaded.Load(saveOf(t, mind)))
	assert.Equal(t, checksumOf(t, mind), checksumOf(t, loaded))
	for _, earlier := range []string{`"v0"`, `"v48"`} {
		assert.ErrorContains(t, loaded.Load(tampered(t, mind, `"v49"`, earlier)), earlier+" is given twice")
	}
}

func TestCodecsMayChangeFromOneSaveToTheNextAndSaveOtherBrains(t *testing.T) {
	mind, other := marched(t, 2, inTurn(strikes("a", 2), strikes("b", 3))), marched(t, 1, strikes("other", 3))
	plain := saveOf(t, mind)
	// A timer is saved as a Duration, so this converts it a second time.
	seconds := brain.NewCodec("seconds",
		func(d time.Duration) (int8, error) { return int8(d / time.Second), other.Load(saveOf(t, other)) },
		func(n int8) (time.Duration, error) {
			return time.Duration(n) * time.Second, other.Load(saveOf(t, other))
		})
	save, err := mind.Save(seconds)
	require.NoError(t, err)
	assert.Contains(t, jsonOf(t, save), `"timer":2}`)

	loaded := mind.Definition().New(2)
	require.NoError(t, loaded.Load(save, seconds))
	assert.Equal(t, plain, saveOf(t, loaded))
}

func TestAFaultInACheckAfterAPatchIsARefusal(t *testing.T) {
	faulty := raidHost(func(b *raidBuilder) raidNode {
		n := b.Inline(strikes("a", 3))
		n.Check = func(c *raidContext) error {
			c.Fault(assert.AnError)
			return nil
		}
		return n
	})
	_, report := reloadOnto(t, marched(t, 1, faulty), faulty)
	require.Len(t, report.Fresh, 1)
	assert.Contains(t, report.Fresh[0].Note, assert.AnError.Error())
}
