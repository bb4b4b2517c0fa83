package brain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/internal/run"
)

func TestAHostThatFinishesAbortsItsChildrenInItsOwnOrder(t *testing.T) {
	log := new(impLog)
	host := altered(atOnce(log.Leaf("a", "R"), log.Leaf("b", "R"), log.Leaf("c", "R"), log.Leaf("d", "S")),
		func(n *impNode) { n.Unwind = func(c *impContext) { c.Abort(3); c.Abort(0) } })
	assert.Equal(t, brain.Success, stepping(t, traced(log, "host", host)).Step())
	assert.Equal(t, []string{"end d", "abort c", "abort a", "abort b", "host ends: success"}, log.Take()[9:])
}

func TestOneBehaviourInTwoPlacesHasSeparateState(t *testing.T) {
	log := new(impLog)
	twice := log.Leaf("x", "RS")
	assert.Equal(t, "RRS", stepping(t, oneByOne(twice, twice)).Steps(3))
}

func TestRunningAStrangerIsAFault(t *testing.T) {
	for _, stranger := range []brain.Child{-1, 0, 1, 2, 99} {
		s := stepping(t, atOnce(brain.Action("thief", func(c *impContext) brain.Status {
			assert.False(t, c.Running(99))
			return c.Run(stranger)
		}), idling()))
		assert.Contains(t, updateFault(t, s), fmt.Sprintf("thief: node %d is not one of its children", stranger))
	}
}

func TestAnInvalidStatusIsAFaultAndAFailure(t *testing.T) {
	for _, bad := range []brain.Status{0, brain.Aborted, 9} {
		s := stepping(t, brain.Action("odd", func(*impContext) brain.Status { return bad }))
		status, err := s.Brain.Update(s.Agent, 0)
		assert.Equal(t, brain.Failure, status)
		assert.ErrorContains(t, err, "odd: Update returned "+bad.String())
	}
}

func TestAHostCannotStartAChildFromItsEnd(t *testing.T) {
	watchedOrNot(t, func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp]) {
		log := new(impLog)
		s := start(altered(oneByOne(log.Leaf("a", "SR")), func(n *impNode) {
			n.End = func(c *impContext, _ brain.Status) { c.Run(1) }
		}))
		assert.Contains(t, updateFault(t, s), "after its host had ended")
		assert.Equal(t, []string{"start a", "update a", "end a"}, log.Take())
		assert.Empty(t, s.Brain.Active())
	})
}

func TestANodeThatAnEventEndsInMidCallGoesNoFurther(t *testing.T) {
	quit := func(c *impContext) {
		c.Send("quit")
		run.Of(c).Drain()
	}
	for name, change := range map[string]func(*impNode){
		"in Start": func(n *impNode) { n.Start = quit },
		"in Update": func(n *impNode) {
			update := n.Update
			n.Update = func(c *impContext) brain.Status { quit(c); update(c); return brain.Success }
		},
	} {
		t.Run(name, func(t *testing.T) {
			watchedOrNot(t, func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp]) {
				log := new(impLog)
				inner := altered(oneByOne(log.Leaf("a", "R")), func(n *impNode) {
					n.End = func(c *impContext, _ brain.Status) { log.Hook("end inner")(c) }
					change(n)
				})
				s := start(altered(oneByOne(inner), func(n *impNode) {
					n.Hear = func(c *impContext, _ brain.Event) bool { c.Abort(1); return true }
				}))
				assert.Equal(t, brain.Running, s.Step())
				assert.Equal(t, []string{"end inner"}, log.Take())
				assert.Equal(t, []int{0}, s.Brain.Active())
			})
		})
	}
}

func TestAWindowHoldsAnAbortAndNothingStartsBehindIt(t *testing.T) {
	watchedOrNot(t, func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp]) {
		log := new(impLog)
		swing := brain.Commit(oneByOne(log.Leaf("raise", "RS"), log.Leaf("strike", "RS")))
		s := start(onAlarm(log.Leaf("flee", "R"), oneByOne(swing, log.If("fit", "S"), brain.Commit(log.Leaf("next", "R")))))
		s.Step()
		log.Take()
		s.Agent.alarmed = true
		s.Step()
		assert.Equal(t, []string{"update raise", "end raise", "start strike", "update strike"}, log.Take())
		s.Step()
		assert.Equal(t, []string{"update strike", "end strike", "test fit"}, log.Take())
		assert.False(t, s.Brain.Running("next"))
		s.Step()
		assert.Equal(t, []string{"start flee", "update flee"}, log.Take(), "what never started does not end")
	})
}

func TestWhatAHoldKeptWaitingStartsIfTheCauseGoes(t *testing.T) {
	log := new(impLog)
	var held []bool
	probe := brain.IfContext("probe", func(c *impContext) bool { held = append(held, c.Held()); return true })
	s := stepping(t, onAlarm(idling(), oneByOne(probe, brain.Commit(log.Leaf("swing", "RS")), probe, log.Leaf("next", "R"))))
	s.Step()
	seen := watch(s.Brain)
	s.Agent.alarmed = true
	s.Step()
	assert.Subset(t, seen.take(), []string{"held one by one", "declined next kept from starting by a hold"})
	s.Brain.Observe()
	log.Take()
	s.Agent.alarmed = false
	s.Step()
	assert.Equal(t, []string{"start next", "update next"}, log.Take())
	assert.Equal(t, []bool{false, true}, held)
}

func TestASuspendedWindowHoldsNothing(t *testing.T) {
	log := new(impLog)
	s := stepping(t, onAlarm(log.Leaf("flee", "R"), stunnable(brain.Commit(log.Leaf("swing", "R")))))
	s.Step()
	s.Agent.stunned = true
	s.Step()
	s.Agent.alarmed = true
	s.Step()
	assert.Equal(t, []string{"start swing", "update swing", "suspend swing", "abort swing", "start flee", "update flee"}, log.Take())
}

func randomHosts(t *rapid.T, log *impLog, names *int, depth int) impBehaviour {
	*names++
	name := fmt.Sprint("n", *names)
	child := func() impBehaviour { return randomHosts(t, log, names, depth-1) }
	kind := 0
	if depth > 0 {
		kind = rapid.IntRange(0, 5).Draw(t, "kind")
	}
	switch kind {
	case 1:
		return oneByOne(child(), child(), child())
	case 2:
		return atOnce(child(), child(), child())
	case 3:
		return onAlarm(child(), child())
	case 4:
		return stunnable(child())
	case 5:
		return brain.Commit(child())
	}
	return log.Leaf(name, rapid.StringMatching(`[RRSF]{1,5}`).Draw(t, "script"))
}

func TestEveryLeafSeesAWellFormedLifeWatchedOrNot(t *testing.T) {
	next := map[string]string{
		"|start": "on", "on|update": "on", "on|end": "", "on|abort": "", "on|suspend": "off", "off|resume": "on", "off|abort": "",
	}
	rapid.Check(t, func(t *rapid.T) {
		log := new(impLog)
		def, err := brain.Compile(randomHosts(t, log, new(int), 5))
		require.NoError(t, err)
		moves := append(rapid.SliceOfN(rapid.IntRange(0, 9), 20, 60).Draw(t, "moves"), 0)
		play := func(mind *brain.Brain[*imp]) []string {
			agent, paused := new(imp), false
			for _, move := range moves {
				switch {
				case move == 0:
					err = mind.Stop(agent)
				case move == 1 && paused:
					err, paused = mind.Resume(agent), false
				case move == 1:
					err, paused = mind.Suspend(agent), true
				default:
					agent.alarmed, agent.stunned = move%2 == 0, move%3 == 0
					_, err = mind.Update(agent, impFrame)
				}
				require.NoError(t, err)
			}
			return log.Take()
		}
		calls, watched := play(def.New(1)), def.New(1)
		watch(watched)
		require.Equal(t, calls, play(watched))

		states := map[string]string{}
		for _, call := range calls {
			verb, name, _ := strings.Cut(call, " ")
			state, ok := next[states[name]+"|"+verb]
			require.True(t, ok, "%s in %v", call, calls)
			states[name] = state
		}
		for name, state := range states {
			require.Empty(t, state, name)
		}
	})
}
