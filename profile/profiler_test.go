package profile

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/internal/run"
)

func TestCallsAndStartsAreCounted(t *testing.T) {
	def := compile(t, bt.ReactiveSelector(brain.If("no", func(*agent) bool { return false }), bt.Sequence(do("once"), busy("long")), do("never")))
	sampler, minds := profiler(t, 1), spawn(def, 1)
	play(t, sampler, minds, 2)
	sampler.Reset()
	p := play(t, sampler, minds, 10)
	assert.Equal(t, map[string]int64{"reactive selector": 10, "no": 10, "sequence": 10, "sequence/long": 10}, p.calls())
	assert.Equal(t, [4]int64{10, 5, 10, 0}, [4]int64{p.Frames, p.Samples, p.at("no").Starts, p.at("sequence/long").Starts})
	assert.Equal(t, p.at("no").Self+p.at("sequence/long").Self, p.Nodes[0].Total)
}

func TestOnlyTheMembersThatRunAreCounted(t *testing.T) {
	c, members := muster(t, compile(t, busy("walk")), 4000, crowd.Options[*agent]{Workers: 3})
	for i, h := range members {
		if i%2 == 0 {
			require.NoError(t, c.Remove(h))
		} else if i%4 == 1 {
			require.NoError(t, c.SetInterval(h, 4))
		}
	}
	p := march(t, profiler(t, 5), c, 40)
	assert.InEpsilon(t, 40*1250, p.at("walk").Calls, 0.05)
}

func TestTheZeroOptionsSampleALoneBrainAndACrowd(t *testing.T) {
	def := compile(t, busy("walk"))
	assert.InEpsilon(t, 1000, play(t, new(Profiler), spawn(def, 1), 1000).at("walk").Calls, 0.1)
	c, _ := muster(t, def, 20_000, crowd.Options[*agent]{})
	p := march(t, profiler(t, 0), c, 100)
	assert.InEpsilon(t, 2_000_000, p.at("walk").Calls, 0.15)
	assert.Less(t, p.Samples, int64(40_000))
}

func TestSamplingLeavesNoTrace(t *testing.T) {
	boom := errors.New("boom")
	def := compile(t, brain.Do("act", func(c *context) {
		switch c.Agent.id {
		case 1:
			c.Fault(boom)
		case 2:
			panic(boom)
		}
	}))
	p, minds := profiler(t, 1), append(spawn(def, 4), nil, new(mind))
	minds = append(minds, minds[0])
	for range 4 {
		assert.PanicsWithValue(t, boom, func() {
			Frame(p, minds, func() {
				_, err := minds[0].Update(&agent{0}, tick)
				require.NoError(t, err)
				_, err = minds[1].Update(&agent{1}, tick)
				require.ErrorIs(t, err, boom)
				minds[3].Observe(silent{})
				_, _ = minds[2].Update(&agent{2}, tick)
			})
		})
		_, err := minds[2].Update(nil, tick)
		require.ErrorIs(t, err, brain.ErrPanicked)
		require.NoError(t, minds[2].Stop(nil))
	}
	for _, m := range minds[:3] {
		assert.Zero(t, run.OfBrain(m).Flags)
		assert.Nil(t, run.OfBrain(m).Extra)
	}
	assert.Len(t, minds[3].Observers(), 1, "what was attached meanwhile stays")
	assert.Equal(t, run.Observed, run.OfBrain(minds[3]).Flags)
	assert.EqualValues(t, 12, p.Profile().at("act").Calls)
}

type silent struct{}

func (silent) Observe(brain.Record) {}

func TestASampledCrowdMayChurnAndPanic(t *testing.T) {
	def := compile(t, brain.Do("act", func(c *context) {
		switch c.Rand().IntN(8) {
		case 0:
			crowd.Remove(c, crowd.Self(c), nil)
			crowd.Spawn(c, c.Rand().Uint64(), nil)
		case 1:
			panic("boom")
		}
	}))
	newCrowd := func() *crowd.Crowd[*agent] {
		c, err := crowd.New(def, func(crowd.Handle) *agent { return nil }, crowd.Options[*agent]{Workers: 3})
		require.NoError(t, err)
		for i := range 200 {
			_, err = c.Spawn(uint64(i))
			require.NoError(t, err)
		}
		return c
	}
	p, plain, sampled := profiler(t, 1), newCrowd(), newCrowd()
	for range 10 {
		var want, got crowd.Errors
		require.ErrorAs(t, plain.Update(tick), &want)
		require.ErrorAs(t, Update(p, sampled, tick), &got)
		require.Len(t, got, len(want))
		a, err := plain.Checksum()
		require.NoError(t, err)
		b, err := sampled.Checksum()
		require.NoError(t, err)
		require.Equal(t, a, b)
	}
	assert.InEpsilon(t, 2000, p.Profile().at("act").Calls, 0.01)
}

func TestUpdatesAfterARollbackAreCounted(t *testing.T) {
	p, minds := profiler(t, 1), spawn(compile(t, busy("walk")), 1)
	var past brain.Snapshot
	require.NoError(t, minds[0].Snapshot(&past))
	for range 10 {
		Frame(p, minds, func() {
			require.NoError(t, minds[0].Restore(&past))
			play(t, nil, minds, 3)
		})
	}
	assert.EqualValues(t, 30, p.Profile().at("walk").Calls)
}

func TestFramesMayNest(t *testing.T) {
	def := compile(t, busy("walk"))
	p, other, left, right := profiler(t, 1), profiler(t, 1), spawn(def, 1), spawn(def, 1)
	for range 10 {
		Frame(p, left, func() {
			play(t, other, left, 1)
			play(t, p, right, 1)
		})
	}
	assert.EqualValues(t, 10, p.Profile().Frames)
	assert.EqualValues(t, 20, p.Profile().at("walk").Calls)
	assert.Zero(t, other.Profile().Samples, "a brain has one profiler at a time")
}

func TestAnyGoroutineMayRead(t *testing.T) {
	c, _ := muster(t, compile(t, busy("walk")), 300, crowd.Options[*agent]{Workers: 3})
	p := profiler(t, 2)
	var reader sync.WaitGroup
	reader.Add(1)
	go func() {
		defer reader.Done()
		for range 20 {
			assert.NotEmpty(t, p.Profile().String())
			p.Reset()
			time.Sleep(100 * µs)
		}
	}()
	march(t, p, c, 50)
	reader.Wait()
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("a sync.Pool drops items")
	}
	def := compile(t, bt.Sequence(do("a"), do("b")))
	c, _ := muster(t, def, 5000, crowd.Options[*agent]{})
	p, minds := profiler(t, 10), spawn(def, 5000)
	frames := func() {
		_ = Update(p, c, tick)
		Frame(p, minds, func() {
			for _, m := range minds {
				_, _ = m.Update(nil, tick)
			}
		})
	}
	for range 100 {
		frames()
	}
	assert.Zero(t, testing.AllocsPerRun(50, frames))
}

func TestMisuse(t *testing.T) {
	for _, every := range []int{-1, maxEvery + 1} {
		_, err := New(Options{Every: every})
		assert.ErrorContains(t, err, "use from 1 to 1000000, or zero")
	}
	var off *Profiler
	off.Reset()
	assert.Equal(t, new(Profile), off.Profile())

	p := profiler(t, 1)
	require.Error(t, Update(p, new(crowd.Crowd[*agent]), tick))
	var c *crowd.Crowd[*agent]
	c, _ = muster(t, compile(t, Timed(brain.Do("again", func(*context) {
		assert.ErrorIs(t, Update(p, c, tick), crowd.ErrBusy)
		_, err := Stuck(c, 0)
		assert.ErrorIs(t, err, crowd.ErrBusy)
	}))), 1, crowd.Options[*agent]{})
	assert.EqualValues(t, 2, march(t, p, c, 2).Frames)
}
