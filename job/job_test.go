package job_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/job"
)

func TestAResultArrivesInTheFirstUpdateAfterItIsReady(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask())
	assert.Equal(t, "RRR", s.steps(3))
	c := o.next()
	assert.Equal(t, 7, c.n)
	o.reply(c, "yes")
	assert.Empty(t, answer.Get(s), "it enters only during an update")
	assert.Equal(t, "S", s.steps(1))
	assert.Equal(t, "yes", answer.Get(s))
	assert.Equal(t, job.Stats{Started: 1, Done: 1}, o.Stats())
}

func TestAFixedResultIsNeitherEarlyNorLate(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask().After(3, forever))
	s.steps(1)
	o.reply(o.next(), "early")
	assert.Equal(t, "RRS", s.steps(3))

	assert.Equal(t, "RRR", s.steps(3))
	c := o.next()
	time.AfterFunc(20*time.Millisecond, func() { c.end <- saying("late") })
	assert.Equal(t, "S", s.steps(1))
	assert.Equal(t, "late", answer.Get(s))
}

func TestAMissedDeadlineIsAFaultThatARollbackRepeats(t *testing.T) {
	o := newOffice(t, job.Options{})
	s := o.serve(ask().After(1, 5*time.Millisecond))
	s.steps(1)
	c, restore := o.next(), s.mark()
	for range 2 {
		restore()
		status, err := s.Update(s.agent, tick)
		assert.Equal(t, brain.Failure, status)
		require.ErrorIs(t, err, job.ErrLate)
		assert.ErrorContains(t, err, "query: the job is not done 5ms after it was asked for")
		assert.Contains(t, s.why(), "its deadline has passed")
	}
	assert.Error(t, c.ctx.Err())
	assert.Equal(t, job.Stats{Started: 1, Failed: 1}, o.Stats())
}

func TestTheWaitsOfOneFrameDoNotAddUp(t *testing.T) {
	const deadline = 50 * time.Millisecond
	var leaves []behaviour
	for range 200 {
		leaves = append(leaves, bt.Succeed[*asker](ask().After(1, deadline)))
	}
	o := newOffice(t, job.Options{})
	s := o.serve(bt.Parallel(leaves...))
	start := time.Now()
	s.steps(1)
	_, err := s.Update(s.agent, tick)
	require.ErrorIs(t, err, job.ErrLate)
	assert.GreaterOrEqual(t, time.Since(start), deadline)
	assert.Less(t, time.Since(start), 100*deadline)
	assert.EqualValues(t, 200, o.Stats().Failed)
}

func TestAJobThatAFrameWaitsForGoesFirst(t *testing.T) {
	o := newOffice(t, job.Options{Workers: 1})
	for range 3 {
		o.serve(ask()).steps(1)
	}
	first, urgent := o.next(), o.serve(ask().After(1, 5*time.Second))
	urgent.agent.N = 99
	urgent.steps(1)
	time.AfterFunc(100*time.Millisecond, func() {
		first.end <- saying("")
		(<-o.calls).end <- saying("second")
	})
	assert.Equal(t, "S", urgent.steps(1))
	assert.Equal(t, "second", answer.Get(urgent))
}

func TestWhyExplainsAFailure(t *testing.T) {
	for want, end := range map[string]func() (string, error){
		"no such row":          func() (string, error) { return "half", errors.New("no such row") },
		"it panicked: oops":    func() (string, error) { panic("oops") },
		"its goroutine exited": func() (string, error) { runtime.Goexit(); return "", nil },
	} {
		reported := make(chan error, 1)
		o := newOffice(t, job.Options{Workers: 1, OnError: func(err error) { reported <- err }})
		s := o.serve(ask())
		answer.Set(s, "old")
		s.steps(1)
		o.finish(o.next(), end)
		assert.Equal(t, "F", s.steps(1))
		assert.Contains(t, s.why(), "the job failed: "+want)
		assert.Equal(t, "old", answer.Get(s))
		err := receive(t, reported)
		assert.ErrorContains(t, err, "job: query: "+want)
		if want == "it panicked: oops" {
			assert.ErrorContains(t, err, "job_test.go")
		}

		s.steps(1)
		o.reply(o.next(), "the worker lives")
		assert.Equal(t, "S", s.steps(1))
	}
}

func TestAFullQueueGoesByWhatIsWantedAndNotByTheWorkers(t *testing.T) {
	o := newOffice(t, job.Options{Limit: 1})
	first, second := o.serve(ask()), o.serve(ask())
	first.steps(1)
	o.reply(o.next(), "done, but not yet taken")
	assert.Equal(t, "F", second.steps(1))
	assert.Contains(t, second.why(), "the queue is full")
	assert.Equal(t, "S", first.steps(1))
	assert.Equal(t, "R", second.steps(1))
	assert.Equal(t, job.Stats{Pending: 1, Started: 2, Done: 1, Refused: 1}, o.Stats())
}

func TestAnAbortCancelsTheWorkAndItsResultReachesNoLaterRun(t *testing.T) {
	o := newOffice(t, job.Options{Workers: 1, OnError: func(err error) { t.Error(err) }})
	s := o.serve(ask())
	s.steps(1)
	old := o.next()
	s.stop()
	require.ErrorIs(t, old.ctx.Err(), context.Canceled)
	s.steps(1)
	old.end <- saying("stale")
	fresh := o.next() // the one worker is through with the old
	assert.Equal(t, "RR", s.steps(2))
	o.reply(fresh, "fresh")
	assert.Equal(t, "S", s.steps(1))
	assert.Equal(t, "fresh", answer.Get(s))
	assert.Equal(t, job.Stats{Started: 2, Done: 1, Cancelled: 1}, o.Stats())
}

func TestAResultWaitsOutASuspension(t *testing.T) {
	for _, leaf := range []behaviour{ask(), ask().After(2, forever)} {
		o := newOffice(t, job.Options{})
		s := o.serve(leaf)
		s.steps(1)
		require.NoError(t, s.Suspend(s.agent))
		o.reply(o.next(), "kept")
		assert.Equal(t, "RRRR", s.steps(4))
		assert.Empty(t, answer.Get(s))
		require.NoError(t, s.Resume(s.agent))
		assert.Equal(t, "S", s.steps(1))
		assert.Equal(t, "kept", answer.Get(s))
	}
}

func TestRequestsAndResultsAreCopies(t *testing.T) {
	kind, into := job.New[[]int, []int]("double"), brain.NewKey[[]int]("doubled")
	mine, buffer, begin := []int{1}, []int{0}, make(chan struct{})
	pool, err := job.NewPool(job.Options{Workers: 1}, kind.Handle(func(_ context.Context, in []int) ([]int, error) {
		<-begin
		buffer[0], in[0] = in[0]*2, -1
		return buffer, nil
	}))
	require.NoError(t, err)
	s := (&office{Pool: pool, t: t}).serve(job.Run(kind, func(*ctx) []int { return mine }, into).After(1, forever))
	s.steps(1)
	restore := s.mark()
	mine[0] = 50
	close(begin)
	assert.Equal(t, "S", s.steps(1))
	assert.Equal(t, []int{2}, into.Get(s))

	pool.Close()
	buffer[0] = 0
	into.Edit(s, func(v *[]int) { (*v)[0] = 0 })
	restore()
	assert.Equal(t, "S", s.steps(1))
	assert.Equal(t, []int{2}, into.Get(s))
}

func TestWaitingAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	o := newOffice(t, job.Options{})
	s := o.serve(bt.Parallel[*asker](ask(), ask().After(1000, forever)))
	s.Observe()
	s.steps(1)
	o.next()
	o.next()
	var past brain.Snapshot
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		_ = s.Snapshot(&past)
		_, _ = s.Update(s.agent, tick)
		_ = s.Restore(&past)
		_, _ = s.Update(s.agent, tick)
	}))
	assert.Equal(t, job.Stats{Pending: 2, Started: 2}, o.Stats())
}

// On wasm there is one thread, and nothing takes it from such a loop.
func TestWorkGetsDoneBesideALoopThatNeverBlocks(t *testing.T) {
	pool, err := job.NewPool(job.Options{}, query.Handle(func(context.Context, int) (string, error) { return "", nil }))
	require.NoError(t, err)
	defer pool.Close()
	s := (&office{Pool: pool, t: t}).serve(job.Run(query, func(*ctx) int { return 0 }, brain.Key[string]{}))
	s.Observe()
	for start := time.Now(); s.steps(1) != "S"; {
		require.Less(t, time.Since(start), 10*time.Second)
	}
}

func TestMistakes(t *testing.T) {
	one := func(*ctx) int { return 1 }
	wrongType := async.Leaf{Name: "q", Request: value.For[int](), Result: value.For[int](), Into: erased.KeyOf(answer), Fill: func(*erased.Context, value.Ref) {}}
	for want, leaf := range map[string]behaviour{
		"the job has no name":           job.Run(job.Kind[int, string]{}, one, answer),
		"make its kind with job.New":    job.Behaviour[*asker]{},
		"makes the request is nil":      job.Run[*asker](query, nil, answer),
		"after 0 frames; give 1 to":     ask().After(0, forever),
		"the deadline is 0s":            ask().After(1, 0),
		`gives int, and the variable "`: erased.TypedBehaviour[*asker](wrongType),
	} {
		_, err := brain.Compile(leaf)
		assert.ErrorContains(t, err, want)
	}

	type peek struct {
		When time.Time
		At   *asker
	}
	def := compile(t, job.Run(job.New[peek, string]("peek"), func(*ctx) peek { return peek{} }, answer).After(1, 2))
	warnings := inspect.Lint(def.Outline())
	require.Len(t, warnings, 2)
	assert.ErrorContains(t, warnings[0], "request.At is a *job_test.asker")
	assert.ErrorContains(t, warnings[1], "deadline of 2ns")
}

func TestFaults(t *testing.T) {
	o := newOffice(t, job.Options{})
	for want, leaf := range map[string]behaviour{
		`no pool of this brain has the job "other"`:               job.Run(job.New[int, string]("other"), func(*ctx) int { return 1 }, answer),
		`the job "qurey"; did you mean "query"?`:                  job.Run(job.New[int, string]("qurey"), func(*ctx) int { return 1 }, answer),
		"turns bool into string here, but int into string in the": job.Run(job.New[bool, string]("query"), func(*ctx) bool { return true }, answer),
	} {
		s := o.serve(leaf)
		status, err := s.Update(s.agent, tick)
		assert.Equal(t, brain.Failure, status)
		assert.ErrorContains(t, err, want)
	}

	kind, cycle := job.New[[]any, string]("cycle"), []any{nil}
	cycle[0] = cycle
	pool, err := job.NewPool(job.Options{}, kind.Handle(func(context.Context, []any) (string, error) { return "", nil }))
	require.NoError(t, err)
	s := (&office{Pool: pool, t: t}).serve(job.Run(kind, func(*ctx) []any { return cycle }, answer))
	_, err = s.Update(s.agent, tick)
	assert.ErrorContains(t, err, "the request: the value nests")
}

func TestAStubNeedsNoPool(t *testing.T) {
	def := compile(t, erased.TypedBehaviour[*asker](async.Leaf{Name: "q", Into: erased.KeyOf(answer), Fixed: true, Frames: 2, Deadline: forever, Stub: true}))
	s := &subject{Brain: def.New(1), t: t}
	assert.Equal(t, "RRS", s.steps(3))
	_, set := answer.Lookup(s)
	assert.True(t, set)
	assert.Equal(t, []brain.Param{{Name: "into", Value: "$answer"}, {Name: "frames", Value: "2"}, {Name: "deadline", Value: "1m0s"}}, def.Outline().Nodes[0].Params)
}
