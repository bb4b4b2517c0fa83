package machine_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/machine"
)

type state = fsm.State[int]

var (
	yes  = brain.If("yes", func(int) bool { return true })
	nop  = func(*brain.Context[int]) {}
	wait = bt.Wait[int](time.Second)
)

func leaf(name string) *state { return fsm.NewState[int](name, nil) }

// parts are the states of machine(a, g(x, y, h), p(r1, r2), end), for a test to connect.
type parts struct {
	m                             *fsm.Machine[int]
	a, g, x, y, h, p, r1, r2, end *state
}

func newParts() parts {
	s := parts{a: leaf("a"), x: leaf("x"), y: leaf("y"), r1: leaf("r1"), r2: leaf("r2"), h: hfsm.History[int]("h"), end: hfsm.Final[int]("end")}
	s.g, s.p = hfsm.Group("g", s.x, s.y, s.h), hfsm.Parallel("p", s.r1, s.r2)
	s.m = hfsm.New(s.a, s.g, s.p, s.end)
	return s
}

func TestMistakesInTransitions(t *testing.T) {
	for want, spoil := range map[string]func(parts){
		`a: the transition "on e" goes to "stray", which is not in this machine`: func(s parts) { s.a.On("e").GoTo(leaf("stray")) },
		`a: the transition "on e" goes to a nil state`:                           func(s parts) { s.a.On("e").GoTo(nil) },
		`a: the transition "on e" goes to Any`:                                   func(s parts) { s.a.On("e").GoTo(s.m.Any()) },
		`g/x: the transition "when yes" does nothing`:                            func(s parts) { s.x.When(yes) },
		`"on e" both interrupts and goes`:                                        func(s parts) { s.a.On("e").Interrupt(wait).GoTo(s.g) },
		`a/behaviour: the behaviour is nil`:                                      func(s parts) { s.a.On("e").Interrupt(nil) },
		`"on e" restarts and does not interrupt`:                                 func(s parts) { s.a.On("e").Restart().GoTo(s.g) },
		`goes to both "x" and "y"`:                                               func(s parts) { s.a.On("e").GoTo(s.x, s.y) },
		`goes to both "p" and "r1"`:                                              func(s parts) { s.a.On("e").GoTo(s.p, s.r1) },
		`goes to both "h" and "x"`:                                               func(s parts) { s.a.On("e").GoTo(s.h, s.x) },
		`"on" has no event`:                                                      func(s parts) { s.a.On().GoTo(s.g) },
		`has an event with no name`:                                              func(s parts) { s.a.On("").GoTo(s.g) },
		`has a * inside the event "hit*"`:                                        func(s parts) { s.a.On("hit*").GoTo(s.g) },
		`"after -1s" has a negative delay`:                                       func(s parts) { s.a.After(-time.Second).GoTo(s.g) },
		`"on finish" is on Any`:                                                  func(s parts) { s.m.Any().OnFinish().GoTo(s.g) },
		`"on success" waits for a behaviour`:                                     func(s parts) { s.a.OnSuccess().GoTo(s.g) },
		`"on failure" does not leave the state`:                                  func(s parts) { s.a.Runs(wait).OnFailure().Do(nop) },
		`a: the condition is missing`:                                            func(s parts) { s.a.When(brain.Condition[int]{}).GoTo(s.g) },
		`a: an effect is nil`:                                                    func(s parts) { s.a.On("e").Do(nil) },
		`a: an entry hook is nil`:                                                func(s parts) { s.a.OnEnter(nil) },
		`g/h: a history state is never active`:                                   func(s parts) { s.h.OnEnter(nop) },
		`end: a final state has no behaviour`:                                    func(s parts) { s.end.On("e").GoTo(s.a) },
		`machine: Any has no behaviour`:                                          func(s parts) { s.m.Any().Runs(wait) },
		`p: only a group or a history state`:                                     func(s parts) { hfsm.Initial(s.p).GoTo(s.r1) },
		`g: it has two initial transitions`:                                      func(s parts) { hfsm.Initial(s.g).GoTo(s.x); hfsm.Initial(s.g).GoTo(s.y) },
		`g: an initial transition has a target and no guard`:                     func(s parts) { hfsm.Initial(s.g).If(yes).GoTo(s.x) },
		`g: the initial state "a" is not inside "g"`:                             func(s parts) { hfsm.Initial(s.g).GoTo(s.a) },
		`g/h: the default of a history state cannot be "h"`:                      func(s parts) { hfsm.Initial(s.h).GoTo(s.h) },
		`a: In tests "stray"`:                                                    func(s parts) { s.a.When(hfsm.In(leaf("stray"))).GoTo(s.g) },
		`g: the condition is missing`:                                            func(s parts) { s.g.When(hfsm.In[int](nil)).GoTo(s.a) },
		"boss.yaml:3:1: g/x: an exit hook is nil": func(s parts) {
			(*machine.StateOf[int])(s.g).Untyped().SetSource("boss.yaml:3:1")
			s.x.OnExit(nil)
		},
	} {
		s := newParts()
		spoil(s)
		_, err := brain.Compile[int](s.m)
		assert.ErrorContains(t, err, want)
	}
}

func TestMistakesInStatesAreReportedTogether(t *testing.T) {
	twice := leaf("twice")
	loop := leaf("loop")
	m := hfsm.New(twice, nil, leaf(""), leaf("same"), leaf("same"), hfsm.Group("g", twice), hfsm.Group[int]("empty"),
		hfsm.Parallel("p", hfsm.Final[int]("end")), loop)
	loop.Runs(m)
	_, err := brain.Compile[int](m)
	for _, want := range []string{
		"machine: state 2 is nil", "machine: state 3 has no name", `machine: two states are called "same"`,
		`g: the state "twice" is in the machine twice`, "empty: it has no states", "p/end: a final state cannot be a region",
		"loop/behaviour: the behaviour contains itself",
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestEdgesDescribeTheTransitions(t *testing.T) {
	s := newParts()
	s.a.On("e", "f").If(yes).GoTo(s.r1, s.r2)
	s.a.After(time.Second).Do(nop)
	s.m.Any().When(yes).Force().Interrupt(brain.Named("reel", wait))
	def, err := brain.Compile[int](s.m)
	require.NoError(t, err)

	var got []string
	o := def.Outline()
	for _, e := range o.Nodes[0].Edges {
		got = append(got, o.Path(int(e.From))+" > "+o.Path(int(e.To))+": "+e.Label+", "+strconv.FormatBool(e.Forced))
	}
	assert.Equal(t, []string{
		"machine > reel: when yes, true",
		"a > p/r1: on e, f if yes, false", "a > p/r2: on e, f if yes, false",
		"a > machine: after 1s, false",
	}, got)
}

func TestALongRingAndADeepNestCompileAndRun(t *testing.T) {
	ring := make([]*state, 20_000)
	for i := range ring {
		ring[i] = leaf(strconv.Itoa(i))
	}
	for i, s := range ring {
		s.On("next").GoTo(ring[(i+1)%len(ring)])
	}
	inner := leaf("innermost")
	nest := inner
	for range 100 {
		nest = hfsm.Group("level", nest)
	}
	ring[2].On("dive").GoTo(inner)
	def, err := brain.Compile[int](hfsm.New(append(ring, nest)...))
	require.NoError(t, err)

	mind := def.New(1)
	for _, event := range []string{"next", "next", "dive"} {
		require.NoError(t, mind.Send(0, event))
	}
	assert.True(t, mind.Running("innermost"))
}
