package machine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

// connected returns parts in which every state can be reached.
func connected() parts {
	s := newParts()
	s.a.On("h").GoTo(s.h)
	s.x.On("y").GoTo(s.y)
	s.x.On("p").GoTo(s.r1)
	s.x.On("end").GoTo(s.end)
	return s
}

func warnings(t *testing.T, s parts) (texts []string) {
	t.Helper()
	def, err := brain.Compile[int](s.m)
	require.NoError(t, err)
	for _, w := range def.Outline().Warnings {
		text, _, _ := strings.Cut(w.Error(), ";")
		texts = append(texts, text)
	}
	return texts
}

func TestUnreachableStates(t *testing.T) {
	s := newParts()
	s.a.On("e").GoTo(s.y)
	s.x.On("e").GoTo(s.p)
	assert.Equal(t, []string{
		"g/x: the state cannot be reached", "g/h: no transition goes to this history state",
		"p: the state cannot be reached", "end: the state cannot be reached",
	}, warnings(t, s))
}

func TestWarnings(t *testing.T) {
	never := func(path, late, early string) string {
		return path + `: the transition "` + late + `" is never taken, because "` + early + `" comes first`
	}
	for want, spoil := range map[string]func(parts){
		"g/y: its behaviour finishes and the state has no way out": func(s parts) { s.y.Runs(wait) },
		never("a", "on h.deep", "on h"):                            func(s parts) { s.a.On("h.deep").GoTo(s.g) },
		never("a", "when yes", "when yes"):                         func(s parts) { s.a.When(yes).GoTo(s.g); s.a.When(yes).GoTo(s.p) },
		never("a", "after 2s", "after 1s"):                         func(s parts) { s.a.After(time.Second).GoTo(s.g); s.a.After(2 * time.Second).GoTo(s.p) },
		never("a", "on success", "on finish"):                      func(s parts) { s.a.Runs(wait).OnFinish().GoTo(s.g); s.a.OnSuccess().GoTo(s.p) },
		never("a", "at once if yes", "at once"):                    func(s parts) { hfsm.Eventless(s.a).GoTo(s.g); hfsm.Eventless(s.a).If(yes).GoTo(s.p) },
		`g/x: the transition "on y" is never taken, because the forced "on y" further out takes its event`: func(s parts) { s.m.Any().On("y").Force().Do(nop) },
	} {
		s := connected()
		spoil(s)
		assert.Equal(t, []string{want}, warnings(t, s))
	}
}

func TestATransitionThatRestartsTheOtherRegionsIsWarnedOf(t *testing.T) {
	cut := leaf("cut")
	left := hfsm.Group("left", leaf("bite"), cut)
	s := parts{m: hfsm.New(hfsm.Parallel("heads", left, leaf("right")))}
	severed := left.When(yes).GoTo(cut)
	assert.Equal(t, []string{`heads/left: the transition "when yes" leaves "heads" and enters it again, which restarts its other regions`}, warnings(t, s))
	severed.Internal()
	assert.Empty(t, warnings(t, s))
}

func TestNoFalseAlarms(t *testing.T) {
	s := connected()
	s.y.Runs(bt.Forever(wait))
	s.r1.Runs(wait)
	s.x.Runs(wait).OnSuccess().If(yes).GoTo(s.a)
	s.x.OnFinish().GoTo(s.y)
	s.a.On("h").If(yes).Force().GoTo(s.g)
	s.a.On("hh", "h").GoTo(s.g)
	s.a.After(time.Second).Do(nop)
	s.a.After(time.Minute).GoTo(s.g)
	hfsm.Initial(s.h).GoTo(s.x)
	assert.Empty(t, warnings(t, s))
}

func TestTransitionsThatWaitInVain(t *testing.T) {
	wait := bt.Wait[int](time.Second)
	type trigger = func(*fsm.State[int]) *fsm.Transition[int]
	on := func(event string) trigger {
		return func(s *fsm.State[int]) *fsm.Transition[int] { return s.On(event) }
	}
	for _, test := range []struct {
		runs brain.Behaviour[int]
		when trigger
		want string
	}{
		{bt.Forever(wait), (*fsm.State[int]).OnFinish, `"on finish" is never taken, because the state's behaviour never finishes`},
		{fsm.New(fsm.NewState[int]("in", nil)), (*fsm.State[int]).OnFailure, "never finishes"},
		{bt.Fail(wait), (*fsm.State[int]).OnSuccess, "never succeeds"},
		{wait, on("success"), `use OnSuccess ("after: success" in a file)`},
		{wait, func(s *fsm.State[int]) *fsm.Transition[int] { return s.After(3) }, `"after 3ns" looks like a number with no unit`},
		{wait, (*fsm.State[int]).OnFinish, ""},
		{bt.Fail(wait), (*fsm.State[int]).OnFailure, ""},
		{bt.Forever(wait), on("finish"), ""},
		{nil, on("success"), ""},
	} {
		a, b := fsm.NewState("a", test.runs), fsm.NewState[int]("b", nil)
		test.when(a).GoTo(b)
		def, err := brain.Compile[int](fsm.New(a, b))
		require.NoError(t, err)
		if got := def.Outline().Warnings; test.want == "" {
			assert.Empty(t, got)
		} else if assert.Len(t, got, 1, test.want) {
			assert.Contains(t, got[0].Error(), test.want)
		}
	}
}

func TestEventlessCycles(t *testing.T) {
	hot := brain.If("hot", func(int) bool { return true })
	const tail = ", and never settle if their conditions hold together"
	for want, link := range map[string]func(parts){
		`a: eventless transitions lead from "a" to "x" back to "a"` + tail: func(s parts) {
			hfsm.Eventless(s.a).If(yes).GoTo(s.g)
			hfsm.Eventless(s.x).If(hot).GoTo(s.a)
		},
		`machine: eventless transitions lead from "Any" back to "Any"` + tail: func(s parts) { hfsm.Eventless(s.m.Any()).If(hot).GoTo(s.y) },
		`a: eventless transitions lead from "a" back to "a"` + tail:           func(s parts) { hfsm.Eventless(s.a).Do(nop) },
		"": func(s parts) {
			hfsm.Eventless(s.a).If(hot).GoTo(s.y)
			hfsm.Eventless(s.y).If(brain.Not(hot)).GoTo(s.a)
			hfsm.Eventless(s.r1).If(hot).Do(nop)
			hfsm.Eventless(s.m.Any()).If(yes).GoTo(s.end)
		},
	} {
		s := connected()
		link(s)
		assert.Equal(t, want, strings.Join(warnings(t, s), "\n"))
	}
}

func TestAForcedTransitionShadowsAnEarlierOne(t *testing.T) {
	s := connected()
	s.a.On("h").Force().GoTo(s.g)
	assert.Equal(t, []string{`a: the transition "on h" is never taken, because "on h" comes first`}, warnings(t, s))
}
