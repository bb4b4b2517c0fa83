package job_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/job"
)

const (
	tick    = time.Second / 60
	forever = time.Minute
)

// asker is an agent, which asks about its number.
type asker struct{ N int }

type (
	ctx       = brain.Context[*asker]
	behaviour = brain.Behaviour[*asker]
)

var (
	query  = job.New[int, string]("query")
	answer = brain.NewKey[string]("answer")
)

func ask() job.Behaviour[*asker] {
	return job.Run(query, func(c *ctx) int { return c.Agent.N }, answer)
}

// call is work that goes on, even if it is cancelled, until the test tells it how to end.
type call struct {
	ctx context.Context
	n   int
	end chan func() (string, error)
}

// office is a pool whose work the test does by hand.
type office struct {
	*job.Pool
	t     *testing.T
	calls chan *call
}

func newOffice(t *testing.T, options job.Options) *office {
	if options.Workers == 0 {
		options.Workers = 8
	}
	o, over := &office{t: t, calls: make(chan *call, 1000)}, make(chan struct{})
	pool, err := job.NewPool(options, query.Handle(func(ctx context.Context, n int) (string, error) {
		c := &call{ctx, n, make(chan func() (string, error), 1)}
		o.calls <- c
		select {
		case end := <-c.end:
			return end()
		case <-over:
			return "", ctx.Err()
		}
	}))
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	t.Cleanup(func() { close(over) })
	o.Pool = pool
	setGrace(pool, forever)
	return o
}

func setGrace(pool *job.Pool, d time.Duration) {
	(*run.ServiceOf(pool.Board())).(*async.Pool).Grace = d
}

func receive[T any](t *testing.T, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(10 * time.Second):
		require.FailNow(t, "nothing came")
	}
	return v
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(100 * time.Microsecond) {
		require.Less(t, time.Since(start), 10*time.Second, "it never came to hold")
	}
}

func (o *office) next() *call {
	o.t.Helper()
	return receive(o.t, o.calls)
}

// finish ends a call, and returns once the pool has its outcome.
func (o *office) finish(c *call, end func() (string, error)) {
	o.t.Helper()
	before := o.Stats()
	c.end <- end
	eventually(o.t, func() bool { now := o.Stats(); return now.Done+now.Failed > before.Done+before.Failed })
}

func (o *office) reply(c *call, text string) { o.t.Helper(); o.finish(c, saying(text)) }

func saying(text string) func() (string, error) { return func() (string, error) { return text, nil } }

// subject is a recorded brain and its agent.
type subject struct {
	*brain.Brain[*asker]
	t        *testing.T
	agent    *asker
	recorder *inspect.Recorder
}

func compile(t *testing.T, root behaviour) *brain.Definition[*asker] {
	t.Helper()
	def, err := brain.Compile(root, answer)
	require.NoError(t, err)
	return def
}

func (o *office) serve(root behaviour) *subject {
	s := &subject{compile(o.t, root).New(1), o.t, &asker{7}, inspect.NewRecorder(100)}
	require.NoError(o.t, s.Share(o.Board()))
	s.Observe(s.recorder)
	return s
}

// steps returns the first letters of the statuses of so many updates.
func (s *subject) steps(n int) (letters string) {
	s.t.Helper()
	for range n {
		status, err := s.Update(s.agent, tick)
		require.NoError(s.t, err)
		letters += map[brain.Status]string{brain.Running: "R", brain.Success: "S", brain.Failure: "F"}[status]
	}
	return letters
}

func (s *subject) stop() { require.NoError(s.t, s.Stop(s.agent)) }

// mark takes a snapshot, and returns what restores it.
func (s *subject) mark() (restore func()) {
	var past brain.Snapshot
	require.NoError(s.t, s.Snapshot(&past))
	return func() { require.NoError(s.t, s.Restore(&past)) }
}

func (s *subject) why() string {
	recording := s.recorder.Recording()
	_, last := recording.Frames()
	moment, err := recording.At(last)
	require.NoError(s.t, err)
	return moment.Why(0).String()
}
