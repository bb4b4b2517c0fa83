package job_test

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/job"
)

func TestARollbackGetsAResultOnTheSameFrameWithNoMoreWork(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask())
	before := s.mark()
	s.steps(2)
	during, c := s.mark(), o.next()
	s.steps(1)

	before()
	assert.Equal(t, "RRR", s.steps(3))
	require.NoError(t, c.ctx.Err())
	o.reply(c, "once")
	during()
	assert.Equal(t, "RS", s.steps(2), "frame 3 was played without it")
	before()
	assert.Equal(t, "RRRS", s.steps(4))
	assert.Equal(t, "once", answer.Get(s))
	assert.Equal(t, job.Stats{Started: 1, Done: 1}, o.Stats())
}

func TestARollbackThatAsksSomethingElseDoesNotGetTheOldResult(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask())
	restore := s.mark()
	s.steps(1)
	o.reply(o.next(), "about 7")
	s.steps(1)
	restore()
	s.agent.N = 8
	assert.Equal(t, "RRR", s.steps(3))
	assert.Equal(t, 8, o.next().n)
}

func TestTwoRunsThatAskTheSameKeepTheirOwnFrames(t *testing.T) {
	o := newOffice(t, job.Options{Workers: 1})
	s := o.serve(bt.Parallel(brain.Named[*asker]("a", ask()), brain.Named[*asker]("b", ask())))
	s.steps(1)
	o.reply(o.next(), "a")
	s.steps(1)
	restore := s.mark()
	s.steps(1)
	o.reply(o.next(), "b")
	assert.Equal(t, "S", s.steps(1))
	restore()
	assert.Equal(t, "RS", s.steps(2))
	assert.Equal(t, "b", answer.Get(s))
}

func TestWorkThatARollbackUndoesIsCancelledUnlessItIsSoonAskedForAgain(t *testing.T) {
	o := newOffice(t, job.Options{})
	setGrace(o.Pool, time.Millisecond)
	s := o.serve(ask())
	restore := s.mark()
	s.steps(1)
	c := o.next()
	restore()
	assert.Zero(t, o.Stats().Pending)
	receive(t, c.ctx.Done())

	s.steps(1)
	o.reply(o.next(), "again")
	assert.Equal(t, "S", s.steps(1))
}

func TestUnwantedWorkGivesItsWorkerToAJobThatAFrameWaitsFor(t *testing.T) {
	began := make(chan struct{})
	pool, err := job.NewPool(job.Options{Workers: 1}, query.Handle(func(ctx context.Context, n int) (string, error) {
		if n == 7 {
			close(began)
			<-ctx.Done()
		}
		return "", nil
	}))
	require.NoError(t, err)
	defer pool.Close()
	setGrace(pool, forever)
	o := &office{Pool: pool, t: t}
	undone, urgent := o.serve(ask()), o.serve(ask().After(1, 5*time.Second))
	restore := undone.mark()
	undone.steps(1)
	receive(t, began)
	restore()
	urgent.agent.N = 8
	assert.Equal(t, "RS", urgent.steps(2))
	runtime.KeepAlive(undone)
}

func TestAnAbortedJobStartsAgainOnceARollbackGetsPastTheAbort(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask())
	s.steps(1)
	o.next()
	restore := s.mark()
	for range 3 {
		restore()
		s.steps(2)
		s.stop()
	}
	assert.Equal(t, job.Stats{Started: 1, Cancelled: 1}, o.Stats())
	restore()
	s.steps(3)
	o.reply(o.next(), "wanted after all")
	assert.Equal(t, "S", s.steps(1))
}

func TestAnAbortedJobStartsAgainSoonAfterARestoreEvenWithNoUpdate(t *testing.T) {
	o := newOffice(t, job.Options{})
	setGrace(o.Pool, time.Millisecond)
	s := o.serve(ask())
	s.steps(1)
	o.next()
	restore := s.mark()
	s.steps(2)
	s.stop()
	restore()
	o.reply(o.next(), "again")
	assert.Equal(t, "RRS", s.steps(3))
	assert.Equal(t, job.Stats{Started: 2, Done: 1, Cancelled: 1}, o.Stats())
}

func TestACheckpointBeyondTheJournalPlaysAnew(t *testing.T) {
	o := newOffice(t, job.Options{Rollback: 4})
	s := o.serve(ask())
	s.steps(1)
	restore := s.mark()
	s.steps(20)
	o.reply(o.next(), "old")
	s.steps(1)
	restore()
	o.reply(o.next(), "new")
	assert.Equal(t, "S", s.steps(1))
	assert.Equal(t, "new", answer.Get(s))
}

func TestALoadStartsWhatIsWantedAndCancelsWhatIsNot(t *testing.T) {
	here, there := newOffice(t, job.Options{}), newOffice(t, job.Options{Limit: 1})
	from, to := here.serve(ask()), there.serve(ask())
	to.agent.N = 99
	to.steps(1)
	unwanted := there.next()
	from.steps(3)
	require.NoError(t, from.Suspend(from.agent))
	save, err := from.Save()
	require.NoError(t, err)

	require.NoError(t, to.Load(save))
	assert.Error(t, unwanted.ctx.Err())
	c := there.next()
	assert.Equal(t, 7, c.n, "it is the saved request, with no update and although it is suspended")
	there.reply(c, "handed off")
	require.NoError(t, to.Resume(to.agent))
	assert.Equal(t, "S", to.steps(1))

	late := compile(t, ask()).New(0)
	require.NoError(t, late.Load(save))
	require.NoError(t, late.Share(there.Board()))
	assert.Equal(t, 7, there.next().n, "the pool may be shared after the load")
	runtime.KeepAlive(late)
}

func TestASaveOfAnImpossibleJobIsRefused(t *testing.T) {
	s := newOffice(t, job.Options{}).serve(ask())
	s.steps(1)
	save, err := s.Save()
	require.NoError(t, err)
	text, err := json.Marshal(save)
	require.NoError(t, err)
	for want, edit := range map[string][2]string{
		"it asked on frame 9":         {`"Asked":1`, `"Asked":9`},
		`it asked for the job "other`: {`"Job":"query"`, `"Job":"other"`},
	} {
		require.NoError(t, json.Unmarshal([]byte(strings.Replace(string(text), edit[0], edit[1], 1)), &save))
		assert.ErrorContains(t, s.Load(save), want)
	}
}

func TestAReloadKeepsTheWorkOfARunThatMatchesAndCancelsTheRest(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(bt.Sequence[*asker](ask()))
	s.steps(1)
	c := o.next()
	_, err := s.Reload(s.agent, compile(t, bt.Sequence(ask().After(2, forever), bt.Set[*asker](answer, "new"))))
	require.NoError(t, err)
	o.reply(c, "kept")
	assert.Equal(t, "RS", s.steps(2))

	s.steps(1)
	c = o.next()
	_, err = s.Reload(s.agent, compile(t, bt.Wait[*asker](time.Second)))
	require.NoError(t, err)
	assert.Error(t, c.ctx.Err())
	assert.Equal(t, job.Stats{Started: 2, Done: 1, Cancelled: 1}, o.Stats())
}

func TestANewLifeGetsNothingOfTheOld(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask())
	s.steps(1)
	restore := s.mark()
	o.reply(o.next(), "first life")
	assert.Equal(t, "SR", s.steps(2))
	c := o.next()

	require.NoError(t, s.Reset(s.agent, 1))
	assert.Error(t, c.ctx.Err())
	assert.Equal(t, "RRR", s.steps(3))
	restore()
	assert.Equal(t, "S", s.steps(1), "a rollback crosses the Reset")
	assert.Equal(t, "first life", answer.Get(s))
}

func TestAMemberLeavesItsJobsToNoOther(t *testing.T) {
	o := newOffice(t, job.Options{})
	c, err := crowd.New(compile(t, ask()), func(crowd.Handle) *asker { return &asker{7} }, crowd.Options[*asker]{})
	require.NoError(t, err)
	require.NoError(t, c.Share(o.Board()))
	first, _ := c.Spawn(1)
	require.NoError(t, c.Update(tick))
	o.reply(o.next(), "for the first")
	require.NoError(t, c.Remove(first))

	second, _ := c.Spawn(1)
	require.NoError(t, errors.Join(c.Update(tick), c.Update(tick)))
	mind, _ := c.Brain(second)
	assert.Empty(t, answer.Get(mind))
	work := o.next()
	require.NoError(t, c.Remove(second))
	assert.Error(t, work.ctx.Err())
}

func TestTheJournalIsBounded(t *testing.T) {
	kind := job.New[int, []byte]("big")
	pool, err := job.NewPool(job.Options{Rollback: 8}, kind.Handle(func(context.Context, int) ([]byte, error) { return make([]byte, 1<<16), nil }))
	require.NoError(t, err)
	defer pool.Close()
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	s := (&office{Pool: pool, t: t}).serve(job.Run(kind, func(c *ctx) int { return c.Agent.N }, brain.Key[[]byte]{}).After(1, forever))
	s.Observe()
	restore := s.mark()
	for name, between := range map[string]func(){
		"playing on":  func() {},
		"branching":   func() { restore(); s.agent.N++ },
		"short lives": func() { require.NoError(t, s.Reset(s.agent, 1)) },
	} {
		before := heap()
		for range 200 {
			between()
			require.Equal(t, "RS", s.steps(2))
		}
		assert.Less(t, heap()-before, int64(30<<16), name)
	}
	runtime.KeepAlive(s)
}
