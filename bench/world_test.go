package bench

import (
	"bytes"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

// villager is the agent of a hybrid brain: a machine whose states run a tree, a
// reasoner and a planner.
type villager struct {
	hunger, sleep float64
	wood, chores  uint32
	axe, alarmed  bool
}

type day = brain.Context[*villager]

type spot struct{ X, Y float32 }

var (
	home   = brain.NewKey[spot]("home")
	post   = brain.NewKey[int]("post")
	coins  = brain.NewKey[int]("coins")
	morale = brain.NewKey[float64]("morale")
)

// stroll goes to a spot near home, which takes up to Longest.
type stroll struct {
	Longest time.Duration
	to      spot
	left    time.Duration
}

func (s *stroll) Start(c *day) {
	at := home.Get(c)
	s.to = spot{at.X + float32(c.Rand().IntN(64))/4, at.Y + float32(c.Rand().IntN(64))/4}
	s.left = time.Duration(1+c.Rand().IntN(100)) * s.Longest / 100
}

func (s *stroll) Update(c *day) brain.Status {
	if s.left -= c.Delta(); s.left > 0 {
		return brain.Running
	}
	return brain.Success
}

// villagerBrain returns a definition whose times are in units of pace.
func villagerBrain(tb testing.TB, pace time.Duration) *brain.Definition[*villager] {
	errand := func(name string, kind uint32, do func(*day)) brain.Behaviour[*villager] {
		return bt.Sequence(brain.Task("go", &stroll{Longest: 3 * pace}), bt.Wait[*villager](pace), brain.Do(name, func(c *day) {
			c.Agent.chores = c.Agent.chores*31 + kind
			do(c)
		}))
	}

	watch := bt.Forever(bt.ReactiveSelector(
		bt.Guard(brain.If("alarmed", func(v *villager) bool { return v.alarmed }), errand("search", 1, func(c *day) { c.Agent.alarmed = false })),
		errand("stand guard", 2, func(c *day) { post.Set(c, (post.Get(c)+1)%4) }),
	))

	hunger := utility.Consider("hunger", func(v *villager) float64 { return v.hunger })
	sleep := utility.Consider("sleep", func(v *villager) float64 { return v.sleep })
	rest := utility.Reasoner(
		utility.NewOption("eat", errand("eat", 3, func(c *day) { c.Agent.hunger, c.Agent.sleep = c.Agent.hunger/2, (1+c.Agent.sleep)/2 }), hunger),
		utility.NewOption("nap", errand("nap", 4, func(c *day) { c.Agent.hunger, c.Agent.sleep = (1+c.Agent.hunger)/2, c.Agent.sleep/2 }), sleep),
		utility.NewOption("chat", errand("chat", 5, func(c *day) { morale.Set(c, morale.Get(c)+0.125) })).Weight(0.4),
	).Margin(0.1)

	d := goap.NewDomain[*villager]()
	axe := d.Bool("has axe").Sense(func(v *villager) bool { return v.axe })
	wood := d.Int("wood").Sense(func(v *villager) int { return int(v.wood) })
	paid := d.Bool("paid").Sense(func(*villager) bool { return false })
	d.Action("fetch axe").Gives(axe.Set()).Runs(errand("take", 6, func(c *day) { c.Agent.axe = true }))
	d.Action("chop").Needs(axe.True()).Gives(wood.Add(2)).Runs(errand("chop", 7, func(c *day) { c.Agent.wood += 2 }))
	d.Action("gather").Gives(wood.Add(1)).Cost(3).Runs(errand("gather", 8, func(c *day) { c.Agent.wood++ }))
	d.Action("sell").Needs(wood.AtLeast(4)).Gives(paid.Set()).Runs(errand("sell", 9, func(c *day) {
		c.Agent.wood, c.Agent.axe = 0, false
		coins.Set(c, coins.Get(c)+5)
	}))
	work := goap.Planner(d, d.Goal("earn", paid.True()))

	watching, resting, working := fsm.NewState("watch", watch), fsm.NewState("rest", rest), fsm.NewState("work", work)
	waking := fsm.NewState("wake", bt.RandomWait[*villager](0, 30*pace)).OnEnter(func(c *day) {
		home.Set(c, spot{float32(c.Rand().IntN(4000)) / 4, float32(c.Rand().IntN(4000)) / 4})
	})
	waking.OnFinish().GoTo(watching)
	watching.After(10 * pace).GoTo(working)
	working.After(10 * pace).GoTo(resting)
	resting.After(10 * pace).GoTo(watching)
	awake := hfsm.Group("awake", watching, working, resting)
	awake.On("startle").Interrupt(bt.Wait[*villager](2 * pace))

	def, err := brain.Compile(hfsm.New(waking, awake), home, post.Is(0), coins.Is(10), morale.Is(0.5))
	require.NoError(tb, err)
	return def
}

// village is a crowd whose members are spread over every state of their brain.
type village struct {
	*crowd.Crowd[*villager]
	all []villager
}

func newVillage(tb testing.TB, def *brain.Definition[*villager], size int) village {
	all := make([]villager, size)
	c, err := crowd.New(def, func(h crowd.Handle) *villager { return &all[h.Index()] }, crowd.Options[*villager]{})
	require.NoError(tb, err)
	for i := range all {
		all[i] = villager{hunger: float64(i%8) / 8, sleep: float64(i%7) / 8, alarmed: i%5 == 0}
		if _, err := c.Spawn(uint64(i)); err != nil {
			tb.Fatal(err)
		}
	}
	v := village{c, all}
	v.live(tb, 20, 1700*time.Millisecond)
	for h := range c.All() {
		if h.Index()%20 == 0 {
			require.NoError(tb, c.Send(h, "startle"))
		}
	}
	v.live(tb, 2, tick)
	return v
}

func (v village) live(tb testing.TB, frames int, dt time.Duration) {
	for range frames {
		if err := v.Update(dt); err != nil {
			tb.Fatal(err)
		}
	}
}

func (v village) checksum(tb testing.TB) uint64 {
	sum, err := v.Checksum()
	require.NoError(tb, err)
	return sum
}

// chores returns a hash of all that the villagers have done.
func (v village) chores() uint32 {
	h := uint32(2166136261)
	for i := range v.all {
		h = (h ^ v.all[i].chores) * 16777619
	}
	return h
}

// BenchmarkWorld's op is done to a whole crowd, on one worker. Each must leave the
// brains with the checksum that they had before.
func BenchmarkWorld(b *testing.B) {
	defs := [2]*brain.Definition[*villager]{villagerBrain(b, time.Second), villagerBrain(b, 1100*time.Millisecond)}
	v := newVillage(b, defs[0], 100_000)
	require.Equal(b, uint32(0x7bc1a893), v.chores(), "checksum")
	want := v.checksum(b)
	save := func(b *testing.B) []byte {
		save, err := v.Save()
		require.NoError(b, err)
		file, err := save.MarshalBinary()
		require.NoError(b, err)
		return file
	}
	load := func(b *testing.B, file []byte) {
		var save crowd.Save
		require.NoError(b, save.UnmarshalBinary(file))
		require.NoError(b, v.Load(save))
	}
	reload := func(b *testing.B, def *brain.Definition[*villager]) {
		reports, err := v.Reload(def)
		require.NoError(b, err)
		require.Empty(b, reports)
		require.Same(b, def, v.Definition())
	}
	start := save(b)
	run := func(op string, timed, after func(*testing.B)) {
		b.Run("op="+op, func(b *testing.B) {
			runtime.GC()
			begin(b)
			for range b.N {
				timed(b)
			}
			b.StopTimer()
			reportPerAgent(b, len(v.all))
			after(b)
			require.Equal(b, want, v.checksum(b), "checksum")
		})
	}

	// Only a load can bring back the checksum after a frame.
	run("frame", func(b *testing.B) { v.live(b, 1, tick) }, func(b *testing.B) {
		require.NotEqual(b, want, v.checksum(b))
		load(b, start)
	})
	var file []byte
	run("save", func(b *testing.B) { file = save(b) }, func(b *testing.B) { require.True(b, bytes.Equal(start, file)) })
	run("load", func(b *testing.B) { load(b, start) }, func(*testing.B) {})
	turn := 0
	run("reload", func(b *testing.B) {
		turn++
		reload(b, defs[turn%2])
	}, func(*testing.B) {})
}
