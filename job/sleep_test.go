package job_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/job"
)

// sleeper returns a crowd of one, and a function that plays frames and spells those in which that is awake.
func sleeper(t *testing.T, o *office, leaf behaviour) (*crowd.Crowd[*asker], *brain.Brain[*asker], func(int) string) {
	if runtime.GOARCH == "wasm" {
		t.Skip("a member that waits for a job stays awake, to let the work run")
	}
	def := compile(t, bt.Sequence(leaf, brain.Named("done", bt.WaitForEvent[*asker]("never"))))
	c, err := crowd.New(def, func(crowd.Handle) *asker { return &asker{7} }, crowd.Options[*asker]{Sleep: true})
	require.NoError(t, err)
	require.NoError(t, c.Share(o.Board()))
	h, _ := c.Spawn(1)
	mind, err := c.Brain(h)
	require.NoError(t, err)
	return c, mind, func(frames int) (awake string) {
		for range frames {
			require.NoError(t, c.Update(tick))
			awake += ".A"[c.Awake() : c.Awake()+1]
		}
		return awake
	}
}

func TestAMemberSleepsUntilItsJobIsDoneAndARollbackAgrees(t *testing.T) {
	o := newOffice(t, job.Options{Rollback: 20})
	c, mind, play := sleeper(t, o, ask())
	var past crowd.Snapshot
	assert.Equal(t, "AA.", play(3))
	require.NoError(t, c.Snapshot(&past))
	assert.Equal(t, "....", play(4))

	require.NoError(t, c.Restore(&past))
	o.reply(o.next(), "at last")
	play(4)
	assert.False(t, mind.Running("done"), "it slept through these frames with no result")
	assert.Equal(t, "A..", play(3))
	assert.Equal(t, "at last", answer.Get(mind))
}

func TestAWorkerWakesTheMemberThatWaitsForIt(t *testing.T) {
	o := newOffice(t, job.Options{})
	_, mind, play := sleeper(t, o, ask())
	assert.Equal(t, "AA...", play(5))
	o.reply(o.next(), "now")
	assert.Equal(t, "A..", play(3))
	assert.True(t, mind.Running("done"))
}

func TestAMemberSleepsUntilTheFrameOfAFixedJob(t *testing.T) {
	o := newOffice(t, job.Options{})
	_, mind, play := sleeper(t, o, ask().After(6, forever))
	assert.Equal(t, "AA", play(2))
	o.reply(o.next(), "early")
	assert.Equal(t, "....A.", play(6))
	assert.True(t, mind.Running("done"))
}
