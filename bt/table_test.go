package bt_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

// puppet is the agent of random trees. What a leaf gives depends only on the
// leaf and the frame, so brains that make the same calls get the same answers.
type puppet struct {
	mind    *brain.Brain[*puppet]
	frame   uint64
	calls   []string
	open    map[string]bool // the tasks that have started and not ended
	wrongs  []string
	panicIn int // panic on this many more calls, if it is positive
}

type (
	wire  = brain.Context[*puppet]
	trick = brain.Behaviour[*puppet]
)

func (p *puppet) record(call, name string) {
	p.calls = append(p.calls, fmt.Sprint(call, " ", name, p.mind.Active()))
	if p.panicIn--; p.panicIn == 0 {
		panic("as planned")
	}
}

func (p *puppet) roll(leaf uint64, n int) int { return brain.NewRand(p.frame<<20 | leaf).IntN(n) }

func (p *puppet) result(leaf uint64) brain.Status {
	return [...]brain.Status{brain.Running, brain.Running, brain.Success, brain.Success, brain.Failure}[p.roll(leaf, 5)]
}

func (p *puppet) expect(name, call string, wasOpen, isOpen bool) {
	if p.open[name] != wasOpen {
		p.wrongs = append(p.wrongs, call+" "+name)
	}
	if delete(p.open, name); isOpen {
		p.open[name] = true
	}
	p.record(call, name)
}

type puppetTask struct {
	Leaf   uint64
	frozen bool
}

func (k *puppetTask) name() string  { return strconv.FormatUint(k.Leaf, 10) }
func (k *puppetTask) Start(c *wire) { c.Agent.expect(k.name(), "start", false, true) }
func (k *puppetTask) Suspend(c *wire) {
	k.frozen = true
	c.Agent.expect(k.name(), "suspend", true, true)
}
func (k *puppetTask) Resume(c *wire) {
	k.frozen = false
	c.Agent.expect(k.name(), "resume", true, true)
}

func (k *puppetTask) Update(c *wire) brain.Status {
	c.Agent.expect(k.name(), "update", !k.frozen, true)
	return c.Agent.result(k.Leaf)
}

func (k *puppetTask) End(c *wire, how brain.Status) {
	c.Agent.expect(k.name(), how.String(), true, false)
}

// endOnly is a leaf with something to end and nothing to start.
type endOnly struct{ leaf uint64 }

func (e endOnly) Build(*brain.Builder[*puppet]) brain.Node[*puppet] {
	name := fmt.Sprint(e.leaf)
	return brain.Node[*puppet]{
		Kind: "task", Name: name,
		Update: func(c *wire) brain.Status {
			c.Agent.expect(name, "update", c.Agent.open[name], true)
			return c.Agent.result(e.leaf)
		},
		End: func(c *wire, how brain.Status) { c.Agent.expect(name, how.String(), true, false) },
	}
}

// hooked is a user's wrapper, which keeps a node out of its parent's table.
type hooked struct{ inner trick }

func (h hooked) Build(b *brain.Builder[*puppet]) brain.Node[*puppet] {
	n := b.Inline(h.inner)
	if n.Unwind == nil {
		n.Unwind = func(*wire) {}
	}
	return n
}

// grower makes random trees. With plain set it keeps to what a table can hold.
type grower struct {
	*rand.Rand
	leaves         uint64
	plain, windows bool
}

func newGrower(seed uint64) *grower {
	return &grower{Rand: rand.New(rand.NewPCG(seed, 1)), plain: seed%3 == 0, windows: seed%3 == 1}
}

var puppetEvents = []string{"ping", "pong"}

func (g *grower) event() string { return puppetEvents[g.IntN(len(puppetEvents))] }

func (g *grower) cond() brain.Condition[*puppet] {
	g.leaves++
	leaf, name := g.leaves, fmt.Sprint(g.leaves)
	holds := func(p *puppet) bool { p.record("test", name); return p.roll(leaf, 3) > 0 }
	switch g.IntN(7) {
	case 6:
		return brain.HeldFor(0, brain.If(name, holds))
	case 0, 3:
		return brain.Not(brain.If(name, holds))
	case 1, 4:
		return brain.IfContext(name, func(c *wire) bool { return holds(c.Agent) })
	}
	return brain.If(name, holds)
}

func (g *grower) leaf() trick {
	g.leaves++
	leaf, name := g.leaves, fmt.Sprint(g.leaves)
	switch g.IntN(8) {
	case 0, 1:
		return g.cond()
	case 2:
		return brain.Do(name, func(c *wire) {
			if c.Agent.record("do", name); c.Agent.roll(leaf, 20) == 0 {
				c.Fault(assert.AnError) // whose path shows which node is current
			}
		})
	case 3, 4:
		return brain.Action(name, func(c *wire) brain.Status {
			if c.Agent.record("act", name); c.Agent.roll(leaf, 50) == 0 {
				return brain.Aborted
			}
			return c.Agent.result(leaf)
		})
	}
	if g.IntN(3) == 0 {
		return bt.Sequence[*puppet](endOnly{leaf}) // a root can start with no Update
	}
	return brain.Task(name, &puppetTask{Leaf: leaf})
}

func (g *grower) grow(depth int) trick {
	tree := g.node(depth)
	switch n := g.IntN(16); {
	case n == 0:
		return hooked{tree}
	case n == 1:
		return brain.Named("named", tree)
	case n == 2 && g.windows:
		return brain.Commit(tree)
	}
	return tree
}

func (g *grower) node(depth int) trick {
	if depth == 0 || depth < 4 && g.IntN(5) == 0 {
		return g.leaf()
	}
	one := func() trick { return g.grow(depth - 1) }
	some := func() []trick {
		children := make([]trick, 1+g.IntN(4))
		for i := range children {
			children[i] = one()
		}
		return children
	}
	if !g.plain && g.IntN(5) < 2 {
		return g.other(one, some)
	}
	switch g.IntN(9) {
	case 0, 1:
		return bt.Sequence(some()...)
	case 2:
		return bt.Selector(some()...)
	case 3:
		return bt.ReactiveSequence(some()...)
	case 4:
		return bt.ReactiveSelector(some()...)
	case 5:
		return bt.ReactiveSelector(hooked{bt.Guard(g.cond(), one())}, bt.Guard(g.cond(), one()), one())
	case 6:
		return bt.Guard(g.cond(), one())
	case 7:
		return bt.IfThenElse(one(), one(), one())
	}
	return [...]func(trick) trick{bt.Invert[*puppet], bt.Succeed[*puppet], bt.Fail[*puppet]}[g.IntN(3)](one())
}

func (g *grower) other(one func() trick, some func() []trick) trick {
	d := time.Duration(g.IntN(4)) * time.Second
	makers := []func() trick{
		func() trick { return g.machine(one) },
		func() trick { return g.machine(one) },
		func() trick { return g.machine(one) },
		func() trick { return bt.Interrupt(one(), one()).On(g.event()) },
		func() trick { return bt.Interrupt(one(), one()).On(g.event()).When(g.cond()) },
		func() trick { return bt.Interrupt(one(), one()).On(g.event()).Restart() },
		func() trick { return bt.Interrupt(one(), one()).On(g.event()).When(g.cond()).Restart().Force() },
		func() trick { return bt.Parallel(some()...) },
		func() trick { return bt.Parallel(some()...).SucceedAt(1) },
		func() trick { return bt.RandomSequence(some()...) },
		func() trick { return bt.WeightedSelector(bt.Weight(1, one()), bt.Weight(2, one())) },
		func() trick { return bt.MemorySequence(some()...) },
		func() trick { return bt.WhileDoElse(one(), one(), one()) },
		func() trick { return bt.Switch(bt.Case(g.cond(), one()), bt.Case(g.cond(), one())) },
		func() trick { return bt.Repeat(2, one()) },
		func() trick { return bt.Retry(3, one()) },
		func() trick { return bt.LoopAtOnce(2, one()) },
		func() trick { return bt.Forever(one()) },
		func() trick { return bt.SkipIf(g.cond(), one()) },
		func() trick { return bt.OnlyWhile(g.cond(), one()) },
		func() trick { return bt.AsyncSelector(some()...) },
		func() trick { return bt.UntilSuccess(one()) },
		func() trick { return bt.KeepRunning(one()) },
		func() trick { return bt.Timeout(d, one()) },
		func() trick { return bt.Delay(d, one()) },
		func() trick { return bt.Service(d, one(), one()) },
		func() trick { return bt.CooldownOnEnd(d, one()) },
		func() trick { return bt.ResetOnLeaving(bt.Once(one())) },
		func() trick { return bt.Limit(5, bt.Chance(0.7, one())) },
		func() trick { return bt.Sequence(bt.RandomWait[*puppet](0, d), bt.WaitForEvent[*puppet](g.event())) },
		func() trick {
			stack := brain.NewKey[[]int]("stack")
			return bt.Subtree("each", bt.ForEach(stack, brain.NewKey[int]("item"), one()), stack.Is([]int{1, 2}))
		},
	}
	return makers[g.IntN(len(makers))]()
}

// machine delivers an event in mid-frame, which may end or suspend the tree above it.
func (g *grower) machine(one func() trick) trick {
	a, b, event := fsm.NewState("a", one()), fsm.NewState("b", one()), g.event()
	a.When(g.cond()).Do(func(c *wire) { c.Send(event) }).GoTo(b)
	b.On(g.event()).GoTo(a)
	return bt.Timeout(4*time.Second, fsm.New(a, b))
}

type watcher struct{}

func (watcher) Observe(brain.Record) {}

// rig is one brain of a random tree, and its agent.
type rig struct {
	mind  *brain.Brain[*puppet]
	agent *puppet
}

func newRig(def *brain.Definition[*puppet]) *rig {
	mind := def.New(7)
	return &rig{mind, &puppet{mind: mind, open: map[string]bool{}}}
}

// play makes one call, and describes all that came of it.
func (r *rig) play(t *testing.T, frame, move int) string {
	r.agent.mind, r.agent.frame, r.agent.calls = r.mind, uint64(frame), nil
	var status brain.Status
	var err error
	switch move {
	case 0:
		err = r.mind.Stop(r.agent)
	case 1, 2:
		err = r.mind.Send(r.agent, puppetEvents[move-1])
	case 3:
		require.NoError(t, r.mind.Suspend(r.agent))
		_, err = r.mind.Update(r.agent, time.Second)
		require.NoError(t, r.mind.Resume(r.agent))
	default:
		status, err = r.mind.Update(r.agent, time.Second)
	}
	sum, sumErr := r.mind.Checksum()
	require.NoError(t, sumErr)
	return fmt.Sprint(status, err, strings.Join(r.agent.calls, "\n"), r.mind.Active(), sum)
}

func growTree(t *testing.T, seed uint64) (*brain.Definition[*puppet], *grower) {
	g := newGrower(seed)
	tree := g.grow(2 + g.IntN(4))
	// Unreached leaves push the tree across a boundary between words of marks.
	padding := []trick{brain.If("never", func(*puppet) bool { return false })}
	for range 30 + g.IntN(30) {
		padding = append(padding, padding[0])
	}
	if seed%5 > 0 {
		tree = bt.Selector(bt.Sequence(padding...), tree)
	}
	if seed%2 == 0 && !g.plain {
		a, b := fsm.NewState("a", bt.Forever(tree)), fsm.NewState("b", g.grow(2))
		a.On("ping").GoTo(b)
		b.OnFinish().GoTo(a)
		tree = fsm.New(a, b)
	}
	def, err := brain.Compile(tree)
	require.NoError(t, err)
	return def, g
}

const randomTrees = 600

// An observed brain walks the tree, one that is not uses the tables, and a third
// changes between the two, and is saved and loaded, as it goes.
func TestTablesDoWhatWalkingDoes(t *testing.T) {
	for seed := range uint64(randomTrees) {
		def, g := growTree(t, seed)
		walking, jumping, mixed := newRig(def), newRig(def), newRig(def)
		walking.mind.Observe(watcher{})
		for frame := range 40 {
			switch g.IntN(12) {
			case 0:
				mixed.mind.Observe(watcher{})
			case 1, 2:
				mixed.mind.Observe()
			case 3:
				save, err := mixed.mind.Save()
				require.NoError(t, err)
				mixed.mind = def.New(0)
				require.NoError(t, mixed.mind.Load(save), "seed %d, frame %d", seed, frame)
			}
			move := g.IntN(25)
			want := walking.play(t, frame, move)
			require.Equal(t, want, jumping.play(t, frame, move), "seed %d, frame %d", seed, frame)
			require.Equal(t, want, mixed.play(t, frame, move), "seed %d, frame %d", seed, frame)
		}
		jumping.play(t, 0, 0)
		require.Empty(t, jumping.agent.wrongs, "seed %d", seed)
		require.Empty(t, jumping.agent.open, "seed %d", seed)
	}
}

func TestAConditionSeesItsOwnBranchRunning(t *testing.T) {
	asks := brain.If("asks", func(p *puppet) bool { return p.mind.Running("branch") })
	def, err := brain.Compile(bt.Succeed(brain.Named("branch", bt.Sequence(asks, brain.Task("work", &puppetTask{})))))
	require.NoError(t, err)
	assert.Contains(t, newRig(def).play(t, 0, 4), "start 0")
}

func TestStopAfterAPanicEndsExactlyWhatStarted(t *testing.T) {
	panics := 0
	for seed := range uint64(randomTrees) {
		def, g := growTree(t, seed)
		r := newRig(def)
		r.agent.panicIn = 1 + g.IntN(40)
		func() {
			defer func() {
				if recover() != nil {
					panics++
				}
			}()
			for frame := range 40 {
				r.play(t, frame, 4)
			}
		}()
		r.agent.panicIn = 0
		r.play(t, 0, 0)
		require.Empty(t, r.agent.wrongs, "seed %d", seed)
		require.Empty(t, r.agent.open, "seed %d", seed)
		require.Empty(t, r.mind.Active(), "seed %d", seed)
	}
	assert.Greater(t, panics, randomTrees/2)
}

// The hint is not in a snapshot, so after a restore it may name any step.
func TestARollbackLeavesTheTablesInTheRightPlace(t *testing.T) {
	for seed := range uint64(randomTrees / 3) {
		def, g := growTree(t, seed)
		straight, rolled := newRig(def), newRig(def)
		var snapshot brain.Snapshot
		for frame := range 15 {
			require.NoError(t, rolled.mind.Snapshot(&snapshot))
			rolled.play(t, 100+g.IntN(100), 4)
			require.NoError(t, rolled.mind.Restore(&snapshot))
			require.Equal(t, straight.play(t, frame, 4), rolled.play(t, frame, 4), "seed %d, frame %d", seed, frame)
		}
	}
}

// Each level has a leaf and a skip of its own, which is the worst case for a
// table that kept a path for each leaf.
func TestATableGrowsInStepWithItsTree(t *testing.T) {
	cost := func(depth int) float64 {
		deep := busy
		for range depth / 2 {
			deep = bt.ReactiveSequence(yes, bt.Sequence(noop, deep))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s := stage(t, nil, deep)
		runtime.ReadMemStats(&after)
		assert.Equal(t, "RR", s.Steps(2))
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	assert.Less(t, cost(900)/cost(90), 15.0)
}
