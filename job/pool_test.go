package job_test

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/job"
)

func workers() int {
	stacks := make([]byte, 1<<20)
	return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "async.(*Pool).work(")
}

func TestClosingWaitsForTheWorkersAndFailsTheRest(t *testing.T) {
	var inside atomic.Int32
	pool, err := job.NewPool(job.Options{Workers: 2}, query.Handle(func(ctx context.Context, _ int) (string, error) {
		inside.Add(1)
		defer inside.Add(-1)
		<-ctx.Done()
		return "too late", nil
	}))
	require.NoError(t, err)
	var all []*subject
	for range 5 {
		all = append(all, (&office{Pool: pool, t: t}).serve(ask()))
		all[len(all)-1].steps(1)
	}
	eventually(t, func() bool { return inside.Load() == 2 && workers() == 2 })

	pool.Close()
	assert.Zero(t, inside.Load())
	eventually(t, func() bool { return workers() == 0 })
	for _, s := range all {
		assert.Equal(t, "FRF", s.steps(3))
		assert.Contains(t, s.why(), "its pool is closed")
	}
	pool.Close()
	assert.Equal(t, job.Stats{Started: 10, Failed: 10}, pool.Stats())
}

func TestAnIdlePoolHasNoGoroutine(t *testing.T) {
	o := newOffice(t, job.Options{})
	o.serve(ask()).steps(1)
	o.reply(o.next(), "")
	eventually(t, func() bool { return workers() == 0 })
}

func TestABrainUsesTheFirstPoolThatHasTheKind(t *testing.T) {
	paths, err := job.NewPool(job.Options{}, findPath.Handle(Level{}.FindPath))
	require.NoError(t, err)
	first, second := newOffice(t, job.Options{}), newOffice(t, job.Options{})
	s := first.serve(ask())
	require.NoError(t, s.Share(paths.Board(), first.Board(), second.Board()))
	s.steps(1)
	old := first.next()
	assert.Zero(t, second.Stats())

	require.NoError(t, s.Share(second.Board()))
	assert.Error(t, old.ctx.Err())
	second.reply(second.next(), "moved")
	assert.Equal(t, "S", s.steps(1))

	s.steps(1)
	require.NoError(t, s.Share())
	_, err = s.Update(s.agent, tick)
	assert.ErrorContains(t, err, "no pool of this brain")
	assert.Zero(t, first.Stats().Pending+second.Stats().Pending)
}

func TestADroppedBrainGivesUpItsPlace(t *testing.T) {
	o := newOffice(t, job.Options{})
	o.serve(ask()).steps(1)
	c := o.next()
	eventually(t, func() bool { runtime.GC(); return c.ctx.Err() != nil })
	assert.Zero(t, o.Stats().Pending)
}

func TestNewPoolReportsEveryMistake(t *testing.T) {
	handler := findPath.Handle(Level{}.FindPath)
	_, err := job.NewPool(job.Options{Workers: -1, Limit: -2, Rollback: 10_001}, job.Handler{}, query.Handle(nil), handler, handler)
	for _, want := range []string{"Workers is -1", "Limit is -2", "Rollback is 10001", "handler 1 is of no kind", `"query" is nil`, `two handlers for "find path"`} {
		assert.ErrorContains(t, err, want)
	}
	_, err = job.NewPool(job.Options{})
	assert.ErrorContains(t, err, "there are no handlers")

	var zero job.Pool
	zero.Close()
	assert.Zero(t, zero.Stats())
	assert.Equal(t, "query", query.String())
}
