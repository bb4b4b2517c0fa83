package profile

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/utility"
)

func TestKnownCostsOnAnyNumberOfWorkers(t *testing.T) {
	def := compile(t, bt.Sequence(
		slowly("look", 2*µs, true),
		brain.Do("think", burn(6*µs)),
		brain.Do("one in four", func(c *context) {
			if c.Agent.id%4 == 0 {
				spin(12 * µs)
			}
		})))
	for _, workers := range []int{1, 4} {
		requireCosts(t, 512, map[string]time.Duration{"look": 2 * µs, "think": 6 * µs, "one in four": 3 * µs}, func() *Profile {
			c, _ := muster(t, def, 512, crowd.Options[*agent]{Workers: workers, Before: func(*agent, time.Duration) { spin(µs) }})
			return march(t, profiler(t, 4), c, 16)
		})
	}
}

// Timing the conditions takes longer than all the rest.
func TestReadingTheClockIsChargedToNobody(t *testing.T) {
	var children []behaviour
	for i := range 100 {
		children = append(children, brain.If(fmt.Sprint("cheap ", i), func(*agent) bool { return true }))
	}
	def := compile(t, bt.Sequence(append(children, brain.Do("dear", burn(10*µs)))...))
	requireCosts(t, 128, map[string]time.Duration{"dear": 10 * µs}, func() *Profile { return play(t, profiler(t, 2), spawn(def, 128), 20) })
}

func TestTimeOffTheProcessorIsChargedToNobody(t *testing.T) {
	if !hasThreadTime {
		t.Skip("there is only the wall clock")
	}
	def := compile(t, bt.Sequence(brain.Do("nap", func(*context) { time.Sleep(5 * time.Millisecond) }), brain.Do("work", burn(50*µs))))
	p := play(t, profiler(t, 1), spawn(def, 1), 10)
	assert.Less(t, p.at("nap").Self, 10*time.Millisecond, "of 50 ms\n%v", p)
	assert.Positive(t, p.at("work").Self)
}

type slowTask struct{}

func (*slowTask) Start(*context)                  { spin(1 * µs) }
func (*slowTask) Update(*context) brain.Status    { spin(2 * µs); return brain.Running }
func (*slowTask) Hear(*context, brain.Event) bool { spin(4 * µs); return false }
func (*slowTask) End(*context, brain.Status)      { spin(8 * µs) }

func TestAStateIsChargedForItsHooksAndItsTransitions(t *testing.T) {
	a, b := fsm.NewState("a", brain.Task("task", &slowTask{})), fsm.NewState[*agent]("b", nil)
	a.OnExit(burn(2 * µs)).When(slowly("never", 3*µs, false)).GoTo(b)
	a.On("go").Do(burn(4 * µs)).GoTo(b)
	b.OnEnter(burn(5 * µs)).On("back").GoTo(a)
	def := compile(t, fsm.New(a, b))
	var p *Profile
	requireCosts(t, 1, map[string]time.Duration{"a": 9 * µs, "b": 5 * µs, "a/task": 15 * µs}, func() *Profile {
		sampler, minds := profiler(t, 1), spawn(def, 1)
		for range 600 {
			Frame(sampler, minds, func() {
				_, err := minds[0].Update(nil, tick)
				require.NoError(t, err)
				require.NoError(t, minds[0].Send(nil, "go"))
				require.NoError(t, minds[0].Send(nil, "back"))
			})
		}
		p = sampler.Profile()
		return p
	})
	assert.Equal(t, map[string]int64{"machine": 600, "a": 600, "a/task": 600, "b": 0}, p.calls())
	assert.EqualValues(t, 600, p.at("b").Starts)
}

func TestAnOptionIsChargedForItsConditionsAndItsTargets(t *testing.T) {
	prey, list := brain.NewKey[int]("prey"), []int{1, 2, 3}
	targets := utility.NewTargets(prey, func(*agent) []int { return list })
	def := compile(t, utility.Reasoner(
		targets.Option("hunt", busy("chase"), utility.ConsiderTarget("near", func(*agent, int) float64 { spin(2 * µs); return 0.25 })),
		utility.NewOption("flee", busy("run")).If(slowly("scared", 3*µs, false)),
		utility.NewOption("rest", busy("sit"), utility.Consider("tired", func(*agent) float64 { spin(4 * µs); return 0.125 })),
	))
	requireCosts(t, 1, map[string]time.Duration{"hunt": 6 * µs, "flee": 3 * µs, "reasoner": 4 * µs}, func() *Profile {
		return play(t, profiler(t, 1), spawn(def, 1), 1000)
	})
}

func TestAPlannerIsChargedForItsSensors(t *testing.T) {
	d := goap.NewDomain[*agent]()
	fed := d.Bool("fed").Sense(func(*agent) bool { spin(8 * µs); return false })
	d.Action("eat").Gives(fed.Set()).Runs(brain.Action("chew", func(*context) brain.Status { spin(4 * µs); return brain.Running }))
	def := compile(t, goap.Planner(d, d.Goal("feed", fed.True())))
	requireCosts(t, 1, map[string]time.Duration{"planner": 8 * µs, "eat/chew": 4 * µs}, func() *Profile {
		return play(t, profiler(t, 1), spawn(def, 1), 1000)
	})
}

func TestOneInterruptIsTrimmedAndSpikesThatRecurAreNot(t *testing.T) {
	sumWith := func(spikes int, spike time.Duration) float64 {
		var s series
		for i := range 1000 {
			if i < spikes {
				s.add(float64(spike), 2)
			} else {
				s.add(100, 2)
			}
		}
		return s.trimmed().sum / 2
	}
	assert.InDelta(t, 100_000, sumWith(2, 80*µs), 1)
	assert.InDelta(t, 99_700+240_000, sumWith(3, 80*µs), 1)
	assert.InDelta(t, 99_900+5_000_000, sumWith(1, 5*time.Millisecond), 1, "no interrupt is so long")
}

func TestAbsenceComesOutOfTheLongestSpans(t *testing.T) {
	spans := []span{{took: 2 * µs}, {took: 4000 * µs}, {took: 30 * µs}, {took: 1000 * µs}}
	deduct(spans, 4500*µs)
	assert.Equal(t, []span{{took: 2 * µs}, {took: 0}, {took: 30 * µs}, {took: 500 * µs}}, spans)
	deduct(spans, time.Second)
	assert.Equal(t, []span{{took: 2 * µs}, {}, {}, {}}, spans)
}
