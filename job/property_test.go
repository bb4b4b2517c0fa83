package job_test

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/job"
)

// errand is a request that no other run makes. Its result is itself.
type errand struct {
	Who    crowd.Handle
	Serial int
}

type runner struct {
	Serial, Arrivals int
	Wrong            bool // a result was not that of the run which got it
}

// game is a crowd whose members do one errand after another.
type game struct {
	t       *rapid.T
	crowd   *crowd.Crowd[*runner]
	runners [seats]runner
	pool    *job.Pool
	endless errand // its work goes on until it is cancelled

	mu     sync.Mutex
	worked map[errand]int
}

// seats is enough for two blocks, and so for two workers.
const seats = 72

var errands, errandDone = job.New[errand, errand]("errand"), brain.NewKey[errand]("done")

// errandRunner returns a definition whose results arrive after so many frames, or when ready if that is zero.
func errandRunner(t *rapid.T, frames int) *brain.Definition[*runner] {
	leaf := job.Run(errands, func(c *brain.Context[*runner]) errand {
		c.Agent.Serial++
		return errand{crowd.Self(c), c.Agent.Serial}
	}, errandDone)
	if frames > 0 {
		leaf = leaf.After(frames, forever)
	}
	note := brain.Do("note", func(c *brain.Context[*runner]) {
		c.Agent.Arrivals++
		c.Agent.Wrong = c.Agent.Wrong || errandDone.Get(c) != errand{crowd.Self(c), c.Agent.Serial}
	})
	work := bt.Sequence(leaf, note)
	if rapid.Bool().Draw(t, "in a guest") {
		work, _ = asGuest(t, work)
	}
	stunnable := bt.Interrupt(work, bt.Wait[*runner](3*tick)).On("stun")
	def, err := brain.Compile(bt.Interrupt(stunnable, bt.Wait[*runner](0)).On("abort").Restart())
	require.NoError(t, err)
	return def
}

func newGame(t *rapid.T, def *brain.Definition[*runner], workers, limit int, delays bool) *game {
	g := &game{t: t, worked: map[errand]int{}}
	var err error
	g.pool, err = job.NewPool(job.Options{Workers: workers, Limit: limit, Rollback: 8}, errands.Handle(func(ctx context.Context, e errand) (errand, error) {
		g.mu.Lock()
		g.worked[e]++
		g.mu.Unlock()
		switch {
		case e == g.endless:
			<-ctx.Done()
		case delays && rand.N(200) == 0:
			time.Sleep(rand.N(time.Millisecond))
		case delays && rand.N(2) == 0:
			runtime.Gosched()
		}
		if (e.Who.Index()+e.Serial)%7 == 0 {
			return errand{}, errors.New("unlucky")
		}
		return e, nil
	}))
	require.NoError(t, err)
	t.Cleanup(g.pool.Close)
	setGrace(g.pool, forever)
	g.crowd, err = crowd.New(def, func(h crowd.Handle) *runner { return &g.runners[h.Index()] }, crowd.Options[*runner]{Workers: workers, Sleep: workers > 1})
	require.NoError(t, err)
	require.NoError(t, g.crowd.Share(g.pool.Board()))
	return g
}

// outcome is what two plays of a frame must agree on.
type outcome struct {
	checksum uint64
	pending  int
	runners  [seats]runner
}

// play runs a frame whose aborts, stuns, removals, spawns and intervals follow from the seed.
func (g *game) play(seed uint64, frame int) outcome {
	r := rand.New(rand.NewPCG(seed, uint64(frame)))
	for _, h := range slices.Collect(g.crowd.All()) {
		var err error
		switch r.IntN(40) {
		case 0, 1:
			err = g.crowd.Send(h, "abort")
		case 2, 3:
			err = g.crowd.Send(h, "stun")
		case 4:
			err = g.crowd.Remove(h)
		case 5:
			err = g.crowd.SetInterval(h, 1+r.IntN(3))
		}
		require.NoError(g.t, err)
	}
	for most := seats - r.IntN(4); g.crowd.Len() < most; {
		h, err := g.crowd.Spawn(0)
		require.NoError(g.t, err)
		g.runners[h.Index()] = runner{}
	}
	require.NoError(g.t, g.crowd.Update(tick))
	require.False(g.t, slices.ContainsFunc(g.runners[:], func(r runner) bool { return r.Wrong }))
	sum, err := g.crowd.Checksum()
	require.NoError(g.t, err)
	return outcome{sum, g.pool.Stats().Pending, g.runners}
}

type moment struct {
	crowd   crowd.Snapshot
	runners [seats]runner
}

func (g *game) snapshot(into *moment) {
	into.runners = g.runners
	require.NoError(g.t, g.crowd.Snapshot(&into.crowd))
}

func (g *game) restore(from *moment) {
	g.runners = from.runners
	require.NoError(g.t, g.crowd.Restore(&from.crowd))
}

// end checks that nothing outlasts the members.
func (g *game) end() {
	for h := range g.crowd.All() {
		require.NoError(g.t, g.crowd.Remove(h))
	}
	stats := g.pool.Stats()
	require.Zero(g.t, stats.Pending)
	require.Equal(g.t, stats.Started, stats.Done+stats.Failed+stats.Cancelled)
	g.pool.Close()
}

const frames = 14

// Peers that differ in their workers, sleep, delays, rollbacks and loads play the same game.
func TestFixedJobsAreTheSameOnEveryPeer(t *testing.T) {
	var refused, done int64
	past := new([frames]moment)
	rapid.Check(t, func(t *rapid.T) {
		def := errandRunner(t, rapid.IntRange(1, 5).Draw(t, "frames"))
		seed, limit := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, seats).Draw(t, "limit")
		loadAt := rapid.IntRange(0, 4*frames).Draw(t, "load at")
		plain, g := newGame(t, def, 1, limit, false), newGame(t, def, 4, limit, true)
		var want []outcome
		for f := range frames {
			want = append(want, plain.play(seed, f))
			require.LessOrEqual(t, want[f].pending, limit)
			if f == loadAt {
				save, err := g.crowd.Save()
				require.NoError(t, err)
				old := g
				g = newGame(t, def, 4, limit, true)
				g.runners = old.runners
				require.NoError(t, g.crowd.Load(save))
				old.pool.Close()
			}
			g.snapshot(&past[f])
			from := max(0, f-max(0, rapid.IntRange(-30, 12).Draw(t, "rollback")))
			if rapid.IntRange(0, 5).Draw(t, "mispredict") == 5 {
				g.play(seed+1, f)
			}
			g.restore(&past[from])
			for ; from <= f; from++ {
				require.True(t, want[from] == g.play(seed, from), "frame %d", from)
			}
		}
		plain.end()
		stats := plain.pool.Stats()
		refused, done = refused+stats.Refused, done+stats.Done
	})
	require.Positive(t, min(refused, done))
}

// However the workers are delayed, a frame that is played again is the same, and no work is begun twice.
func TestARollbackRepeatsWhenJobsArrivedAndNotTheirWork(t *testing.T) {
	arrivals, cancelled, past := 0, 0, new([frames]moment)
	rapid.Check(t, func(t *rapid.T) {
		seed, limit := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, seats).Draw(t, "limit")
		g := newGame(t, errandRunner(t, 0), rapid.IntRange(1, 4).Draw(t, "workers"), limit, true)
		g.endless = errand{1 << 32, rapid.IntRange(1, 4).Draw(t, "endless")} // the first member's
		var want []outcome
		for f := range frames {
			g.snapshot(&past[f])
			want = append(want, g.play(seed, f))
			runtime.Gosched()
			if depth := rapid.IntRange(-12, 8).Draw(t, "rollback"); depth > 0 {
				from := max(0, f+1-depth)
				for g.restore(&past[from]); from <= f; from++ {
					require.True(t, want[from] == g.play(seed, from), "frame %d", from)
				}
			}
		}
		g.end()
		require.LessOrEqual(t, slices.Max(append(slices.Collect(maps.Values(g.worked)), 0)), 1)
		arrivals, cancelled = arrivals+g.runners[1].Arrivals, cancelled+int(g.pool.Stats().Cancelled)
	})
	require.Positive(t, min(arrivals, cancelled))
}
