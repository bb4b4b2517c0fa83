package inspect_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/inspect"
)

func TestARingKeepsCausesThatItHasDropped(t *testing.T) {
	ring := inspect.NewRecorder(5)
	w := watch(t, hybrid(), ring)
	w.Step()
	w.Agent.hp = 0.5
	w.Steps(99)
	r := ring.Recording()
	first, last := r.Frames()
	assert.Equal(t, []int64{96, 100}, []int64{first, last})
	assert.Contains(t, why(t, latest(t, r), "cast").String(), "was taken (frame 2, at 200ms)\n    \"hp below 66%\" was true")
	_, err := r.At(95)
	assert.EqualError(t, err, "inspect: frame 95 is not in the recording; choose one from 96 to 100")

	before := latest(t, r).String()
	w.Agent.hp = 0.1
	w.Steps(20)
	assert.Equal(t, before, latest(t, r).String(), "a recording does not change")
}

func TestAnEmptyRecorder(t *testing.T) {
	r := inspect.NewRecorder(-1).Recording()
	_, err := r.At(0)
	assert.ErrorContains(t, err, "the recording is empty")
	assert.Empty(t, r.Runs(0, 10))
}

type count int

func (n *count) Observe(brain.Record) { *n++ }

func TestEventsAloneAreBounded(t *testing.T) {
	a := fsm.NewState[*boss]("a", nil)
	a.On("tick").GoTo(a)
	ring := inspect.NewRecorder(1)
	w := watch(t, fsm.New(a), ring)
	for range 20_000 {
		w.Send("tick")
	}
	m := latest(t, ring.Recording())
	var kept count
	ring.Recording().Replay(&kept)
	assert.Less(t, int(kept), 34_000)
	assert.Contains(t, why(t, m, "a").String(), `the event "tick" was sent`)
}

func TestARollbackLeavesOneTimeline(t *testing.T) {
	straight := watch(t, hybrid())
	straight.fight(nil)

	w := watch(t, hybrid())
	w.fight(func() {
		var snapshot brain.Snapshot
		require.NoError(t, w.Brain.Snapshot(&snapshot))
		w.Agent.hp = 0
		w.Steps(3)
		require.NoError(t, w.Brain.Restore(&snapshot))
	})
	for frame := int64(1); frame <= 30; frame++ {
		want, err := straight.rec.Recording().At(frame)
		require.NoError(t, err)
		got, err := w.rec.Recording().At(frame)
		require.NoError(t, err)
		assert.Equal(t, want.String(), got.String())
	}
	assert.Len(t, w.rec.Recording().Runs(0, 99), len(straight.rec.Recording().Runs(0, 99)))
}

func TestARollbackOverAnEvent(t *testing.T) {
	w := watch(t, hybrid())
	w.Agent.hp = 0.5
	w.Steps(3)
	var snapshot brain.Snapshot
	require.NoError(t, w.Brain.Snapshot(&snapshot))
	before := w.why("cast").String()
	w.Send("killed")
	require.NoError(t, w.Brain.Restore(&snapshot))
	assert.Equal(t, before, w.why("cast").String())
	assert.False(t, w.why("dead").Running)
}

func TestARollbackForgetsOnlyTheEventsSinceItsSnapshot(t *testing.T) {
	w := watch(t, hybrid())
	var file bytes.Buffer
	writer := inspect.NewWriter(&file)
	w.Brain.Observe(append(slices.Clone(w.Brain.Observers()), writer)...)
	w.Steps(3)
	w.Send("before")
	var snapshot brain.Snapshot
	require.NoError(t, w.Brain.Snapshot(&snapshot))
	for _, frames := range []int{2, 0, 1} {
		w.Send("mispredicted")
		w.Steps(frames)
		require.NoError(t, w.Brain.Restore(&snapshot))
	}
	w.Send("after")
	w.Step()

	require.NoError(t, writer.Flush())
	read, err := inspect.Read(&file)
	require.NoError(t, err)
	for _, recording := range []*inspect.Recording{w.rec.Recording(), read} {
		var sent sentEvents
		recording.Replay(&sent)
		assert.Equal(t, sentEvents{"before", "after"}, sent)
	}
}

type sentEvents []string

func (s *sentEvents) Observe(r brain.Record) {
	if r.Kind == brain.Sent {
		*s = append(*s, r.Label)
	}
}

func TestARollbackToBeforeTheRing(t *testing.T) {
	ring := inspect.NewRecorder(3)
	w := watch(t, hybrid(), ring)
	w.Step()
	var snapshot brain.Snapshot
	require.NoError(t, w.Brain.Snapshot(&snapshot))
	w.Agent.hp = 0.5
	w.Steps(20)
	require.NoError(t, w.Brain.Restore(&snapshot))
	m := latest(t, ring.Recording())
	assert.Equal(t, int64(1), m.Frame)
	assert.Contains(t, why(t, m, "patrol").String(), "was already running")
	assert.NotContains(t, m.String(), "was taken")
}

func TestAReloadKeepsBothDefinitions(t *testing.T) {
	w := watch(t, hybrid())
	w.Step()
	w.Agent.hp = 0.5
	w.Steps(3)
	old, next := w.Brain.Definition(), compile(t, hybrid(brain.Named("new", near)))
	_, err := w.Brain.Reload(w.Agent, next)
	require.NoError(t, err)
	w.Step()
	assert.Same(t, next.Outline(), w.now().Outline)
	assert.Contains(t, w.why("cast").String(), `"phase 2" (when hp below 66%) was taken (frame 2, at 200ms)`)
	earlier, err := w.rec.Recording().At(3)
	require.NoError(t, err)
	assert.Same(t, old.Outline(), earlier.Outline)
}

func TestRecordingFromAnotherGoroutine(t *testing.T) {
	ring := inspect.NewRecorder(4)
	w := watch(t, hybrid(), ring)
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.fight(nil)
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		assert.NotEmpty(t, latest(t, ring.Recording()).Explain())
	}
}

func TestAnyRingAgreesWithTheBrain(t *testing.T) {
	defs := []*brain.Definition[*boss]{compile(t, hybrid()), compile(t, hybrid(brain.Named("new", near)))}
	rapid.Check(t, func(rt *rapid.T) {
		ring, whole := inspect.NewRecorder(rapid.IntRange(1, 6).Draw(rt, "frames")), new(inspect.Recorder)
		b, mind := &boss{hp: 1}, defs[0].New(1)
		mind.Observe(ring, whole)
		var snapshot *brain.Snapshot
		reloads := 0
		for _, op := range rapid.SliceOfN(rapid.IntRange(0, 15), 1, 30).Draw(rt, "ops") {
			var err error
			switch {
			case op == 0:
				snapshot = new(brain.Snapshot)
				err = mind.Snapshot(snapshot)
			case op == 1 && snapshot != nil:
				err = mind.Restore(snapshot)
				ring = inspect.NewRecorder(3) // a ring may have dropped what the other goes back to
				whole = new(inspect.Recorder)
				mind.Observe(ring, whole)
			case op == 2:
				snapshot, reloads = nil, reloads+1
				_, err = mind.Reload(b, defs[1-slices.Index(defs, mind.Definition())])
			case op == 3:
				err = mind.Send(b, "killed")
			case op == 4:
				err = mind.Stop(b)
			default:
				b.sees, b.distance, b.hp, b.armed = op%2 == 0, float64(op%7), float64(op)/12-0.3, op%3 == 0
				_, err = mind.Update(b, 1e8)
			}
			require.NoError(rt, err)
			m := latest(t, ring.Recording())
			var running []int
			for id := range m.Outline.Nodes {
				if m.Why(id).Running {
					running = append(running, id)
				}
			}
			require.Equal(rt, mind.Active(), running)
			require.Equal(rt, latest(t, whole.Recording()).String(), m.String())
		}
		var file strings.Builder
		require.NoError(rt, ring.Recording().Write(&file))
		saved := read(t, file.String())
		require.Equal(rt, latest(t, ring.Recording()).Explain()[0].String(), latest(t, saved).Explain()[0].String())
		// After a reload there and back, the file may still know of ends that the ring forgot.
		if reloads < 2 {
			require.Equal(rt, strings.Join(story(t, ring.Recording()), ""), strings.Join(story(t, saved), ""))
		}
	})
}

func TestRuns(t *testing.T) {
	w := watch(t, hybrid())
	w.fight(nil)
	var got []string
	for _, run := range w.rec.Recording().Runs(5, 25) {
		if n := run.Outline.Nodes[run.Node]; n.Kind == "state" {
			got = append(got, fmt.Sprint(n.Name, ": ", run.First, "-", run.Last, " ", run.Status))
		}
	}
	assert.Equal(t, []string{"phase 1: 5-12 aborted", "phase 2: 12-23 aborted", "phase 3: 23-25 running"}, got)
}

// A file or a game's own node can give records in any order.
func TestAnyRecordsCanBeExplained(t *testing.T) {
	outlines := []*brain.Outline{compile(t, hybrid()).Outline(), compile(t, hybrid(near)).Outline()}
	random := brain.NewRand(1)
	for range 300 {
		rec, o, frame := inspect.NewRecorder(2), outlines[0], int64(1)
		for range 80 {
			switch random.IntN(60) {
			case 0:
				o = outlines[random.IntN(2)]
			case 1, 2:
				frame++
			}
			rec.Observe(brain.Record{
				Kind: brain.Kind(2 + random.IntN(11)), Status: brain.Status(random.IntN(5)), Frame: frame, Outline: o,
				Node: random.IntN(8), Other: random.IntN(4), Label: []string{"", "when hp below 66%"}[random.IntN(2)],
			})
		}
		explainAll(t, rec.Recording())
	}
}

func TestTheZeroRecordingIsEmpty(t *testing.T) {
	var r inspect.Recording
	explainAll(t, &r)
	var file strings.Builder
	require.NoError(t, r.Write(&file))
	assert.Equal(t, `{"format":"wits recording","version":2}`+"\n", file.String())
}
