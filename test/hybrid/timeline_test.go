package hybrid

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

// actor is the agent of the tests that play a scene against the clock.
type actor struct {
	windUp time.Duration
	blows  int
	sees   bool
	deeds  []deed
}

type deed struct {
	what string
	at   time.Duration
}

type (
	acting = brain.Behaviour[*actor]
	cue    = brain.Context[*actor]
)

func noting(what string) func(*cue) {
	return func(c *cue) { c.Agent.deeds = append(c.Agent.deeds, deed{what, c.Now()}) }
}

func does(what string) acting { return brain.Do(what, noting(what)) }

var (
	idles = brain.Action("idle", func(*cue) brain.Status { return brain.Running })
	sees  = brain.If("sees", func(a *actor) bool { return a.sees })
)

// scene is one brain at one frame rate. Its first frame takes no time.
type scene struct {
	*actor
	t    *testing.T
	mind *brain.Brain[*actor]
	dt   time.Duration
	now  time.Duration
}

// atEachRate plays a test at 30, 60 and 144 Hz.
func atEachRate(t *testing.T, root acting, play func(t *testing.T, s *scene)) {
	def, err := brain.Compile(root)
	require.NoError(t, err)
	require.Empty(t, def.Outline().Warnings)
	for _, rate := range []time.Duration{30, 60, 144} {
		t.Run(fmt.Sprintf("%dHz", rate), func(t *testing.T) {
			play(t, &scene{actor: new(actor), t: t, mind: def.New(1), dt: time.Second / rate})
		})
	}
}

func (s *scene) frame(dt time.Duration) {
	_, err := s.mind.Update(s.actor, dt)
	require.NoError(s.t, err)
	s.now += dt
}

// until plays up to a time. Before and after, it moves to a new brain by way of a save.
func (s *scene) until(end time.Duration) {
	if s.move(); s.now == 0 {
		s.frame(0)
	}
	for s.now+s.dt <= end {
		s.frame(s.dt)
	}
	s.move()
}

func (s *scene) move() {
	save, err := s.mind.Save()
	require.NoError(s.t, err)
	text, err := save.MarshalJSON()
	require.NoError(s.t, err)
	require.NoError(s.t, save.UnmarshalJSON(text))
	next := s.mind.Definition().New(99)
	require.NoError(s.t, next.Load(save))
	want, err := s.mind.Checksum()
	require.NoError(s.t, err)
	got, err := next.Checksum()
	require.NoError(s.t, err)
	require.Equal(s.t, want, got)
	s.mind = next
}

func (s *scene) send(events ...string) {
	for _, event := range events {
		require.NoError(s.t, s.mind.Send(s.actor, event))
	}
}

// did requires these deeds and no others since the last call, each within three frames after its time.
func (s *scene) did(want ...deed) {
	s.t.Helper()
	require.Len(s.t, s.deeds, len(want), "%v", s.deeds)
	for i, got := range s.deeds {
		at := want[i].at
		require.Equal(s.t, want[i].what, got.what)
		require.True(s.t, got.at >= at-s.dt && got.at <= at+3*s.dt, "%s at %v, not %v", got.what, got.at, at)
	}
	s.deeds = nil
}
