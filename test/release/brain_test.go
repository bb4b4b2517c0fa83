package release_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

// storedSave is a line of a file of saves: both forms, as they were after a frame and its events.
type storedSave struct {
	Frame  int             `json:"frame"`
	JSON   json.RawMessage `json:"json"`
	Binary []byte          `json:"binary"`
}

type saveOf[S any] interface {
	*S
	UnmarshalJSON([]byte) error
	UnmarshalBinary([]byte) error
}

// eachSave runs a subtest for each form of each save in a file.
func eachSave[S any, P saveOf[S]](t *testing.T, name string, test func(t *testing.T, frame int, save S)) {
	for _, line := range storedLines(t, name+".saves.jsonl") {
		var s storedSave
		require.NoError(t, json.Unmarshal([]byte(line), &s))
		var fromJSON, fromBinary S
		require.NoError(t, P(&fromJSON).UnmarshalJSON(s.JSON))
		require.NoError(t, P(&fromBinary).UnmarshalBinary(s.Binary))
		t.Run(fmt.Sprintf("%s/%d/json", name, s.Frame), func(t *testing.T) { test(t, s.Frame, fromJSON) })
		t.Run(fmt.Sprintf("%s/%d/binary", name, s.Frame), func(t *testing.T) { test(t, s.Frame, fromBinary) })
	}
}

// play returns the transcript of the frames after one, up to and including another.
func play(t *testing.T, mind *brain.Brain[*actor], events map[int][]string, after, last int) (lines []string) {
	t.Helper()
	a := &actor{HP: 0.75, Home: spot{3, 4}}
	for frame := after + 1; frame <= last; frame++ {
		_, err := mind.Update(a, tick)
		require.NoError(t, err)
		for _, event := range events[frame] {
			require.NoError(t, mind.SendValue(a, event, frame))
		}
		lines = append(lines, a.line(frame))
	}
	return lines
}

func TestScenesPlayAsTheyDid(t *testing.T) {
	for name, s := range scenes {
		want := storedLines(t, name+".txt")
		assert.Equal(t, want, play(t, s.define(t).New(1), s.events, 0, len(want)), name)
	}
}

func TestSavedBrainsPlayOn(t *testing.T) {
	for name, s := range scenes {
		def, want := s.define(t), storedLines(t, name+".txt")
		eachSave(t, name, func(t *testing.T, frame int, save brain.Save) {
			loaded, migrated, savedAgain := def.New(0), def.New(0), def.New(0)
			require.NoError(t, loaded.Load(save))

			report, err := migrated.Migrate(save)
			require.NoError(t, err)
			assert.Empty(t, report.Fresh)

			again, err := loaded.Save()
			require.NoError(t, err)
			require.NoError(t, savedAgain.Load(again))

			assert.Equal(t, want[frame:], play(t, loaded, s.events, frame, len(want)), "loaded")
			assert.Equal(t, want[frame:], play(t, migrated, s.events, frame, len(want)), "migrated")
			assert.Equal(t, want[frame:], play(t, savedAgain, s.events, frame, len(want)), "saved again")
		})
	}
}
