package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

type pacing struct {
	Goal  brain.Key[int]
	trail []int `wits:"reuse"`
	since brain.Timer
}

func (p *pacing) Update(c *impContext) brain.Status {
	p.trail = append(p.trail, p.Goal.Get(c))
	if c.Send("step"); c.Elapsed(p.since) < 2*impFrame {
		return brain.Running
	}
	return brain.Success
}

func TestSteadyCallsDoNotAllocate(t *testing.T) {
	goal, stack, shared := brain.NewKey[int]("goal"), brain.NewKey[[]string]("stack"), brain.NewSharedKey[int]("shared")
	board, err := brain.NewBoard(shared)
	require.NoError(t, err)
	use := brain.Do("use", func(c *impContext) {
		goal.Set(c, goal.Get(c)+1000)
		shared.Set(c, goal.Get(c))
		brain.Push(c, stack, "x")
		brain.Pop(c, stack)
	})
	count := func(c *impContext, _ brain.Event) { c.Agent.count++ }
	work := oneByOne(use, brain.Commit(brain.Task("pace", &pacing{Goal: goal})), brain.Not(alarmedImp()))
	for name, root := range map[string]impBehaviour{
		"one listener":  hearing(count, work),
		"two listeners": hearing(count, onAlarm(idling(), stunnable(scoping(hearing(count, work), goal.Is(1))))),
	} {
		s := stepping(t, root, stack, shared)
		require.NoError(t, s.Brain.Share(board))
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			for i := range 30 {
				s.Agent.alarmed, s.Agent.stunned = i%7 == 6, i%5 == 4
				s.Step()
				s.Send("poke")
			}
			s.Stop()
		}), name)
		assert.Positive(t, s.Agent.count)
	}
}
