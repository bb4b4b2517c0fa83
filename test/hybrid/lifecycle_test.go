package hybrid

import (
	"flag"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	_ "github.com/wits/wits/internal/seeded"
)

// trial is a brain whose every call is checked.
type trial struct {
	t     *rapid.T
	mind  *mind
	audit *audit
	watch *watcher // nil unless it is observed
}

func newTrial(t *rapid.T, def *brain.Definition[*agent], observed bool) *trial {
	tr := &trial{t: t, mind: def.New(1), audit: newAudit()}
	if observed {
		tr.watch = new(watcher)
		tr.mind.Observe(tr.watch)
	}
	return tr
}

func (tr *trial) play(script ...step) (all []string) {
	for _, s := range script {
		calls := s.play(tr.mind, tr.audit)
		tr.t.Logf("%#v: %q", s, calls)
		require.False(tr.t, slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, "fault") }))
		tr.check()
		all = append(all, calls...)
	}
	return all
}

func (tr *trial) check() {
	require.Empty(tr.t, tr.audit.breaches)
	for name := range tr.audit.open {
		require.True(tr.t, tr.mind.Running(name), "%s has had no End, and is not running", name)
	}
	if tr.watch != nil {
		require.Empty(tr.t, tr.watch.breaches)
		require.Equal(tr.t, tr.mind.Active(), tr.watch.active())
	}
}

func (tr *trial) finish() {
	tr.play(step{call: "stop"})
	require.Empty(tr.t, tr.audit.open)
	require.Empty(tr.t, tr.mind.Active())
}

func drawDefinition(t *rapid.T) (*sketcher, *sketch, *brain.Definition[*agent]) {
	k := &sketcher{t: t}
	root := k.root()
	t.Logf("%#v", root)
	return k, root, compile(t, root)
}

func snapshotOf(t require.TestingT, m *mind) *brain.Snapshot {
	s := new(brain.Snapshot)
	require.NoError(t, m.Snapshot(s))
	return s
}

func requireSameState(t require.TestingT, want, got *mind, what string) {
	a, b := snapshotOf(t, want), snapshotOf(t, got)
	require.Nil(t, brain.Compare(a, b), what)
	require.Equal(t, a.Checksum(), b.Checksum(), what)
}

func TestEveryStartGetsOneEndWatchedOrNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, def := drawDefinition(t)
		alone, watched := newTrial(t, def, false), newTrial(t, def, true)
		for _, s := range slices.Concat(drawScript(t), drawScript(t)) {
			require.Equal(t, alone.play(s), watched.play(s), "an observer changed the calls")
			requireSameState(t, alone.mind, watched.mind, "an observer changed the state")
		}
		alone.finish()
		watched.finish()
	})
}

func TestStopMendsAPanicAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, def := drawDefinition(t)
		tr := newTrial(t, def, false)
		playUntilPanic(tr.mind, drawScript(t), 1+below(t, 12))
		require.NoError(t, tr.mind.Stop(new(agent)))
		require.Empty(t, tr.mind.Active())
		require.NoError(t, def.New(1).Load(saveOf(t, tr.mind)))
		tr.play(drawScript(t)...)
		tr.finish()
	})
}

// fused is an observer that panics once, at a record.
type fused struct{ left int }

func (f *fused) Observe(brain.Record) {
	if f.left--; f.left == 0 {
		panic(errFuse)
	}
}

func TestStartsAndEndsPairWhereverAnObserverPanics(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, def := drawDefinition(t)
		m, calls, fuse := def.New(1), newAudit(), &fused{2 + below(t, 60)}
		fuse.left += 3 // for the variables that it is told of at once
		m.Observe(fuse)
		func() {
			defer func() { require.Contains(t, []any{nil, errFuse}, recover()) }()
			for _, s := range drawScript(t) {
				s.play(m, calls)
			}
		}()
		fuse.left = 0
		require.NoError(t, m.Stop(&agent{audit: calls}))
		require.Empty(t, calls.breaches)
		require.Empty(t, calls.open)
	})
}

// TestMain asks for more cases than the default.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.checks", "300"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
