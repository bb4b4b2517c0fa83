package crowd_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

// soldier is the agent of the benchmarks' tree workload.
type soldier struct {
	rng, acc, halts             uint32
	hp, ammo, dist, wp          int32
	visible, underFire, inCover bool
}

func xorshift(x uint32) uint32 {
	x ^= x << 13
	x ^= x >> 17
	return x ^ x<<5
}

func (s *soldier) mark(k uint32) { s.acc = s.acc*31 + k }

func (s *soldier) sense(time.Duration) {
	x := xorshift(s.rng)
	if s.rng = x; x&15 == 0 {
		s.visible, s.dist = !s.visible, 4+int32(x>>4&15)
	}
	if s.underFire = x>>8&7 == 0; s.underFire && !s.inCover {
		s.hp = max(0, s.hp-int32(x>>12&15))
	}
}

func (s *soldier) act(status brain.Status) {
	s.mark([...]uint32{brain.Success: 16, brain.Failure: 17, brain.Running: 18}[status])
}

// chore is an action that takes some frames.
type chore struct{ mark, frames, done uint8 }

func (t *chore) Update(c *brain.Context[*soldier]) brain.Status {
	s := c.Agent
	if s.mark(uint32(t.mark)); t.mark == 10 {
		s.inCover = false
	}
	if t.done++; t.done < t.frames {
		return brain.Running
	}
	if t.mark == 3 {
		s.ammo = 4
	}
	return brain.Success
}

func (t *chore) End(c *brain.Context[*soldier], how brain.Status) {
	if how == brain.Aborted {
		c.Agent.halts++
	}
}

func soldierTree() brain.Behaviour[*soldier] {
	type context = brain.Context[*soldier]
	visible := brain.If("visible", func(s *soldier) bool { return s.visible })
	flee := brain.Action("flee", func(c *context) brain.Status {
		s := c.Agent
		s.mark(1)
		if s.inCover, s.dist = false, s.dist+3; s.dist < 24 {
			return brain.Running
		}
		s.visible = false
		return brain.Success
	})
	chase := brain.Action("chase", func(c *context) brain.Status {
		s := c.Agent
		s.mark(8)
		if s.inCover, s.dist = false, s.dist-2; s.dist > 8 {
			return brain.Running
		}
		return brain.Success
	})
	return bt.ReactiveSelector(
		bt.ReactiveSequence(brain.If("hurt", func(s *soldier) bool { return s.hp < 25 }), bt.ReactiveSelector(
			bt.ReactiveSequence(visible, flee), brain.Do("heal", func(c *context) { c.Agent.mark(2); c.Agent.hp += 40 }))),
		bt.ReactiveSequence(brain.If("empty", func(s *soldier) bool { return s.ammo <= 0 }), brain.Task("reload", &chore{mark: 3, frames: 3})),
		bt.ReactiveSequence(brain.If("under fire", func(s *soldier) bool { return s.underFire }),
			brain.Not(brain.If("in cover", func(s *soldier) bool { return s.inCover })),
			brain.Do("take cover", func(c *context) { c.Agent.mark(4); c.Agent.inCover = true })),
		bt.ReactiveSequence(visible, brain.If("near", func(s *soldier) bool { return s.dist <= 8 }), bt.Sequence(
			brain.Do("face", func(c *context) { c.Agent.mark(5) }), brain.Task("aim", &chore{mark: 6, frames: 3}),
			brain.Do("fire", func(c *context) { c.Agent.mark(7); c.Agent.ammo--; c.Agent.inCover = false }))),
		bt.ReactiveSequence(visible, chase),
		bt.Sequence(brain.Do("pick", func(c *context) { c.Agent.mark(9); c.Agent.wp = (c.Agent.wp + 1) & 3 }),
			brain.Task("walk", &chore{mark: 10, frames: 4})),
	)
}

func recruit() []soldier {
	army := make([]soldier, 100_000)
	for i := range army {
		x := xorshift(uint32(i+1) * 2654435761)
		army[i] = soldier{
			rng: x, hp: 20 + int32(x&63), ammo: int32(x >> 6 & 7), dist: 4 + int32(x>>9&15), visible: x>>13&1 == 1, underFire: x>>14&3 == 0,
		}
	}
	return army
}

func muster(tb testing.TB, army []soldier, workers int) *crowd.Crowd[*soldier] {
	tb.Helper()
	def, err := brain.Compile(soldierTree())
	require.NoError(tb, err)
	c, err := crowd.New(def, func(h crowd.Handle) *soldier { return &army[h.Index()] },
		crowd.Options[*soldier]{Workers: workers, Before: (*soldier).sense, After: (*soldier).act})
	require.NoError(tb, err)
	for range army {
		if _, err := c.Spawn(1); err != nil {
			tb.Fatal(err)
		}
	}
	return c
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTheTreeWorkloadGivesItsChecksumWithin192BytesAnAgent(t *testing.T) {
	army := recruit()
	before := heap()
	c := muster(t, army, 2)
	for range 8 {
		require.NoError(t, c.Update(tick))
	}
	each := (heap() - before) / int64(c.Len())
	t.Log(each, "bytes an agent")
	assert.LessOrEqual(t, each, int64(192))

	sum := uint32(2166136261)
	for _, s := range army {
		for _, v := range []uint32{s.acc, s.halts, uint32(s.hp), uint32(s.dist), uint32(s.ammo), uint32(s.wp)} {
			sum = (sum ^ v) * 16777619
		}
	}
	assert.Equal(t, uint32(0xdebb8205), sum)
	runtime.KeepAlive(c)
}

func BenchmarkFrame(b *testing.B) {
	b.Run("loop", func(b *testing.B) {
		def, err := brain.Compile(soldierTree())
		require.NoError(b, err)
		army := recruit()
		minds := make([]*brain.Brain[*soldier], len(army))
		for i := range minds {
			minds[i] = def.New(1)
		}
		b.ResetTimer()
		for range b.N {
			for i, mind := range minds {
				army[i].sense(tick)
				status, err := mind.Update(&army[i], tick)
				if err != nil {
					b.Fatal(err)
				}
				army[i].act(status)
			}
		}
	})
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			c := muster(b, recruit(), workers)
			b.ResetTimer()
			for range b.N {
				require.NoError(b, c.Update(tick))
			}
		})
	}
}
