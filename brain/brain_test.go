package brain_test

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
)

func TestARunIsStartUpdatesEndAndTheRootStartsAgain(t *testing.T) {
	watchedOrNot(t, func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp]) {
		log := new(impLog)
		s := start(traced(log, "root", oneByOne(log.Leaf("a", "RS"), log.Leaf("b", "FR"))))
		assert.Equal(t, "RF", s.Steps(2))
		assert.Equal(t, []string{
			"start root", "start a", "update a", "update a", "end a", "start b", "update b", "end b", "root ends: failure",
		}, log.Take())
		assert.Empty(t, s.Brain.Active())

		assert.Equal(t, "R", s.Steps(1))
		assert.Equal(t, []string{"start root", "start a", "update a", "end a", "start b", "update b"}, log.Take())
		assert.Equal(t, []int{0, 2}, s.Brain.Active())
		assert.True(t, s.Brain.Running("b"))
		assert.False(t, s.Brain.Running("a"))
		assert.False(t, s.Brain.Running("nobody"))
	})
}

func TestStopEndsEachRunOnceChildrenFirst(t *testing.T) {
	log := new(impLog)
	inner := traced(log, "inner", atOnce(brain.Commit(log.Leaf("a", "R")), log.Leaf("b", "R")))
	s := stepping(t, traced(log, "root", atOnce(inner, log.Leaf("c", "R"))))
	s.Step()
	log.Take()
	s.Stop()
	s.Stop()
	assert.Equal(t, []string{"abort a", "abort b", "inner ends: aborted", "abort c", "root ends: aborted"}, log.Take())
}

func TestStartStopsWhatRunsAndDoesNotUpdate(t *testing.T) {
	log := new(impLog)
	s := stepping(t, log.Leaf("a", "R"))
	require.NoError(t, s.Brain.Start(s.Agent))
	s.Step()
	require.NoError(t, s.Brain.Start(s.Agent))
	assert.Equal(t, []string{"start a", "update a", "abort a", "start a"}, log.Take())
}

func TestTheClockSumsDeltasAndRefusesBadOnes(t *testing.T) {
	type moment struct {
		now, delta time.Duration
		frame      int64
	}
	var seen []moment
	note := func(c *impContext) { seen = append(seen, moment{c.Now(), c.Delta(), c.Frame()}) }
	s := stepping(t, altered(idling(), func(n *impNode) {
		n.Update = func(c *impContext) brain.Status { note(c); return brain.Running }
		n.End = func(c *impContext, _ brain.Status) { note(c) }
	}))
	for _, s.Delta = range []time.Duration{3, 0, 4} {
		s.Step()
	}
	s.Delta = -1
	assert.Contains(t, updateFault(t, s), "time cannot go back")
	s.Delta = math.MaxInt64
	assert.Contains(t, updateFault(t, s), "overflows the clock")
	s.Stop()
	assert.Equal(t, []moment{{3, 3, 1}, {3, 0, 2}, {7, 4, 3}, {7, 0, 3}}, seen)
}

func TestACallbackCanAskForAStop(t *testing.T) {
	log := new(impLog)
	s := stepping(t, oneByOne(brain.Do("quit", func(c *impContext) {
		if c.Frame() == 1 {
			c.Send("late")
			c.Stop()
		}
	}), listening(log, "ear", "", log.Leaf("a", "R"))))
	assert.Equal(t, brain.Aborted, s.Step())
	assert.Equal(t, []string{"start a", "update a", "abort a"}, log.Take(), "the event is dropped")
	assert.Equal(t, brain.Running, s.Step())
}

func TestACallbackCannotReenterItsBrain(t *testing.T) {
	var mind *brain.Brain[*imp]
	var errs []error
	s := stepping(t, brain.Action("meddle", func(c *impContext) brain.Status {
		_, err := mind.Update(nil, 0)
		errs = []error{
			err, mind.Stop(nil), mind.Start(nil), mind.Suspend(nil), mind.Resume(nil),
			mind.Override(brain.Overrides{}), mind.SetVariable(0, nil),
		}
		c.Agent.count++
		return brain.Running
	}))
	mind = s.Brain
	assert.Equal(t, "RR", s.Steps(2))
	assert.Equal(t, 2, s.Agent.count)
	require.Len(t, errs, 7)
	for _, err := range errs {
		assert.ErrorIs(t, err, brain.ErrBusy)
	}
}

func TestTheZeroBrainSaysHowToMakeOne(t *testing.T) {
	var mind brain.Brain[*imp]
	mind.Observe(new(diary))
	brain.NewKey[int]("k").Set(&mind, 1)
	_, err := mind.Update(nil, 0)
	for _, err := range []error{err, mind.Send(nil, "go"), mind.Stop(nil), mind.Start(nil)} {
		assert.ErrorContains(t, err, "Definition.New")
	}
	_, set := mind.Variable(0)
	assert.False(t, set)
	assert.False(t, mind.Running("a"))
	assert.Empty(t, mind.Active())
	assert.Nil(t, mind.Definition())
}

type observing func(brain.Record)

func (f observing) Observe(r brain.Record) { f(r) }

func TestAfterAPanicInAnyCallbackStopEndsEachRunOnce(t *testing.T) {
	for _, where := range []string{"start", "test", "update", "hear", "suspend", "resume", "unwind", "end", "observer"} {
		t.Run(where, func(t *testing.T) {
			log, armed := new(impLog), true
			hook := func(name string) func(*impContext) {
				return func(c *impContext) {
					if log.Hook(name + " x")(c); name == where && armed {
						armed = false
						panic(where)
					}
				}
			}
			x := built(func(b *impBuilder) impNode {
				test := b.Test(brain.IfContext("test", func(c *impContext) bool { hook("test")(c); return true }))
				return impNode{
					Start: hook("start"), Suspend: hook("suspend"), Resume: hook("resume"), Unwind: hook("unwind"),
					Update: func(c *impContext) brain.Status { test(c); c.Send("echo"); hook("update")(c); return brain.Running },
					Hear:   func(c *impContext, _ brain.Event) bool { hook("hear")(c); return true },
					End:    func(c *impContext, _ brain.Status) { hook("abort")(c); hook("end")(c) },
				}
			})
			s := stepping(t, atOnce(log.Leaf("a", "R"), x, log.Leaf("b", "R")))
			if where == "observer" {
				s.Brain.Observe(observing(func(r brain.Record) {
					if r.Kind == brain.Taken {
						hook("observer")(nil)
					}
				}))
			}
			assert.PanicsWithValue(t, where, func() {
				s.Step()
				require.NoError(t, s.Brain.Suspend(s.Agent))
				require.NoError(t, s.Brain.Resume(s.Agent))
				s.Stop()
			})
			_, err := s.Brain.Update(s.Agent, 0)
			require.ErrorIs(t, err, brain.ErrPanicked)
			require.ErrorIs(t, s.Brain.Send(s.Agent, "go"), brain.ErrPanicked)

			s.Stop()
			calls := strings.Join(log.Take(), ",")
			for _, name := range []string{"a", "x", "b"} {
				assert.Equal(t, strings.Count(calls, "start "+name), strings.Count(calls, "abort "+name), calls)
			}
			if where == "suspend" {
				require.NoError(t, s.Brain.Resume(s.Agent), "the suspension outlasts Stop")
			}
			s.Step()
			assert.Equal(t, []string{"start a", "update a", "start x", "test x", "update x", "start b", "update b", "hear x"}, log.Take()[:8])
		})
	}
}

func TestAnObserverCatchesUpAfterAPanic(t *testing.T) {
	s := stepping(t, atOnce(altered(idling(), func(n *impNode) { n.End = func(*impContext, brain.Status) { panic("end") } })))
	s.Step()
	seen := watch(s.Brain)
	assert.Panics(t, s.Stop)
	s.Stop()
	assert.Equal(t, []string{"synced", "present at once", "ended at once: aborted"}, seen.take())
}

func TestTheAgentIsNotKept(t *testing.T) {
	mind, freed := stepping(t, idling()).Brain, make(chan bool, 1)
	agent := new(imp)
	runtime.SetFinalizer(agent, func(*imp) { freed <- true })
	_, err := mind.Update(agent, 0)
	require.NoError(t, err)
	assert.Eventually(t, func() bool {
		runtime.GC()
		return len(freed) > 0
	}, 2*time.Second, time.Millisecond)
	runtime.KeepAlive(mind)
}
