package brain_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

type chatty struct {
	log     *impLog
	updates int
}

func (t *chatty) say(c *impContext, what any)         { t.log.Hook(fmt.Sprint(what, " ", t.updates))(c) }
func (t *chatty) Start(c *impContext)                 { t.say(c, "start") }
func (t *chatty) Suspend(c *impContext)               { t.say(c, "suspend") }
func (t *chatty) Resume(c *impContext)                { t.say(c, "resume") }
func (t *chatty) End(c *impContext, how brain.Status) { t.say(c, how) }
func (t *chatty) Update(*impContext) brain.Status     { t.updates++; return brain.Running }

func (t *chatty) Hear(c *impContext, e brain.Event) bool { t.say(c, e.Name); return true }

func TestATaskGetsEachOfItsMethodsOnAFreshCopy(t *testing.T) {
	log := new(impLog)
	template := &chatty{log: log, updates: 5}
	s := stepping(t, brain.Task("chat", template))
	template.updates = 99
	s.Step()
	s.Send("hello")
	require.NoError(t, s.Brain.Suspend(s.Agent))
	require.NoError(t, s.Brain.Resume(s.Agent))
	s.Stop()
	s.Step()
	assert.Equal(t, []string{"start 5", "hello 6", "suspend 6", "resume 6", "aborted 6", "start 5"}, log.Take())
}

type scribbling struct {
	rows     [][]int
	marks    map[string][]int
	boxed    any
	pointer  *int
	settings []int `wits:"shared"`
	scratch  []int `wits:"reuse"`
	saw      *[]string
}

func (s *scribbling) Update(*impContext) brain.Status {
	*s.saw = append(*s.saw, fmt.Sprint(s.rows, s.marks, s.boxed, *s.pointer, s.settings, s.scratch))
	s.rows[0][0]++
	s.marks["a"][0]++
	s.boxed.([]int)[0]++
	*s.pointer++
	s.scratch = append(s.scratch, 1)
	return brain.Success
}

func TestSlicesAndMapsBelongToTheRunAndPointersDoNot(t *testing.T) {
	template := &scribbling{
		rows: [][]int{{1}}, marks: map[string][]int{"a": {2}}, boxed: []int{3}, pointer: new(int), settings: []int{4}, saw: new([]string),
	}
	s := stepping(t, brain.Task("scribble", template))
	template.rows[0][0], template.settings[0] = 7, 8
	s.Steps(2)
	assert.Equal(t, []string{"[[1]] map[a:[2]] [3] 0 [8] []", "[[1]] map[a:[2]] [3] 1 [8] []"}, *template.saw)
}

type (
	plainTask      struct{}
	wrongEnd       struct{ plainTask }
	wrongRest      struct{ plainTask }
	holding[T any] struct {
		plainTask
		Value T
	}
	badTag struct {
		N int `wits:"reuse"`
	}
)

func (plainTask) Update(*impContext) brain.Status { return brain.Running }
func (wrongEnd) End(*impContext)                  {}
func (wrongRest) Start(*brain.Context[int])       {}
func (wrongRest) Suspend()                        {}
func (wrongRest) Resume(*impContext) error        { return nil }
func (wrongRest) Hear(*impContext, brain.Event)   {}

func TestCompileFindsTheMistakesInATask(t *testing.T) {
	circle := make([]any, 1)
	circle[0] = circle
	for want, task := range map[string]impBehaviour{
		"t: the method End is func(*brain.Context[":  brain.Task("t", &wrongEnd{}),
		"t: the method Start is":                     brain.Task("t", &wrongRest{}),
		"t: the method Suspend is func(), so":        brain.Task("t", &wrongRest{}),
		"t: the method Resume is":                    brain.Task("t", &wrongRest{}),
		"t: the method Hear is":                      brain.Task("t", &wrongRest{}),
		"pass a pointer to a value, as in &wrongEnd": brain.Task("t", (*wrongEnd)(nil)),
		"cannot copy the template":                   brain.Task("t", &holding[[]any]{Value: circle}),
		"has a Timer in a slice or a map":            brain.Task("t", &holding[[]brain.Timer]{}),
		`field N has the tag wits:"reuse"`:           brain.Task("t", &holding[badTag]{}),
	} {
		assert.Contains(t, compileMistake(t, task), want)
	}
}

type (
	Pace      float64
	Reach     struct{ Range int }
	described struct {
		plainTask
		Reach
		Pace
		Wait   time.Duration
		Unset  int
		Call   func()
		Target brain.Key[int]
		Others []brain.Key[string]
		inner  struct{ key brain.Key[bool] }
	}
)

func TestATaskShowsItsExportedFieldsAndDeclaresItsKeys(t *testing.T) {
	template := &described{
		Reach: Reach{3}, Pace: 1.5, Wait: time.Second, Call: func() {},
		Target: brain.NewKey[int]("target"), Others: []brain.Key[string]{brain.NewKey[string]("other"), {}},
	}
	template.inner.key = brain.NewKey[bool]("hidden")
	o := stepping(t, brain.Task("t", template)).Brain.Definition().Outline()
	assert.Equal(t, "[{Range 3} {Pace 1.5} {Wait 1s} {Target $target} {Others [$other, $]}]", fmt.Sprint(o.Nodes[0].Params))
	assert.Equal(t, "[{target int -1 false <nil>} {other string -1 false <nil>} {hidden bool -1 false <nil>}]", fmt.Sprint(o.Variables))
}

type clutching struct {
	freed chan bool
	held  *[64]int
}

func (t *clutching) Update(*impContext) brain.Status {
	freed := t.freed
	t.held = new([64]int)
	runtime.SetFinalizer(t.held, func(*[64]int) { freed <- true })
	return brain.Success
}

func TestARunThatHasEndedKeepsNothingAlive(t *testing.T) {
	freed := make(chan bool, 1)
	s := stepping(t, brain.Task("clutch", &clutching{freed: freed}))
	s.Step()
	assert.Eventually(t, func() bool { runtime.GC(); return len(freed) > 0 }, 2*time.Second, time.Millisecond)
	runtime.KeepAlive(s)
}

func TestATaskDoesNotOutliveAKeyInItsSlice(t *testing.T) {
	with := func(name string) impBehaviour {
		return brain.Task("t", &holding[[]brain.Key[int]]{Value: []brain.Key[int]{brain.NewKey[int](name)}})
	}
	s := stepping(t, with("old"))
	s.Step()
	report, err := s.Brain.Reload(s.Agent, stepping(t, with("new")).Brain.Definition())
	require.NoError(t, err)
	assert.Contains(t, report.String(), `fresh t: it uses the key "old", which is gone`)
}

type puppeteer struct {
	Minions []struct{ mind *brain.Brain[*imp] }
}

func (*puppeteer) Update(*impContext) brain.Status { return brain.Running }

type gambler struct {
	own    brain.Rand
	leader *brain.Brain[*imp] `wits:"shared"`
	dice   *brain.Rand
}

func (*gambler) Update(*impContext) brain.Status { return brain.Running }

func TestStateThatASnapshotWouldMissIsWarnedOf(t *testing.T) {
	def, err := brain.Compile(atOnce(brain.Task("rule", &puppeteer{}), brain.Task("bet", &gambler{own: 1, leader: nil, dice: nil})),
		brain.NewKey[*brain.Brain[*imp]]("pet"))
	require.NoError(t, err)
	var places []string
	for _, w := range def.Outline().Warnings {
		place, _, _ := strings.Cut(w.Error(), " is a ")
		places = append(places, place)
		assert.ErrorContains(t, w, "a rollback would not play the same")
	}
	assert.Equal(t, []string{"$pet", "rule: task.Minions[].mind", "bet: task.dice"}, places)
}
