package main

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/fsm"
)

func TestTwoLaps(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, run(strings.Fields("-dt 250ms -laps 2 -json"), &out))
	var diary []Entry
	require.NoError(t, json.Unmarshal(out.Bytes(), &diary))

	var frames []int64
	for _, e := range diary {
		frames = append(frames, e.Frame)
	}
	assert.Equal(t, []int64{0, 6, 22, 31, 43, 56, 72, 89, 101, 106, 122, 131, 143, 156, 172, 189}, frames)
	assert.Equal(t, "walk 4", diary[15].State)
}

func TestAnyNumberOfWaypoints(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, run([]string{"-dt", "1s", "-points", "0,2,0", "-waits", "0s", "-laps", "2"}, &out))
	assert.Equal(t, `frame     0     0.00s  wait 1   at (0, 0, 0)
frame     2     2.00s  walk 1   at (0, 0, 0)
frame     4     4.00s  wait 1   at (0, 2, 0)
frame     5     5.00s  walk 1   at (0, 2, 0)
`, out.String())
}

func TestNeitherAPauseNorAnAbortMovesHer(t *testing.T) {
	s := braintest.New(t, &Ranger{Speed: 1}, brain.Task("walk", &Walk{To: Vec{X: 4}}))
	s.Steps(10)
	s.Delta = 0
	assert.Equal(t, "RRR", s.Steps(3))
	s.Stop()
	assert.Equal(t, Vec{X: 1}, s.Agent.Position)
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-dt=0": "-dt is 0s", "-laps=0": "-laps is 0", "-speed=NaN": "-speed is NaN", "-start=1,2": "not a point",
		"-points=1,x,3": "not a point", "-waits=-1s": "not a time", "-points=": "at least one", "stray": "unexpected argument",
	} {
		assert.ErrorContains(t, run([]string{args}, io.Discard), want)
	}
}

// The rest is the patrol in the single precision of a game engine, with the
// arrival test of the tutorial that it comes from: no closer than last frame.

const tick float32 = 1.0 / 60

type vec32 struct{ x, z float32 }

func (v vec32) squaredTo(to vec32) float32 {
	x, z := to.x-v.x, to.z-v.z
	return float32(x*x) + float32(z*z)
}

type wait32 struct{ Seconds, timer float32 }

func (w *wait32) Start(*brain.Context[*vec32]) { w.timer = w.Seconds }

func (w *wait32) Update(*brain.Context[*vec32]) brain.Status {
	if w.timer -= tick; w.timer >= 0 {
		return brain.Running
	}
	return brain.Success
}

type walk32 struct {
	Target, direction vec32
	closest           float32
}

func (w *walk32) Start(c *brain.Context[*vec32]) {
	at := c.Agent
	length := float32(math.Sqrt(float64(at.squaredTo(w.Target))))
	w.direction = vec32{(w.Target.x - at.x) / length, (w.Target.z - at.z) / length}
	w.closest = at.squaredTo(w.Target) + 0.001
}

func (w *walk32) Update(c *brain.Context[*vec32]) brain.Status {
	at := c.Agent
	at.x += float32(w.direction.x * tick)
	at.z += float32(w.direction.z * tick)
	left := at.squaredTo(w.Target)
	if left >= w.closest || left == 0 {
		return brain.Success
	}
	w.closest = left
	return brain.Running
}

func (w *walk32) End(c *brain.Context[*vec32], _ brain.Status) { *c.Agent = w.Target }

func TestSinglePrecisionPatrol(t *testing.T) {
	var frames []int64
	var states []*fsm.State[*vec32]
	for i, point := range []vec32{{4, 0}, {4, 3}, {0, 3}, {0, 0}} {
		states = append(states,
			fsm.NewState("wait "+strconv.Itoa(i), brain.Task("wait", &wait32{Seconds: float32(i + 1)})),
			fsm.NewState("walk "+strconv.Itoa(i), brain.Task("walk", &walk32{Target: point})))
	}
	for i, s := range states {
		s.OnEnter(func(c *brain.Context[*vec32]) { frames = append(frames, c.Frame()) })
		s.OnFinish().GoTo(states[(i+1)%len(states)])
	}
	s := braintest.New[*vec32](t, new(vec32), fsm.New(states...))
	s.Delta = time.Second / 60
	require.NoError(t, s.Brain.Start(s.Agent))
	s.Steps(1450)
	assert.Equal(t, []int64{0, 62, 303, 424, 605, 786, 1027, 1268, 1449}, frames)
}
