package bt_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// soldier is the agent of a workload whose checksum covers every call.
type soldier struct {
	rng, acc, halts                       uint32
	hp, ammo, dist, aim, reload, walk, wp int32
	visible, underFire, inCover           bool
}

func xorshift(x uint32) uint32 {
	x ^= x << 13
	x ^= x >> 17
	return x ^ x<<5
}

func newSoldiers(n int) []soldier {
	all := make([]soldier, n)
	for i := range all {
		x := xorshift(uint32(i+1) * 2654435761)
		all[i] = soldier{
			rng: x, hp: int32(20 + x&63), ammo: int32(x >> 6 & 7), dist: int32(4 + x>>9&15),
			visible: x>>13&1 == 1, underFire: x>>14&3 == 0,
		}
	}
	return all
}

func (s *soldier) mark(k uint32) { s.acc = s.acc*31 + k }

func (s *soldier) sense() {
	x := xorshift(s.rng)
	if s.rng = x; x&15 == 0 {
		s.visible, s.dist = !s.visible, int32(4+x>>4&15)
	}
	if s.underFire = x>>8&7 == 0; s.underFire && !s.inCover {
		s.hp = max(0, s.hp-int32(x>>12&15))
	}
}

var statusMarks = [4]uint32{brain.Success: 16, brain.Failure: 17, brain.Running: 18}

func (s *soldier) flee() brain.Status {
	s.mark(1)
	if s.inCover, s.dist = false, s.dist+3; s.dist < 24 {
		return brain.Running
	}
	s.visible = false
	return brain.Success
}

func (s *soldier) heal()      { s.mark(2); s.hp += 40 }
func (s *soldier) takeCover() { s.mark(4); s.inCover = true }
func (s *soldier) face()      { s.mark(5) }
func (s *soldier) fire()      { s.mark(7); s.ammo--; s.inCover = false }
func (s *soldier) pick()      { s.mark(9); s.wp = (s.wp + 1) & 3 }

func (s *soldier) chase() brain.Status {
	s.mark(8)
	if s.inCover, s.dist = false, s.dist-2; s.dist > 8 {
		return brain.Running
	}
	return brain.Success
}

func (s *soldier) doReload() brain.Status {
	s.mark(3)
	if s.reload++; s.reload < 3 {
		return brain.Running
	}
	s.reload, s.ammo = 0, 4
	return brain.Success
}

func (s *soldier) doAim() brain.Status {
	s.mark(6)
	if s.aim++; s.aim < 3 {
		return brain.Running
	}
	s.aim = 0
	return brain.Success
}

func (s *soldier) doWalk() brain.Status {
	s.mark(10)
	if s.inCover, s.walk = false, s.walk+1; s.walk < 4 {
		return brain.Running
	}
	s.walk = 0
	return brain.Success
}

func (s *soldier) halt(counter *int32, how brain.Status) {
	if how == brain.Aborted {
		*counter = 0
		s.halts++
	}
}

type (
	orders     = brain.Context[*soldier]
	reloadTask struct{}
	aimTask    struct{}
	walkTask   struct{}
)

func (*reloadTask) Update(c *orders) brain.Status   { return c.Agent.doReload() }
func (*reloadTask) End(c *orders, how brain.Status) { c.Agent.halt(&c.Agent.reload, how) }
func (*aimTask) Update(c *orders) brain.Status      { return c.Agent.doAim() }
func (*aimTask) End(c *orders, how brain.Status)    { c.Agent.halt(&c.Agent.aim, how) }
func (*walkTask) Update(c *orders) brain.Status     { return c.Agent.doWalk() }
func (*walkTask) End(c *orders, how brain.Status)   { c.Agent.halt(&c.Agent.walk, how) }

func soldierTree(t testing.TB) *brain.Definition[*soldier] {
	visible := brain.If("visible", func(s *soldier) bool { return s.visible })
	def, err := brain.Compile(bt.ReactiveSelector(
		bt.ReactiveSequence(brain.If("hurt", func(s *soldier) bool { return s.hp < 25 }), bt.ReactiveSelector(
			bt.ReactiveSequence(visible, brain.Action("flee", func(c *orders) brain.Status { return c.Agent.flee() })),
			brain.Do("heal", func(c *orders) { c.Agent.heal() }))),
		bt.ReactiveSequence(bt.Invert(brain.If("has ammo", func(s *soldier) bool { return s.ammo > 0 })),
			brain.Task("reload", &reloadTask{})),
		bt.ReactiveSequence(brain.If("under fire", func(s *soldier) bool { return s.underFire }),
			brain.Not(brain.If("in cover", func(s *soldier) bool { return s.inCover })),
			brain.Do("take cover", func(c *orders) { c.Agent.takeCover() })),
		bt.ReactiveSequence(visible, brain.If("near", func(s *soldier) bool { return s.dist <= 8 }), bt.Sequence(
			brain.Do("face", func(c *orders) { c.Agent.face() }),
			brain.Task("aim", &aimTask{}),
			brain.Do("fire", func(c *orders) { c.Agent.fire() }))),
		bt.ReactiveSequence(visible, brain.Action("chase", func(c *orders) brain.Status { return c.Agent.chase() })),
		bt.Sequence(brain.Do("pick", func(c *orders) { c.Agent.pick() }), brain.Task("walk", &walkTask{})),
	))
	require.NoError(t, err)
	return def
}

// byHand is the same tree, written out. A counter is not zero while its task runs.
func (s *soldier) byHand() (status brain.Status) {
	var running *int32
	switch {
	case s.hp < 25 && s.visible:
		status = s.flee()
	case s.hp < 25:
		s.heal()
		status = brain.Success
	case s.ammo <= 0:
		running, status = &s.reload, s.doReload()
	case s.underFire && !s.inCover:
		s.takeCover()
		status = brain.Success
	case s.visible && s.dist <= 8:
		if s.aim == 0 {
			s.face()
		}
		if running, status = &s.aim, s.doAim(); status == brain.Success {
			s.fire()
		}
	case s.visible:
		status = s.chase()
	default:
		if s.walk == 0 {
			s.pick()
		}
		running, status = &s.walk, s.doWalk()
	}
	switch {
	case s.reload != 0 && running != &s.reload:
		s.halt(&s.reload, brain.Aborted)
	case s.aim != 0 && running != &s.aim:
		s.halt(&s.aim, brain.Aborted)
	case s.walk != 0 && running != &s.walk:
		s.halt(&s.walk, brain.Aborted)
	}
	return status
}

func frameByHand(all []soldier) {
	for i := range all {
		s := &all[i]
		s.sense()
		s.mark(statusMarks[s.byHand()&3])
	}
}

func frameByTree(t testing.TB, all []soldier, minds []*brain.Brain[*soldier]) {
	for i := range all {
		s := &all[i]
		s.sense()
		status, err := minds[i].Update(s, time.Second/60)
		if err != nil {
			t.Fatal(err)
		}
		s.mark(statusMarks[status&3])
	}
}

func newMinds(def *brain.Definition[*soldier], n int) []*brain.Brain[*soldier] {
	minds := make([]*brain.Brain[*soldier], n)
	for i := range minds {
		minds[i] = def.New(uint64(i))
	}
	return minds
}

func checksum(all []soldier) string {
	h := uint32(2166136261)
	for _, s := range all {
		for _, v := range [...]uint32{s.acc, s.halts, uint32(s.hp), uint32(s.dist), uint32(s.ammo), uint32(s.wp)} {
			h = (h ^ v) * 16777619
		}
	}
	return fmt.Sprintf("%08x", h)
}

func TestWorkloadChecksums(t *testing.T) {
	for _, c := range []struct {
		agents, frames int
		want           string
	}{{1000, 40, "8d64c21d"}, {100_000, 8, "debb8205"}} {
		byHand, byTree, minds := newSoldiers(c.agents), newSoldiers(c.agents), newMinds(soldierTree(t), c.agents)
		for range c.frames {
			frameByHand(byHand)
			frameByTree(t, byTree, minds)
		}
		assert.Equal(t, c.want, checksum(byHand))
		assert.Equal(t, c.want, checksum(byTree))
	}
}

// Everything is counted: the brains, the pointers to them, the definition and
// whatever the frames allocate.
func TestWorkloadFitsIn192BytesAnAgent(t *testing.T) {
	const agents = 20_000
	all := newSoldiers(agents)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	minds := newMinds(soldierTree(t), agents)
	for range 8 {
		frameByTree(t, all, minds)
	}
	runtime.ReadMemStats(&after)
	each := (after.TotalAlloc - before.TotalAlloc) / agents
	t.Logf("%d bytes an agent", each)
	assert.LessOrEqual(t, each, uint64(192))
}

func BenchmarkWorkload(b *testing.B) {
	for _, agents := range []int{1000, 100_000} {
		measure := func(b *testing.B, frame func()) {
			b.ResetTimer()
			for range b.N {
				frame()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*agents), "ns/agent")
		}
		b.Run(fmt.Sprintf("agents=%d/by=hand", agents), func(b *testing.B) {
			all := newSoldiers(agents)
			measure(b, func() { frameByHand(all) })
		})
		b.Run(fmt.Sprintf("agents=%d/by=wits", agents), func(b *testing.B) {
			all, minds := newSoldiers(agents), newMinds(soldierTree(b), agents)
			measure(b, func() { frameByTree(b, all, minds) })
		})
	}
}

// wideTree has about n nodes, three sequences deep, and its last leaf keeps running.
func wideTree(n int) brain.Behaviour[*soldier] {
	tree := brain.Action("run", func(*orders) brain.Status { return brain.Running })
	for range 3 {
		children := make([]brain.Behaviour[*soldier], n/3-1)
		for i := range children {
			children[i] = brain.Do("done", func(*orders) {})
		}
		tree = bt.Sequence(append(children, tree)...)
	}
	return tree
}

func BenchmarkResume(b *testing.B) {
	for _, nodes := range []int{30, 3000} {
		b.Run(fmt.Sprintf("nodes=%d", nodes), func(b *testing.B) {
			def, err := brain.Compile(wideTree(nodes))
			require.NoError(b, err)
			mind := def.New(1)
			b.ResetTimer()
			for range b.N {
				if status, err := mind.Update(nil, time.Millisecond); status != brain.Running {
					b.Fatal(status, err)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, nodes := range []int{3000, 30_000} {
		b.Run(fmt.Sprintf("nodes=%d", nodes), func(b *testing.B) {
			tree := wideTree(nodes)
			b.ReportAllocs()
			b.ResetTimer()
			for range b.N {
				_, err := brain.Compile(tree)
				require.NoError(b, err)
			}
		})
	}
}
