package brain_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestAnObserverIsToldEverythingInOrder(t *testing.T) {
	k := brain.NewKey[int]("k")
	s := stepping(t, oneByOne(brain.Do("write", func(c *impContext) {
		k.Set(c, 1)
		k.Clear(c)
		c.Report(0, brain.Record{Kind: brain.Noted, Text: "hm"})
		c.Fault(errors.New("odd"))
	}), idling()), k.Is(5))
	seen := new(diary)
	s.Brain.Observe(nil, seen)
	updateFault(t, s)
	assert.Equal(t, []string{
		"synced", "written k 5: success", "frame started", "started one by one", "started write", "written k 1: success",
		"written k: failure", "noted write hm", "faulted write odd", "ended write: success", "started idle", "frame ended: running",
	}, seen.take())

	require.NoError(t, s.Brain.Suspend(s.Agent))
	late := new(diary)
	s.Brain.Observe(late)
	require.NoError(t, s.Brain.Resume(s.Agent))
	assert.Equal(t, []string{"suspended idle", "suspended one by one"}, seen.take())
	assert.Equal(t, []string{
		"synced", "present one by one", "suspended one by one", "present idle", "suspended idle", "resumed one by one", "resumed idle",
	}, late.take())
}

func TestValuesAreDescribedBrieflyAndWithoutAddresses(t *testing.T) {
	circle := make([]any, 1)
	circle[0] = circle
	s := stepping(t, idling())
	s.Step()
	seen := watch(s.Brain)
	for want, value := range map[string]any{
		"1s": time.Second, "*int": new(int), "nil": (*int)(nil), "[]interface {}": circle, "odd": errors.New("odd"),
		strings.Repeat("€", 66) + "…": strings.Repeat("€", 100),
	} {
		require.NoError(t, s.Brain.SendValue(s.Agent, "e", value))
		assert.Equal(t, []string{"sent e " + want, "dropped e"}, seen.take())
	}
	assert.Equal(t, "Kind(99)", brain.Kind(99).String())
}
