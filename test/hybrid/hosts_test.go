package hybrid

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

type callLog = braintest.Log[*agent]

// paradigm makes a host that runs first until the condition holds, and then second.
type paradigm struct {
	name  string
	host  func(log *callLog, role string, turn condition, first, second behaviour) behaviour
	exits []string // the hooks that leaving first calls, by the end of their names
	outer []string // those that only the host's own end calls
}

var paradigms = []paradigm{
	{name: "tree", host: func(_ *callLog, _ string, turn condition, first, second behaviour) behaviour {
		return bt.ReactiveSelector(bt.Guard(turn, second), first)
	}},
	{name: "flat machine", exits: []string{"one"}, host: func(log *callLog, role string, turn condition, first, second behaviour) behaviour {
		one, two := fsm.NewState("one", first).OnExit(log.Hook("exit "+role+" one")), fsm.NewState("two", second)
		one.When(turn).GoTo(two)
		return fsm.New(one, two)
	}},
	{name: "nested machine", exits: []string{"one", "group"}, outer: []string{"all"},
		host: func(log *callLog, role string, turn condition, first, second behaviour) behaviour {
			one, two := fsm.NewState("one", first).OnExit(log.Hook("exit "+role+" one")), fsm.NewState("two", second)
			group := hfsm.Group("group", one).OnExit(log.Hook("exit " + role + " group"))
			group.When(turn).GoTo(two)
			return hfsm.New(hfsm.Group("all", group, two).OnExit(log.Hook("exit " + role + " all")))
		}},
	{name: "reasoner", host: func(_ *callLog, _ string, turn condition, first, second behaviour) behaviour {
		return utility.Reasoner(utility.NewOption("one", first).Weight(0.5), utility.NewOption("two", second).If(turn))
	}},
	{name: "planner", host: func(_ *callLog, _ string, turn condition, first, second behaviour) behaviour {
		d := goap.NewDomain[*agent]()
		one, two := d.Bool("one"), d.Bool("two")
		d.Action("do one").Gives(one.Set()).Runs(first)
		d.Action("do two").Gives(two.Set()).Runs(second)
		return goap.Planner(d, d.Goal("one", one.True()), d.Goal("two", two.True()).Priority(1).If(turn))
	}},
}

func exitsOf(role string, names ...[]string) (calls []string) {
	for _, name := range slices.Concat(names...) {
		calls = append(calls, "exit "+role+" "+name)
	}
	return calls
}

func TestEveryHostCleansUpEveryGuest(t *testing.T) {
	turn, never := brain.If("turn", func(a *agent) bool { return a.bit(0) }), brain.If("never", func(*agent) bool { return false })
	for _, host := range paradigms {
		for _, guest := range paradigms {
			begin := func(t *testing.T, attack func(*callLog) behaviour) (*braintest.Stepper[*agent], *callLog) {
				log := new(callLog)
				inner := guest.host(log, "guest", never, attack(log), log.Leaf("unused", "R"))
				s := braintest.New(t, new(agent), host.host(log, "host", turn, inner, log.Leaf("next", "R")))
				s.Steps(2)
				require.Equal(t, []string{"start attack", "update attack", "update attack"}, log.Take())
				return s, log
			}
			endless := func(log *callLog) behaviour { return log.Leaf("attack", "R") }
			cleanUp := slices.Concat([]string{"abort attack"}, exitsOf("guest", guest.exits, guest.outer), exitsOf("host", host.exits))
			whole := slices.Concat(cleanUp, exitsOf("host", host.outer))
			name := host.name + " hosts " + guest.name

			t.Run(name+"/turning", func(t *testing.T) {
				s, log := begin(t, endless)
				s.Agent.world = 1
				s.Step()
				assert.Equal(t, slices.Concat(cleanUp, []string{"start next", "update next"}), log.Take())
			})
			t.Run(name+"/stopped twice in a window", func(t *testing.T) {
				s, log := begin(t, func(log *callLog) behaviour { return brain.Commit(endless(log)) })
				s.Stop()
				s.Stop()
				assert.Equal(t, whole, log.Take())
			})
			t.Run(name+"/stopped while suspended", func(t *testing.T) {
				s, log := begin(t, endless)
				require.NoError(t, s.Brain.Suspend(s.Agent))
				s.Step()
				s.Stop()
				assert.Equal(t, slices.Concat([]string{"suspend attack"}, whole), log.Take())
			})
			t.Run(name+"/reloaded away", func(t *testing.T) {
				s, log := begin(t, endless)
				def, err := brain.Compile(log.Leaf("other", "R"))
				require.NoError(t, err)
				_, err = s.Brain.Reload(s.Agent, def)
				require.NoError(t, err)
				assert.Equal(t, whole, log.Take())
			})
			t.Run(name+"/turning waits for a window", func(t *testing.T) {
				s, log := begin(t, func(log *callLog) behaviour { return brain.Commit(log.Leaf("attack", "RRRS")) })
				s.Agent.world = 1
				s.Steps(3)
				calls := slices.DeleteFunc(log.Take(), func(call string) bool { return strings.HasPrefix(call, "exit") })
				assert.Equal(t, []string{"update attack", "update attack", "end attack", "start next", "update next"}, calls)
			})
		}
	}
}

func TestADelayGoesOnFromWhereItWasSaved(t *testing.T) {
	log := new(callLog)
	machine := func() behaviour {
		a := fsm.NewState[*agent]("a", nil).OnEnter(log.Hook("enter a"))
		b := fsm.NewState[*agent]("b", nil).OnEnter(log.Hook("enter b"))
		a.After(10 * time.Second).GoTo(b)
		return fsm.New(a, b)
	}
	saved, loaded := braintest.New(t, new(agent), machine()), braintest.New(t, new(agent), machine())
	require.NoError(t, saved.Brain.Start(saved.Agent))
	saved.Delta, loaded.Delta = time.Second, time.Second
	saved.Steps(4)
	assert.Equal(t, []string{"enter a"}, log.Take())

	require.NoError(t, loaded.Brain.Load(viaBinary(t, saveOf(t, saved.Brain))))
	loaded.Steps(5)
	assert.Empty(t, log.Take())
	loaded.Step()
	assert.Equal(t, []string{"enter b"}, log.Take())
}
