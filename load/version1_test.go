package load_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

// storedSave is a save, and what the brain went on to do.
type storedSave struct {
	Frame int        `json:"frame"`
	Then  string     `json:"then"`
	Save  brain.Save `json:"save"`
}

// carryOn plays the frames from one up to another, and returns what the agent said.
func carryOn(t *testing.T, mind *brain.Brain[*boss], from, to int) string {
	t.Helper()
	b := newBoss()
	for frame := from; frame < to; frame++ {
		_, err := mind.Update(b, 100*time.Millisecond)
		require.NoError(t, err)
		for _, event := range map[int][]string{1: {"pause"}, 9: {"parry", "stun", "count"}}[frame] {
			require.NoError(t, mind.SendValue(b, event, frame))
		}
		b.say("(%d)", frame)
	}
	return strings.Join(b.calls, " ")
}

// The names and the fields of each node's state are part of the save format, and
// so are the kinds and the names that the loader gives to nodes.
func TestSavesOfVersion1CarryOnInEveryKindOfNode(t *testing.T) {
	const file, last = "testdata/version1.saves.jsonl", 30
	def, err := registry().Load(os.DirFS("testdata"), "version1.yaml")
	require.NoError(t, err)

	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NotEmpty(t, text)
	for line := range strings.Lines(string(text)) {
		var stored storedSave
		require.NoError(t, json.Unmarshal([]byte(line), &stored))
		mind := def.New(0)
		require.NoError(t, mind.Load(stored.Save), stored.Frame)
		assert.Equal(t, stored.Then, carryOn(t, mind, stored.Frame, last), stored.Frame)
	}
}
