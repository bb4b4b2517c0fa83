package job_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/job"
)

func TestWorkThatIsDoneForAnAbortedLeafIsWastedOnce(t *testing.T) {
	echo := job.New[int, int]("echo")
	def, err := brain.Compile(job.Run(echo, func(*brain.Context[int]) int { return 1 }, brain.NewKey[int]("answer")).After(5, time.Minute))
	require.NoError(t, err)
	pool, err := job.NewPool(job.Options{}, echo.Handle(func(_ context.Context, n int) (int, error) { return n, nil }))
	require.NoError(t, err)
	defer pool.Close()
	mind := def.New(1)
	require.NoError(t, mind.Share(pool.Board()))
	_, err = mind.Update(0, time.Second)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return pool.Stats().Done == 1 }, 10*time.Second, time.Millisecond)

	var asked brain.Snapshot
	require.NoError(t, mind.Snapshot(&asked))
	require.NoError(t, mind.Stop(0))
	require.NoError(t, mind.Restore(&asked))
	require.NoError(t, mind.Stop(0))
	assert.Equal(t, job.Stats{Started: 1, Done: 1, Wasted: 1}, pool.Stats())
}
