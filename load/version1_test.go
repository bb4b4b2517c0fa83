package load_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

var rewriteSaves = flag.Bool("rewrite-saves", false, "write the golden saves again, which breaks players' saves unless the version is raised")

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
	if *rewriteSaves {
		var lines []byte
		for _, frame := range []int{2, 10, 17} {
			mind := def.New(1)
			carryOn(t, mind, 0, frame)
			save, err := mind.Save()
			require.NoError(t, err)
			line, err := json.Marshal(storedSave{frame, carryOn(t, mind, frame, last), save})
			require.NoError(t, err)
			lines = fmt.Appendf(lines, "%s\n", line)
		}
		require.NoError(t, os.WriteFile(file, lines, 0o644))
	}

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
