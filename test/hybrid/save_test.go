package hybrid

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
)

func saveOf(t require.TestingT, m *mind) brain.Save {
	save, err := m.Save()
	require.NoError(t, err)
	return save
}

func viaBinary(t require.TestingT, save brain.Save) (read brain.Save) {
	data, err := save.MarshalBinary()
	require.NoError(t, err)
	require.NoError(t, read.UnmarshalBinary(data))
	return read
}

func viaJSON(t require.TestingT, save brain.Save) (read brain.Save) {
	text, err := json.Marshal(save)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &read))
	return read
}

func TestABrainGoesOnAsIfItHadNeverBeenPutAway(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, root, def := drawDefinition(t)
		script, detour := drawScript(t), drawScript(t)
		straight, rolled, loaded, reloaded := def.New(1), def.New(1), def.New(1), def.New(1)
		twin := compile(t, root)
		var past brain.Snapshot
		for i, s := range script {
			require.NoError(t, rolled.Snapshot(&past))
			playUntilPanic(rolled, detour[i%len(detour):min(len(detour), i%len(detour)+3)], below(t, 20))
			require.NoError(t, rolled.Restore(&past))

			save := saveOf(t, straight)
			require.Equal(t, save, saveOf(t, rolled))
			if i%3 == 0 {
				loaded = twin.New(2)
			}
			require.NoError(t, loaded.Load(pick(t, []func(require.TestingT, brain.Save) brain.Save{viaBinary, viaJSON})(t, save)))
			requireSameState(t, straight, loaded, "loaded")

			report, err := reloaded.Reload(new(agent), pick(t, []*brain.Definition[*agent]{def, twin}))
			require.NoError(t, err)
			require.Empty(t, report.Fresh)

			want := s.play(straight, nil)
			t.Logf("%#v: %q", s, want)
			require.Equal(t, want, s.play(rolled, nil), "restored")
			require.Equal(t, want, s.play(loaded, nil), "loaded")
			require.Equal(t, want, s.play(reloaded, nil), "reloaded")
		}
	})
}

func TestRollingBackAHybridDoesNotAllocate(t *testing.T) {
	turn := brain.If("turn", func(a *agent) bool { return a.bit(0) })
	root := bt.Wait[*agent](time.Hour)
	for _, p := range paradigms {
		root = p.host(new(callLog), "host", turn, root, bt.Wait[*agent](time.Hour))
	}
	s := braintest.New(t, new(agent), root)
	s.Steps(2)
	past := snapshotOf(t, s.Brain)
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		err := s.Brain.Snapshot(past)
		_, fault := s.Brain.Update(s.Agent, tick)
		if errors.Join(err, fault, s.Brain.Restore(past)) != nil || past.Checksum() == 0 {
			t.Fail()
		}
	}))
}
