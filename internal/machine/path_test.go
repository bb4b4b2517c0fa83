package machine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

// diary is an agent that notes every call, conditions included.
type diary struct {
	calls []string
	world int
}

type diaryContext = brain.Context[*diary]

func (d *diary) note(c *diaryContext, what string) {
	d.calls = append(d.calls, what+" "+c.Event().Name)
}

type chore struct {
	name   string
	frames int
}

func (t *chore) Start(c *diaryContext)                 { c.Agent.note(c, "start "+t.name) }
func (t *chore) End(c *diaryContext, how brain.Status) { c.Agent.note(c, how.String()+" "+t.name) }

func (t *chore) Update(c *diaryContext) brain.Status {
	c.Agent.note(c, "update "+t.name)
	if t.frames--; t.frames > 0 {
		return brain.Running
	}
	return brain.Success
}

var eventNames = []string{"go", "hit", "hit.heavy", "stop"}

// sketcher makes a random machine. A plain one has only states, hooks and events.
type sketcher struct {
	*brain.Rand
	plain   bool
	sources []*fsm.State[*diary]
	targets []*fsm.State[*diary]
}

func (k *sketcher) rarely(n int) bool { return !k.plain && k.IntN(n) == 0 }
func (k *sketcher) event() string     { return eventNames[k.IntN(len(eventNames))] }

func (k *sketcher) hook(what string) func(*diaryContext) {
	sends, event := k.IntN(12) == 0, k.event()
	return func(c *diaryContext) {
		if c.Agent.note(c, what); sends && len(c.Agent.calls) < 30 {
			c.Send(event)
		}
	}
}

func (k *sketcher) condition() brain.Condition[*diary] {
	bit := k.IntN(8)
	return brain.IfContext(fmt.Sprint("bit ", bit), func(c *diaryContext) bool {
		c.Agent.note(c, fmt.Sprint("test ", bit))
		return c.Agent.world>>bit&3 == 0
	})
}

func (k *sketcher) work(name string) brain.Behaviour[*diary] {
	task := brain.Task(name, &chore{name, 1 + k.IntN(5)})
	switch {
	case k.rarely(3):
		return brain.Commit(task)
	case k.rarely(12):
		return (&sketcher{Rand: k.Rand}).machine(0)
	}
	return task
}

func (k *sketcher) states(prefix string, depth int) (states []*fsm.State[*diary]) {
	for i := range 2 + k.IntN(2) {
		name := fmt.Sprint(prefix, i)
		s, final := fsm.NewState[*diary](name, nil), i > 0 && k.rarely(10)
		switch {
		case final:
			s = hfsm.Final[*diary](name)
		case depth > 0 && k.rarely(15):
			s = hfsm.Parallel(name, hfsm.Group("left", k.states(name+"l", 0)...), hfsm.Group("right", k.states(name+"r", 0)...))
		case depth > 0 && k.IntN(2) == 0:
			s = k.group(name, k.states(name, depth-1))
		}
		if !final {
			if k.sources = append(k.sources, s); k.rarely(2) {
				s.Runs(k.work("work " + name))
			}
		}
		s.OnEnter(k.hook("enter " + name)).OnExit(k.hook("exit " + name))
		states, k.targets = append(states, s), append(k.targets, s)
	}
	return states
}

func (k *sketcher) group(name string, children []*fsm.State[*diary]) *fsm.State[*diary] {
	second := children[1]
	if k.rarely(4) {
		history := hfsm.DeepHistory[*diary]("before")
		children, k.targets = append(children, history), append(k.targets, history)
	}
	s := hfsm.Group(name, children...)
	if k.rarely(4) {
		if t := hfsm.Initial(s).GoTo(second); k.rarely(2) {
			t.Do(k.hook("begin " + name))
		}
	}
	return s
}

func (k *sketcher) link(from *fsm.State[*diary]) {
	var t *fsm.Transition[*diary]
	switch {
	case k.rarely(4):
		t = from.When(k.condition())
	case k.rarely(8):
		t = from.After(time.Duration(1 + k.IntN(3)))
	case k.rarely(3):
		t = from.On(k.event()).If(k.condition())
	default:
		t = from.On(k.event())
	}
	if k.rarely(5) {
		t.Force()
	}
	switch {
	case k.rarely(20):
		t.Interrupt(k.work("stun"))
	case k.rarely(30):
		t.Interrupt(k.work("stagger")).Restart()
	case k.rarely(12):
		t.Do(k.hook("stay"))
	case k.IntN(3) == 0:
		t.Do(k.hook("effect")).Internal()
		fallthrough
	default:
		t.GoTo(k.targets[k.IntN(len(k.targets))])
	}
}

func (k *sketcher) machine(depth int) *fsm.Machine[*diary] {
	m := hfsm.New(k.states("s", depth)...)
	for _, s := range append(k.sources, m.Any()) {
		for range k.IntN(4) {
			k.link(s)
		}
	}
	return m
}

type bystander struct{}

func (bystander) Observe(brain.Record) {}

// An observed brain never goes along the path. Rolling back makes the hint wrong.
func TestGoingAlongThePathMakesTheSameCallsAsTheWholeAlgorithm(t *testing.T) {
	for seed := range uint64(600) {
		dice := brain.NewRand(seed)
		def, err := brain.Compile((&sketcher{Rand: dice, plain: seed%4 == 0}).machine(2))
		require.NoError(t, err, "seed %d", seed)
		minds, snapshots := [2]*brain.Brain[*diary]{def.New(1), def.New(1)}, [2]brain.Snapshot{}
		minds[1].Observe(bystander{})
		for step := range 60 {
			call, world := dice.IntN(2*len(eventNames)), dice.IntN(1024)
			var agents [2]diary
			var statuses [2]brain.Status
			var sums [2]uint64
			for i, mind := range minds {
				agents[i].world = world
				switch {
				case step%20 == 5:
					err = mind.Snapshot(&snapshots[i])
				case step%20 == 15:
					err = mind.Restore(&snapshots[i])
				case call < len(eventNames) && step%3 == 1:
					err = mind.Send(&agents[i], strings.Clone(eventNames[call]))
				case call < len(eventNames) && step%3 == 2:
					err = mind.SendSignal(&agents[i], brain.NewSignal(eventNames[call]))
				case call < len(eventNames):
					err = mind.Send(&agents[i], eventNames[call])
				default:
					statuses[i], err = mind.Update(&agents[i], 1)
				}
				require.NoError(t, err)
				sums[i], err = mind.Checksum()
				require.NoError(t, err)
			}
			require.Equal(t, agents[1].calls, agents[0].calls, "seed %d, step %d", seed, step)
			require.True(t, statuses[0] == statuses[1] && sums[0] == sums[1], "seed %d, step %d", seed, step)
		}
	}
}

func TestAMachineTooDeepForAPathStillWorks(t *testing.T) {
	var calls []string
	note := func(what string) func(*brain.Context[int]) {
		return func(*brain.Context[int]) { calls = append(calls, what) }
	}
	inner, outer := leaf("inner").OnExit(note("exit inner")), leaf("outer").OnEnter(note("enter outer"))
	inner.On("go").GoTo(outer)
	nest := inner
	for range 40 {
		nest = hfsm.Group("group", nest)
	}
	def, err := brain.Compile(hfsm.New(nest, outer))
	require.NoError(t, err)
	require.NoError(t, def.New(1).Send(0, "go"))
	assert.Equal(t, []string{"exit inner", "enter outer"}, calls)
}

func TestADelayIsReadOnceForEachStayWatchedOrNot(t *testing.T) {
	for _, watched := range []bool{false, true} {
		// A history keeps the transition from being worked out beforehand.
		group := hfsm.Group("group", fsm.NewState[*diary]("leaf", nil), hfsm.History[*diary]("before"))
		reads := 0
		group.AfterFrom(brain.Measure("delay", func(*diary) time.Duration { reads++; return time.Second })).GoTo(group)
		def, err := brain.Compile[*diary](hfsm.New(group))
		require.NoError(t, err)
		mind := def.New(1)
		if watched {
			mind.Observe(ignorer{})
		}
		for range 2 {
			_, err = mind.Update(new(diary), time.Second*9/10)
			require.NoError(t, err)
		}
		_, err = mind.Update(new(diary), time.Second/2)
		require.NoError(t, err)
		assert.Equal(t, 2, reads, "watched: %v", watched)
	}
}

type ignorer struct{}

func (ignorer) Observe(brain.Record) {}
