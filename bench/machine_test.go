package bench

import (
	"context"
	"fmt"
	"strings"
	"testing"

	looplab "github.com/looplab/fsm"
	"github.com/qmuntal/stateless"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

// The machine workload has leaf states 0 to 3, and event i leads from state i to
// the next. Nested, they lie in groups as 6{4{0,2},5{1,3}}.

// trail is the agent: a hash of every entry and exit.
type trail struct{ acc uint32 }

func (t *trail) enter(state int) { t.acc = t.acc*31 + 2*uint32(state) + 1 }
func (t *trail) exit(state int)  { t.acc = t.acc*31 + 2*uint32(state) + 2 }

var events = [4]string{"north", "east", "south", "west"}

// A contender builds a machine, and returns what sends it its first n events.
type contender func(tb testing.TB, t *trail, nested bool) (send func(n int))

type handMachine struct {
	*trail
	state int
}

func (m *handMachine) flat(event int) {
	if event == m.state {
		m.exit(m.state)
		m.state = (m.state + 1) & 3
		m.enter(m.state)
	}
}

func (m *handMachine) nested(event int) {
	if event == m.state {
		m.exit(m.state)
		m.exit(4 + m.state&1)
		m.state = (m.state + 1) & 3
		m.enter(4 + m.state&1)
		m.enter(m.state)
	}
}

func machineByHand(_ testing.TB, t *trail, nested bool) func(int) {
	m := &handMachine{trail: t}
	if nested {
		return func(n int) {
			for i := range n {
				m.nested(i & 3)
			}
		}
	}
	return func(n int) {
		for i := range n {
			m.flat(i & 3)
		}
	}
}

func witsMachine(tb testing.TB, t *trail, nested bool) *brain.Brain[*trail] {
	var s [7]*fsm.State[*trail]
	for i := range 4 {
		s[i] = fsm.NewState[*trail](fmt.Sprint(i), nil)
	}
	for i, event := range events {
		s[i].On(event).GoTo(s[(i+1)%4])
	}
	s[4], s[5] = hfsm.Group("4", s[0], s[2]), hfsm.Group("5", s[1], s[3])
	s[6] = hfsm.Group("6", s[4], s[5])
	for i, state := range s {
		state.OnEnter(func(c *brain.Context[*trail]) { c.Agent.enter(i) })
		state.OnExit(func(c *brain.Context[*trail]) { c.Agent.exit(i) })
	}
	machine := fsm.New(s[:4]...)
	if nested {
		machine = hfsm.New(s[6])
	}
	mind := compile(tb, machine).New(1)
	require.NoError(tb, mind.Start(t))
	return mind
}

// machineByNames sends the events by some names.
func machineByNames(names [4]string) contender {
	return func(tb testing.TB, t *trail, nested bool) func(int) {
		mind := witsMachine(tb, t, nested)
		return func(n int) {
			for i := range n {
				if err := mind.Send(t, names[i&3]); err != nil {
					tb.Fatal(err)
				}
			}
		}
	}
}

// copies returns the events' names as a game has them that reads or builds them as it runs.
func copies() (names [4]string) {
	for i, event := range events {
		names[i] = strings.Clone(event)
	}
	return names
}

func machineBySignals(tb testing.TB, t *trail, nested bool) func(int) {
	mind := witsMachine(tb, t, nested)
	var signals [4]brain.Signal
	for i, name := range copies() {
		signals[i] = brain.NewSignal(name)
	}
	return func(n int) {
		for i := range n {
			if err := mind.SendSignal(t, signals[i&3]); err != nil {
				tb.Fatal(err)
			}
		}
	}
}

func machineByLooplab(tb testing.TB, t *trail, _ bool) func(int) {
	var table looplab.Events
	callbacks := looplab.Callbacks{}
	for i, event := range events {
		table = append(table, looplab.EventDesc{Name: event, Src: []string{fmt.Sprint(i)}, Dst: fmt.Sprint((i + 1) % 4)})
		callbacks[fmt.Sprint("enter_", i)] = func(context.Context, *looplab.Event) { t.enter(i) }
		callbacks[fmt.Sprint("leave_", i)] = func(context.Context, *looplab.Event) { t.exit(i) }
	}
	machine, ctx := looplab.NewFSM("0", table, callbacks), context.Background()
	return func(n int) {
		for i := range n {
			if err := machine.Event(ctx, events[i&3]); err != nil {
				tb.Fatal(err)
			}
		}
	}
}

// machineByStateless keeps the default, queued mode, which runs an event to
// completion as wits does.
func machineByStateless(tb testing.TB, t *trail, nested bool) func(int) {
	machine := stateless.NewStateMachine(0)
	for i := range 4 {
		machine.Configure(i).Permit(i, (i+1)%4)
	}
	for i := range 7 {
		machine.Configure(i).
			OnEntry(func(context.Context, ...any) error { t.enter(i); return nil }).
			OnExit(func(context.Context, ...any) error { t.exit(i); return nil })
	}
	if nested {
		for child, parent := range []int{4, 5, 4, 5, 6, 6} {
			machine.Configure(child).SubstateOf(parent)
		}
	}
	return func(n int) {
		for i := range n {
			if err := machine.Fire(i & 3); err != nil {
				tb.Fatal(err)
			}
		}
	}
}

// BenchmarkMachine's op is one event, and the transition that it causes.
func BenchmarkMachine(b *testing.B) {
	checksums := map[string]uint32{"flat": 0x3e033a18, "nested": 0xe0cb4f00}
	for _, c := range []struct {
		shape, by string
		build     contender
	}{
		{"flat", "hand", machineByHand},
		{"flat", "wits", machineByNames(events)},
		{"flat", "copied", machineByNames(copies())},
		{"flat", "resolved", machineBySignals},
		{"flat", "looplab", machineByLooplab},
		{"flat", "stateless", machineByStateless},
		{"nested", "hand", machineByHand},
		{"nested", "wits", machineByNames(events)},
		{"nested", "copied", machineByNames(copies())},
		{"nested", "resolved", machineBySignals},
		{"nested", "stateless", machineByStateless},
	} {
		b.Run("shape="+c.shape+"/by="+c.by, func(b *testing.B) {
			t := new(trail)
			send := c.build(b, t, c.shape == "nested")
			t.acc = 0
			send(1000)
			require.Equal(b, checksums[c.shape], t.acc, "checksum")
			begin(b)
			send(b.N)
		})
	}
}
