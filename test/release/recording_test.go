package release_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// recordSums has a checksum of the records of each frame.
type recordSums map[int64]uint32

func (s recordSums) Observe(r brain.Record) {
	fields := fmt.Appendln(nil, r.Time, r.Kind, r.Status, r.Node, r.Other, r.Label, r.Text, r.Input, r.Value)
	s[r.Frame] = crc32.Update(s[r.Frame], crc32.IEEETable, fields)
}

// summarise has a line for each frame of a recording, with all that a tool can read from it.
func summarise(t *testing.T, file []byte) (lines []string) {
	recording, err := inspect.Read(bytes.NewReader(file))
	require.NoError(t, err)
	assert.False(t, recording.Truncated())
	sums := recordSums{}
	recording.Replay(sums)

	for frame, last := recording.Frames(); frame <= last; frame++ {
		moment, err := recording.At(frame)
		require.NoError(t, err)
		var line strings.Builder
		fmt.Fprintf(&line, "%d: records %08x, %d nodes, running", frame, sums[frame], len(moment.Outline.Nodes))
		for node := range moment.Outline.Nodes {
			if status, _ := moment.Status(node); status == brain.Running {
				fmt.Fprintf(&line, " [%s]", moment.Outline.Nodes[node].Label())
				if moment.Suspended(node) {
					line.WriteString(" (suspended)")
				}
			}
		}
		for i, v := range moment.Outline.Variables {
			if text, ok := moment.Variable(i); ok {
				fmt.Fprintf(&line, ", %s = %s", v.Name, text)
			}
		}
		lines = append(lines, line.String())
	}
	return lines
}

// A Writer wrote the first, through a rollback and a reload. The second is from
// a Recorder that had dropped its oldest frames.
func TestRecordingsAreReadWhole(t *testing.T) {
	for _, name := range []string{"writer", "recorder"} {
		assert.Equal(t, storedLines(t, name+".txt"), summarise(t, stored(t, name+".rec")), name)
	}
}
