package brain_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestSuspensionsNestAndTasksHearTheFirstAndTheLast(t *testing.T) {
	log := new(impLog)
	s := stepping(t, stunnable(traced(log, "host", oneByOne(log.Leaf("a", "R")))))
	s.Step()
	log.Take()
	s.Agent.stunned = true
	s.Steps(2)
	assert.Equal(t, []string{"suspend a", "suspend host"}, log.Take())

	require.NoError(t, s.Brain.Suspend(s.Agent))
	require.NoError(t, s.Brain.Suspend(s.Agent))
	s.Agent.stunned = false
	require.NoError(t, s.Brain.Resume(s.Agent))
	assert.Equal(t, brain.Running, s.Step())
	require.NoError(t, s.Brain.Resume(s.Agent))
	assert.Empty(t, log.Take())

	s.Step()
	assert.Equal(t, []string{"resume host", "resume a", "update a"}, log.Take())
}

func TestASuspensionOutlastsStopAndAbortsWithNoResume(t *testing.T) {
	log := new(impLog)
	s := stepping(t, log.Leaf("a", "R"))
	s.Step()
	require.NoError(t, s.Brain.Suspend(s.Agent))
	s.Stop()
	s.Step()
	assert.Equal(t, []string{"start a", "update a", "suspend a", "abort a"}, log.Take())

	require.NoError(t, s.Brain.Start(s.Agent))
	require.NoError(t, s.Brain.Resume(s.Agent))
	assert.Equal(t, []string{"start a", "suspend a", "resume a"}, log.Take())
}

func TestUnmatchedSuspensionsAreFaults(t *testing.T) {
	s := stepping(t, idling())
	require.ErrorContains(t, s.Brain.Resume(s.Agent), "not suspended")
	for range math.MaxUint16 {
		require.NoError(t, s.Brain.Suspend(s.Agent))
	}
	assert.ErrorContains(t, s.Brain.Suspend(s.Agent), "match each Suspend")
}

func TestAHostMayResumeOrSuspendItsChildFromItsOwnResume(t *testing.T) {
	for name, test := range map[string]struct {
		stunned bool
		resume  func(*impContext, brain.Child)
		want    []string
	}{
		"resume":  {true, (*impContext).Resume, []string{"suspend a", "resume a"}},
		"suspend": {false, (*impContext).Suspend, []string{"suspend a"}},
	} {
		t.Run(name, func(t *testing.T) {
			log := new(impLog)
			s := stepping(t, altered(stunnable(log.Leaf("a", "R")), func(n *impNode) {
				n.Resume = func(c *impContext) { test.resume(c, 1) }
			}))
			s.Step()
			s.Agent.stunned = test.stunned
			log.Take()
			if test.stunned {
				s.Step()
			}
			require.NoError(t, s.Brain.Suspend(s.Agent))
			require.NoError(t, s.Brain.Resume(s.Agent))
			assert.Equal(t, test.want, log.Take())
		})
	}
}

type napping struct {
	For             time.Duration
	RestartOnResume bool
	timers          [2]brain.Timer
}

func (n *napping) Resume(c *impContext) {
	if n.RestartOnResume {
		c.Restart(&n.timers[1])
	}
}

func (n *napping) Update(c *impContext) brain.Status {
	if c.Elapsed(n.timers[1]) >= n.For {
		return brain.Success
	}
	return brain.Running
}

func TestATimerSkipsItsFirstFrameAndStartsAfreshEachRun(t *testing.T) {
	s := stepping(t, brain.Task("nap", &napping{For: 2 * impFrame}))
	assert.Equal(t, "RRSRRS", s.Steps(6))
	s.Delta = 0
	assert.NotContains(t, s.Steps(100), "S")

	s = stepping(t, brain.Task("nap", &napping{For: time.Second}))
	s.Delta = time.Second / 60
	assert.NotContains(t, s.Steps(1+60), "S")
	assert.Equal(t, brain.Success, s.Step())
}

func TestATimerStandsStillWhileSuspended(t *testing.T) {
	for restart, want := range map[bool]string{false: "RS", true: "RRRS"} {
		s := stepping(t, stunnable(brain.Task("nap", &napping{For: 3 * impFrame, RestartOnResume: restart})))
		s.Steps(2)
		s.Agent.stunned = true
		assert.Equal(t, "RRRRRR", s.Steps(6))
		s.Agent.stunned = false
		assert.Equal(t, want, s.Steps(len(want)))
	}
}
