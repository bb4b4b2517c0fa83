package inspect_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
)

// recorded returns a fight with a rollback and a reload, and its file.
func recorded(t testing.TB) (*inspect.Recording, string) {
	var file strings.Builder
	out := inspect.NewWriter(&file)
	w := watch(t, hybrid(), out)
	var snapshot brain.Snapshot
	require.NoError(t, w.Brain.Snapshot(&snapshot))
	w.Steps(3)
	require.NoError(t, w.Brain.Restore(&snapshot))
	w.fight(nil)
	_, err := w.Brain.Reload(w.Agent, compile(t, hybrid(bt.Forever(lasting("shadows the rest", 1)))))
	require.NoError(t, err)
	w.Step()
	w.Send("killed")
	require.NoError(t, out.Flush())
	return w.rec.Recording(), file.String()
}

func read(t testing.TB, file string) *inspect.Recording {
	t.Helper()
	r, err := inspect.Read(strings.NewReader(file))
	require.NoError(t, err)
	return r
}

func story(t testing.TB, r *inspect.Recording) (frames []string) {
	first, last := r.Frames()
	for frame := first; frame <= last; frame++ {
		m, err := r.At(frame)
		require.NoError(t, err)
		frames = append(frames, inspect.Text(m.Outline)+m.String())
	}
	return frames
}

func TestAFileTellsTheSameStory(t *testing.T) {
	want, file := recorded(t)
	assert.Contains(t, file, `"again":true`)
	for name, variant := range map[string]string{
		"as written":       file,
		"CRLF and a BOM":   "\ufeff" + strings.ReplaceAll(file, "\n", " \r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(file, "\n", "\n\n"),
		"no final newline": strings.TrimSpace(file),
		"zeros at the end": file + strings.Repeat("\x00", 5000),
	} {
		got := read(t, variant)
		assert.Equal(t, story(t, want), story(t, got), name)
		assert.False(t, got.Truncated(), name)
	}
	assert.Equal(t, latest(t, want).Outline.Warnings[0].Error(), latest(t, read(t, file)).Outline.Warnings[0].Error())
}

func TestVersionOneStaysReadable(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.jsonl")
	require.NoError(t, err)
	m, err := read(t, string(file)).At(16)
	require.NoError(t, err)
	assert.Contains(t, why(t, m, "cast").String(), "(when hp below 66%) was taken (frame 12, at 1.2s)")
}

func TestAFileCutAnywhereIsRead(t *testing.T) {
	_, file := recorded(t)
	for cut := strings.Index(file, "\n"); cut < len(file); cut += 499 {
		r := read(t, file[:cut])
		whole := file[cut] == '\n' || file[cut-1] == '\n'
		assert.Equal(t, !whole, r.Truncated(), cut)
		if !whole {
			_, want := read(t, file[:strings.LastIndex(file[:cut], "\n")]).Frames()
			_, got := r.Frames()
			assert.Equal(t, want, got)
		}
	}
	r, err := inspect.Read(io.MultiReader(strings.NewReader(file[:9000]), iotest.ErrReader(io.ErrUnexpectedEOF)))
	require.NoError(t, err)
	assert.True(t, r.Truncated())
}

func TestTheFrameOfAPanicIsKept(t *testing.T) {
	var file strings.Builder
	out := inspect.NewWriter(&file)
	w := watch(t, brain.Do("boom", func(*context) { panic("boom") }), out)
	assert.Panics(t, func() { w.Step() })
	require.NoError(t, out.Flush())
	assert.True(t, why(t, latest(t, read(t, file.String())), "boom").Running)
}

func TestARingCanBeWritten(t *testing.T) {
	ring := inspect.NewRecorder(3)
	w := watch(t, hybrid(), ring)
	w.fight(nil)
	require.NoError(t, w.Brain.Suspend(w.Agent))
	w.Steps(4)
	var file strings.Builder
	require.NoError(t, ring.Recording().Write(&file))
	assert.Equal(t, story(t, ring.Recording()), story(t, read(t, file.String())))
	m := latest(t, read(t, file.String()))
	text, _ := m.Variable(0)
	assert.Equal(t, "1", text)
	assert.True(t, m.Suspended(find(t, m.Outline, "reach")))

	var coverage inspect.Coverage
	ring.Recording().Replay(coverage.Observer())
	assert.Positive(t, countOf(coverage.Report(), "reach").Time)
}

func TestNumbersThatJSONLacks(t *testing.T) {
	var file strings.Builder
	w := watch(t, brain.Action("odd", func(c *context) brain.Status {
		c.Report(0, brain.Record{Kind: brain.Measured, Input: math.NaN(), Value: math.Inf(-1)})
		return brain.Running
	}), inspect.NewWriter(&file))
	w.Steps(3)
	r := latest(t, read(t, file.String())).Latest(0, brain.Measured)[0]
	assert.True(t, math.IsNaN(r.Input))
	assert.True(t, math.IsInf(r.Value, -1))
}

func TestALongFileIsIndexed(t *testing.T) {
	var file strings.Builder
	w := watch(t, hybrid(), inspect.NewWriter(&file))
	w.Steps(3500)
	w.Agent.hp = 0.5
	w.Steps(2)
	assert.Equal(t, w.now().String(), latest(t, read(t, file.String())).String())
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestAWriterKeepsItsError(t *testing.T) {
	out := inspect.NewWriter(fullDisk{})
	watch(t, hybrid(), out).Steps(2)
	assert.EqualError(t, out.Flush(), "inspect: writing the recording: disk full")
}

const (
	header = `{"format":"wits recording","version":1}` + "\n"
	start  = header + `{"outline":{"nodes":[{"kind":"a","parent":-1},{"kind":"b","parent":0}]}}` + "\n"
)

var damaged = map[string]string{
	"[" + header:          "the header has been altered",
	"":                    "line 1: this is not a wits recording",
	"name: boss\n":        "line 1: this is not a wits recording",
	"\xff\xfe{\x00":       "UTF-16",
	"{\n\"format\": 1\n}": "one JSON value to a line",
	`{"format":"wits recording","version":3}`: "version 3, and this program reads up to 2",
	header + header:           "line 2: a second recording starts here",
	header + "{\"frame\n{}\n": "line 2: unexpected EOF; the file is damaged",
	header + `{"frame":1}`:    "before any outline",
	start + `{"frame":1,"records":[{"kind":"noted","plan":{"steps":[{"node":2}]}}]}`: "not in the outline",
	header + `{"outline":{}}`: "has 0 nodes",

	header + `{"outline":{"nodes":[{"parent":-1},{"parent":1}]}}`:              "not a tree",
	header + `{"outline":{"nodes":[{"parent":-1,"edges":[{"to":4}]}]}}`:        "not beneath it",
	header + `{"outline":{"nodes":[{"parent":-1,"reads":[0]}]}}`:               "no variable 0",
	header + `{"outline":{"nodes":[{"parent":-1}],"variables":[{"scope":1}]}}`: "is not a node",

	start + `{"frame":-1}`:             "line 3: it has neither",
	start + `{"frames":1}`:             "unknown field",
	start + "{\"frame\":1} 2\n":        "more after",
	start + `{"frame":1,"again":true}`: "none to repeat",

	start + `{"frame":1,"records":[{"kind":"synced"},{"kind":"synced"}]}`: "belongs at the start of a line",

	start + `{"frame":1,"records":[{"kind":"flew"}]}`:                 `"flew" is not a kind`,
	start + `{"frame":1,"records":[{"kind":"ended","status":"ok"}]}`:  `"ok" is not a status`,
	start + `{"frame":1,"records":[{"kind":"ended","node":2}]}`:       "not in the outline",
	start + `{"frame":1,"records":[{"kind":"written"}]}`:              "not in the outline",
	start + `{"frame":1,"records":[{"kind":"scored","value":"1,5"}]}`: "is not a number",
}

func TestDamageIsNamed(t *testing.T) {
	for file, want := range damaged {
		_, err := inspect.Read(strings.NewReader(file))
		assert.ErrorContains(t, err, want, file)
	}
	_, err := inspect.Read(bytes.NewReader(make([]byte, 65<<20)))
	assert.ErrorContains(t, err, "longer than 64 MiB")
}

func FuzzRead(f *testing.F) {
	for file := range damaged {
		f.Add(file)
	}
	f.Add(header + `{"outline":{"nodes":[{"kind":"m","parent":-1,"edges":[{"from":1,"to":2,"label":"e"}]},{"kind":"state","parent":0},{"kind":"b","parent":0}],"variables":[{"name":"v","scope":1}]}}
{"frame":1,"records":[{"kind":"synced"},{"kind":"present"},{"kind":"started","node":1},{"kind":"written"},{"kind":"tested","node":1}]}
{"frame":2,"records":[{"kind":"chosen","node":2,"other":1,"label":"e"},{"kind":"ended","node":1,"status":"aborted"},{"kind":"scored","node":2}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		r, err := inspect.Read(strings.NewReader(file))
		if err != nil {
			return
		}
		explainAll(t, r)
	})
}

// explainAll asks everything of a recording's two ends.
func explainAll(t require.TestingT, r *inspect.Recording) {
	first, last := r.Frames()
	r.Runs(first, last)
	r.Replay(new(inspect.Coverage).Observer())
	for _, frame := range []int64{first, last} {
		if m, err := r.At(frame); last >= first {
			require.NoError(t, err)
			require.NotEmpty(t, inspect.Text(m.Outline)+m.String())
			for id := range m.Outline.Nodes {
				require.NotEmpty(t, m.Why(id).String())
			}
		}
	}
}

func TestTheDeepestDefinitionCanBeRead(t *testing.T) {
	root := endless("idle")
	for range 999 {
		root = bt.Invert(root)
	}
	_, err := brain.Compile(bt.Invert(root))
	require.Error(t, err)
	var file strings.Builder
	watch(t, root, inspect.NewWriter(&file)).Step()
	assert.Len(t, latest(t, read(t, file.String())).Outline.Nodes, 1000)
}
