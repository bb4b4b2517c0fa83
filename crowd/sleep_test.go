package crowd_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/utility"
)

// A dozer counts how often the crowd has asked for it, and notes when it acted.
type dozer struct {
	asked int
	acted []time.Duration
	dts   []time.Duration
}

type dozing = brain.Behaviour[*dozer]

const beat = 100 * time.Millisecond

var (
	stir   = brain.Do("stir", func(c *brain.Context[*dozer]) { c.Agent.acted = append(c.Agent.acted, c.Now()) })
	second = bt.Wait[*dozer](time.Second)
	uneasy = brain.If("uneasy", func(*dozer) bool { return false })
)

type bedroom struct {
	*crowd.Crowd[*dozer]
	dozer
	h    crowd.Handle
	mind *brain.Brain[*dozer]
}

func newBedroom(t *testing.T, root dozing, options crowd.Options[*dozer]) *bedroom {
	def, err := brain.Compile(root)
	require.NoError(t, err)
	r := new(bedroom)
	r.Crowd, err = crowd.New(def, func(crowd.Handle) *dozer { r.asked++; return &r.dozer }, options)
	require.NoError(t, err)
	r.h, _ = r.Spawn(1)
	r.mind, err = r.Brain(r.h)
	require.NoError(t, err)
	return r
}

func (r *bedroom) play(t *testing.T, frames int) {
	for range frames {
		require.NoError(t, r.Update(beat))
	}
}

var sleepy = crowd.Options[*dozer]{Sleep: true}

func TestASleeperIsLeftAloneUntilItIsDue(t *testing.T) {
	never := bt.WaitForEvent[*dozer]("never")
	first, next := fsm.NewState("first", never), fsm.NewState("next", bt.Sequence(stir, never))
	first.After(time.Second).GoTo(next)
	calm := utility.Consider("calm", func(*dozer) float64 { return 1 })
	for name, root := range map[string]dozing{
		"wait":     bt.Sequence(second, stir, never),
		"delay":    bt.Delay(time.Second, bt.Sequence(stir, never)),
		"timeout":  bt.Selector(bt.Timeout(time.Second, never), bt.Sequence(stir, never)),
		"service":  bt.Service(time.Second, bt.Selector(bt.Limit(1, bt.Wait[*dozer](0)), stir), never),
		"rhythm":   bt.RepeatEvery(time.Second, bt.Selector(bt.Limit(1, bt.Wait[*dozer](0)), stir)),
		"after":    fsm.New(first, next),
		"reasoner": utility.Reasoner(utility.NewOption("rest", bt.Sequence(second, stir, never), calm)).Interval(time.Second),
		"task":     bt.Sequence(brain.Task("snooze", &snooze{}), stir, never),
	} {
		r := newBedroom(t, root, sleepy)
		r.play(t, 10)
		_, err := r.Checksum()
		require.NoError(t, err)
		require.NoError(t, r.Snapshot(new(crowd.Snapshot)))
		_, err = r.Save()
		require.NoError(t, err)
		assert.Zero(t, r.Awake(), name)
		assert.Empty(t, r.mind.WhyAwake(), name)
		r.play(t, 10)
		assert.Equal(t, dozer{asked: 2, acted: []time.Duration{beat + time.Second}}, r.dozer, name)
	}
}

type snooze struct {
	timer brain.Timer
	blows bool
}

func (s *snooze) IdleFor(c *brain.Context[*dozer]) time.Duration {
	if s.blows {
		panic("bad dream")
	}
	return time.Second - c.Elapsed(s.timer)
}

func (s *snooze) Update(c *brain.Context[*dozer]) brain.Status {
	if c.Elapsed(s.timer) < time.Second {
		return brain.Running
	}
	return brain.Success
}

func TestASleepersClockIsRightForWhoeverTouchesIt(t *testing.T) {
	r := newBedroom(t, bt.Forever(bt.Sequence(bt.WaitForEvent[*dozer]("knock"), stir)), sleepy)
	r.play(t, 50)
	require.NoError(t, r.Send(r.h, "knock"))
	r.play(t, 50)
	require.NoError(t, r.mind.Send(&r.dozer, "knock"))
	r.play(t, 50)
	require.NoError(t, r.mind.SendAfter(time.Second, brain.Event{Name: "knock"}))
	r.play(t, 50)
	assert.Equal(t, []time.Duration{51 * beat, 101 * beat, 160 * beat}, r.acted)
	assert.Equal(t, 5, r.asked)

	var seen firstRecord
	r.mind.Observe(&seen)
	assert.Equal(t, firstRecord{200, 200 * beat}, seen)
}

type firstRecord struct {
	frame int64
	time  time.Duration
}

func (f *firstRecord) Observe(r brain.Record) { *f = firstRecord{r.Frame, r.Time} }

func TestWhyAwakeNamesTheCause(t *testing.T) {
	idle, alert := fsm.NewState("idle", second), fsm.NewState[*dozer]("alert", nil)
	idle.When(uneasy).GoTo(alert)
	busy := brain.Action("pace", func(*brain.Context[*dozer]) brain.Status { return brain.Running })
	for want, root := range map[string]dozing{
		`pace: it does not say when it is next due`:                  bt.Parallel(second, busy),
		`idle: it tests the transition "when uneasy" in every frame`: fsm.New(idle, alert),
		`it goes through its earlier children in every frame`:        bt.ReactiveSelector(bt.Guard(uneasy, stir), second),
		`it tests a condition in every frame`:                        bt.WaitUntil(uneasy),
		`guard: it tests its condition in every frame`:               bt.Guard(brain.Not(uneasy), second),
		`its root is not running, and starts on the next update`:     stir,
	} {
		r := newBedroom(t, root, sleepy)
		r.play(t, 3)
		assert.Contains(t, r.mind.WhyAwake(), want)
		assert.Equal(t, 3, r.asked, want)
		assert.Equal(t, 1, r.Awake())
	}

	r := newBedroom(t, second, crowd.Options[*dozer]{})
	r.play(t, 2)
	assert.Equal(t, "its crowd does not have Options.Sleep", r.mind.WhyAwake())
	assert.Equal(t, 9*beat, r.mind.IdleFor())

	r = newBedroom(t, second, sleepy)
	r.play(t, 2)
	require.NoError(t, r.SetInterval(r.h, 2))
	assert.Equal(t, "it has an interval", r.mind.WhyAwake())
	r.mind.Observe(new(firstRecord))
	assert.Contains(t, r.mind.WhyAwake(), "it has an observer")
}

var curfew = brain.NewSharedKey[time.Duration]("curfew")

type obey struct{ snooze }

func (*obey) IdleFor(c *brain.Context[*dozer]) time.Duration { return curfew.Get(c) - c.Now() }

func TestNobodySleepsOnWhatABoardSays(t *testing.T) {
	def, err := brain.Compile(brain.Task("obey", &obey{}), curfew)
	require.NoError(t, err)
	board, err := brain.NewBoard(curfew.Is(time.Hour))
	require.NoError(t, err)
	r := newBedroom(t, second, sleepy)
	_, err = r.Reload(def)
	require.NoError(t, errors.Join(err, r.Share(board)))
	r.play(t, 3)
	assert.Equal(t, 1, r.Awake())
	assert.Contains(t, r.mind.WhyAwake(), "reads a shared variable")
}

// elder has a method from before IdleFor meant anything.
type elder struct{ snooze }

func (*elder) IdleFor() int { return 3 }

func TestATasksOwnIdleForIsOnlyAWarning(t *testing.T) {
	r := newBedroom(t, brain.Task("elder", &elder{}), sleepy)
	r.play(t, 3)
	assert.Equal(t, 1, r.Awake())
	require.Len(t, r.Definition().Outline().Warnings, 1)
	assert.ErrorContains(t, r.Definition().Outline().Warnings[0], "IdleFor does not let the task sleep")
}

func TestAPanicInIdleForStopsOnlyThatMember(t *testing.T) {
	r := newBedroom(t, brain.Task("snooze", &snooze{blows: true}), sleepy)
	for range 2 {
		require.ErrorContains(t, r.Update(beat), "member 0#1: panic: bad dream")
		assert.Empty(t, r.mind.Active())
	}
}

func TestAPanicBeforeASleeperLeavesItOwedTheFrame(t *testing.T) {
	var got []dozer
	for _, sleep := range []bool{false, true} {
		r := newBedroom(t, bt.Sequence(second, stir), crowd.Options[*dozer]{Sleep: sleep, Before: func(d *dozer, dt time.Duration) {
			if d.dts = append(d.dts, dt); len(d.dts) == 4 {
				panic("blind")
			}
		}})
		r.play(t, 3)
		require.ErrorContains(t, r.Update(beat), "blind")
		r.play(t, 8)
		got = append(got, r.dozer)
	}
	assert.Equal(t, got[0], got[1])
	assert.Equal(t, 2*beat, got[1].dts[4])
}

func TestASleeperWakesToReportAClockThatOverflows(t *testing.T) {
	r := newBedroom(t, bt.WaitForEvent[*dozer]("never"), sleepy)
	r.play(t, 2)
	require.NoError(t, r.Update(math.MaxInt64/2))
	assert.ErrorContains(t, r.Update(math.MaxInt64/2), "overflows the clock")
}

func TestAFrameOfSleepersDoesNotAllocate(t *testing.T) {
	r := newBedroom(t, bt.Forever(bt.RandomWait[*dozer](beat, 9*beat)), sleepy)
	for seed := range uint64(500) {
		_, _ = r.Spawn(seed)
	}
	r.play(t, 20)
	assert.Zero(t, testing.AllocsPerRun(50, func() { _ = r.Update(beat) }))
	assert.Less(t, r.Awake(), 150)
}
