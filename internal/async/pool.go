// Package async runs jobs for package job and for files: the leaf, the pool of
// goroutines, and the journal that lies between them.
//
// A job is in three places. The leaf's slots hold the request, and are the only truth
// about what is wanted. A ticket is what one brain's client knows of it: when it arrived,
// for a frame that is played again. An attempt is one try at the work, on a worker.
// Tickets are derived from the slots, and made again whenever those are replaced.
package async

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Handler does the work of one kind of job.
type Handler struct {
	Name            string
	Request, Result *value.Type
	Do              func(ctx context.Context, request, result value.Ref) error
}

// Options are job.Options, with no zeros.
type Options struct {
	Workers, Limit, Rollback int
	OnError                  func(error)
}

// Stats are job.Stats.
type Stats struct {
	Pending                                   int
	Started, Done, Failed, Cancelled, Refused int64
	Wasted                                    int64
}

// Pool is a job.Pool.
type Pool struct {
	options  Options
	handlers map[string]*handler
	// Grace is how long a rollback has to play its frames again, before the work of a request
	// that it undid is cancelled, or that of an abort that it undid is started. It is real
	// time, since no decision depends on it.
	Grace time.Duration

	mu      sync.Mutex
	queue   list.List // of *attempt
	running map[*attempt]context.CancelFunc
	workers int
	exited  sync.WaitGroup
	closed  bool
	stats   Stats
}

type handler struct {
	Handler
	pool *Pool
}

// attempt is one try at a job. Its result and err are set once, before done is closed.
type attempt struct {
	handler *handler
	request value.Ref
	done    chan struct{}
	result  value.Ref
	err     error

	// The pool's mutex guards the rest.
	since    time.Time // when it was submitted, after which this does not change
	queued   *list.Element
	unwanted bool
	wasted   bool
	expiry   *time.Timer
	alarm    run.Alarm // of a brain that may be asleep
}

var (
	// ErrLate is job.ErrLate.
	ErrLate      = errors.New("its deadline has passed")
	errCancelled = errors.New("it was cancelled")
	errClosed    = errors.New("its pool is closed")
)

// NewPool returns a pool. The handlers must have distinct names.
func NewPool(options Options, handlers []Handler) *Pool {
	p := &Pool{
		options: options, Grace: 250 * time.Millisecond,
		handlers: map[string]*handler{}, running: map[*attempt]context.CancelFunc{},
	}
	for _, h := range handlers {
		p.handlers[h.Name] = &handler{h, p}
	}
	return p
}

// Stats returns the counts so far.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats
}

// Close fails all unfinished work, and waits for the workers to return.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for p.queue.Len() > 0 {
		p.settle(p.queue.Front().Value.(*attempt), errClosed)
	}
	for a := range p.running {
		p.settle(a, errClosed)
	}
	p.mu.Unlock()
	p.exited.Wait()
}

// admit counts one more job as pending, unless the limit applies and has been reached.
// That counts what brains want and not what workers have left to do, so timing plays no part.
func (p *Pool) admit(limited bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if limited && p.stats.Pending >= p.options.Limit {
		p.stats.Refused++
		return false
	}
	p.stats.Pending++
	return true
}

func (p *Pool) discharge() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stats.Pending--
}

// prepare returns an attempt that has yet to be submitted. Nothing may change the request afterwards.
func (h *handler) prepare(request value.Ref) *attempt {
	return &attempt{handler: h, request: request, done: make(chan struct{})}
}

// submit queues the work, unless that has been done.
func (a *attempt) submit() {
	p := a.handler.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.enqueue(a)
}

// enqueue is submit for a caller that holds the mutex.
func (p *Pool) enqueue(a *attempt) {
	if a.submitted() || a.finished() {
		return
	}
	a.since = time.Now()
	if p.stats.Started++; p.closed {
		p.settle(a, errClosed)
		return
	}
	if a.queued = p.queue.PushBack(a); p.workers < p.options.Workers {
		p.workers++
		p.exited.Add(1)
		go p.work()
	}
}

func (a *attempt) submitted() bool { return !a.since.IsZero() }

// work is a worker. It returns once the queue is empty, so an idle pool has no goroutine.
func (p *Pool) work() {
	emptied := false
	defer func() {
		if emptied {
			p.exited.Done()
		} else {
			go p.work() // the game's code has called runtime.Goexit
		}
	}()
	for a, ctx := p.take(); a != nil; a, ctx = p.take() {
		p.perform(ctx, a)
	}
	emptied = true
}

func (p *Pool) take() (*attempt, context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.queue.Len() == 0 {
		p.workers--
		return nil, nil
	}
	a := p.queue.Remove(p.queue.Front()).(*attempt)
	ctx, cancel := context.WithCancel(context.Background())
	a.queued, p.running[a] = nil, cancel
	return a, ctx
}

var errExited = errors.New("its goroutine exited")

func (p *Pool) perform(ctx context.Context, a *attempt) {
	result, err := value.New(a.handler.Result), errExited
	defer func() {
		var stack []byte
		if panicked := recover(); panicked != nil {
			err, stack = fmt.Errorf("it panicked: %v", panicked), append([]byte("\n"), debug.Stack()...)
		}
		// Work that has been cancelled is expected to fail, but not to panic.
		if report := p.options.OnError; report != nil && err != nil && (stack != nil || !a.finished()) {
			report(fmt.Errorf("job: %s: %w%s", a.handler.Name, err, stack))
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if !a.finished() {
			a.result = result
			p.settle(a, err)
		}
		delete(p.running, a)
	}()
	// The copies let the work change its request, and use its result's memory again.
	request, _ := a.request.Clone() // it has been copied before
	if err = a.handler.Do(ctx, request, result); err == nil && result.Type().Deep {
		result, err = result.Clone()
	}
}

// settle gives an attempt its outcome, unless it has one, and cancels its context.
// The caller holds the mutex.
func (p *Pool) settle(a *attempt, err error) {
	if a.finished() {
		return
	}
	switch a.err = err; {
	case !a.submitted():
	case err == nil:
		p.stats.Done++
	case errors.Is(err, errCancelled):
		p.stats.Cancelled++
	default:
		p.stats.Failed++
	}
	if a.queued != nil {
		p.queue.Remove(a.queued)
		a.queued = nil
	}
	if a.expiry != nil {
		a.expiry.Stop()
	}
	a.alarm.RingAt(0)
	// In this order, work that returns because of its context finds the attempt finished.
	close(a.done)
	if cancel := p.running[a]; cancel != nil {
		cancel()
	}
}

func (a *attempt) finished() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// abandoned reports whether there will never be an outcome to give to a brain.
func (a *attempt) abandoned() bool { return a == nil || a.finished() && errors.Is(a.err, errCancelled) }

// stop ends the attempt with an error, unless it has finished.
func (a *attempt) stop(err error) {
	if p := a.handler.pool; !a.finished() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.settle(a, err)
	}
}

// waste counts work that was done for a run that has been aborted, once however often that is replayed.
func (a *attempt) waste() {
	p := a.handler.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.finished() && a.err == nil && !a.wasted {
		a.wasted = true
		p.stats.Wasted++
	}
}

// postpone lets the pool's Grace pass, and then cancels the attempt if it is unwanted,
// and otherwise submits it.
func (a *attempt) postpone(unwanted bool) {
	p := a.handler.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	switch a.unwanted = unwanted; {
	case a.finished() || a.submitted() && !unwanted:
	case a.expiry == nil:
		a.expiry = time.AfterFunc(p.Grace, a.expire)
	default:
		a.expiry.Reset(p.Grace)
	}
}

func (a *attempt) expire() {
	p := a.handler.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.unwanted {
		p.settle(a, errCancelled)
	} else {
		p.enqueue(a)
	}
}

// await returns once the attempt has finished. At its deadline, it does so with ErrLate.
// That counts from when it was submitted, so the waits of one frame do not add up.
func (a *attempt) await(deadline time.Duration) {
	if a.finished() {
		return
	}
	a.hurry()
	timer := time.NewTimer(deadline - time.Since(a.since))
	defer timer.Stop()
	select {
	case <-a.done:
	case <-timer.C:
		a.stop(ErrLate)
	}
}

// hurry puts an attempt that a frame is waiting for at the front of the queue, and
// takes the workers from those that nobody wants.
func (a *attempt) hurry() {
	p := a.handler.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.queued == nil {
		return
	}
	p.queue.MoveToFront(a.queued)
	for other := range p.running {
		if other.unwanted && len(p.running) == p.options.Workers {
			p.settle(other, errCancelled)
		}
	}
}
