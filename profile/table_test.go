package profile

import (
	"bytes"
	"errors"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ms = time.Millisecond

var known = &Profile{Frames: 100, Samples: 3000, Nodes: []Node{
	{Path: "guard", Label: "guard", Parent: -1, Total: 400 * ms, Calls: 1_000_000, Samples: 3000, Source: `C:\game\guard.yaml:3:5`},
	{Path: "guard/a &&\nb", Label: "a &&\nb", Self: 100 * ms, Total: 100 * ms, Calls: 1_000_000, Starts: 1_000_000, Samples: 3000, Source: "guard.yaml:4"},
	{Path: "guard/chase", Label: "chase", Self: 300 * ms, Total: 300 * ms, Starts: 25, Samples: 12, Gone: true, Source: "somewhere"},
}}

func TestTables(t *testing.T) {
	assert.Equal(t, `4ms a frame, from 3000 samples in 100 frames
  total          self         calls  starts  self/call  samples  node
    4ms  100.0%     0   0.0%  10000       0          0     3000  guard
    1ms   25.0%   1ms  25.0%  10000   10000      100ns     3000    a && b
    3ms   75.0%   3ms  75.0%      0    0.25          -       12    chase (gone)
`, known.String())
	assert.Equal(t, `4ms a frame, from 3000 samples in 100 frames
  total         self         calls  starts  self/call  samples  node
    3ms  75.0%   3ms  75.0%      0    0.25          -       12  guard/chase (gone)
`, known.Top(1))
	assert.Contains(t, known.Top(99), "guard/a && b")
	assert.NotContains(t, known.Top(-1), "guard")
	assert.Contains(t, new(Profile).String(), "no frames; run them with profile.Update")
	assert.Contains(t, (&Profile{Frames: 3}).Top(5), "no samples in 3 frames")
	assert.Equal(t, "no samples in 1 frame; run more, since only some of a brain's frames are sampled\n", (&Profile{Frames: 1}).String())
	assert.Equal(t, "1500s", duration(1.5e12))
}

func TestPprofReadsTheFile(t *testing.T) {
	read := func(p *Profile) *pprof.Profile {
		var file bytes.Buffer
		require.NoError(t, p.WritePprof(&file))
		parsed, err := pprof.Parse(&file)
		require.NoError(t, err)
		return parsed
	}
	type frame struct {
		name, file string
		line       int64
	}
	var stacks [][]frame
	var values [][]int64
	for _, s := range read(known).Sample {
		var stack []frame
		for _, l := range s.Location {
			stack = append(stack, frame{l.Line[0].Function.Name, l.Line[0].Function.Filename, l.Line[0].Line})
		}
		stacks, values = append(stacks, stack), append(values, s.Value)
	}
	root := frame{"guard", `C:\game\guard.yaml`, 3}
	assert.Equal(t, [][]frame{{root}, {{"guard/a && b", "guard.yaml", 4}, root}, {{"guard/chase (gone)", "somewhere", 0}, root}}, stacks)
	assert.Equal(t, [][]int64{{1e6, 0, 0}, {1e6, 1e6, 1e8}, {0, 25, 3e8}}, values)
	assert.Empty(t, read(new(Profile)).Sample)
}

// fullDisk has room for a gzip header.
type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write(data []byte) (int, error) {
	if len(data) > 10 {
		return 0, errFull
	}
	return len(data), nil
}

func TestAFailedWriteIsReported(t *testing.T) {
	assert.ErrorIs(t, known.WritePprof(fullDisk{}), errFull)
}
