package job

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/run"
)

const maxRollback = 10_000

// Options are the settings of a pool. The zero Options work.
type Options struct {
	// Workers is how many jobs are worked on at once. Zero means [runtime.GOMAXPROCS].
	Workers int
	// Limit is how many jobs may be pending: asked for by runs that have not ended.
	// One more fails. How fast the workers are plays no part, so peers that have the
	// same Limit refuse the same jobs. Zero means 1,024.
	Limit int
	// Rollback is for how many frames each brain's results are journalled, and so how far
	// back it can be restored and get them on the same frames. Zero means 60, and the most is 10,000.
	Rollback int
	// OnError, if set, is called on the worker with each error that work returns before
	// it is cancelled, and with each panic and its stack.
	OnError func(error)
}

// Pool does the jobs of the brains that share its [Pool.Board]. Make one with [NewPool].
// Any goroutine may use it. It has no state to snapshot or save: it learns from the
// brains what they want.
type Pool struct {
	pool  *async.Pool
	board brain.Board
}

// NewPool returns a pool that does the kinds of job that it has handlers for. It has
// goroutines only while it has work.
func NewPool(options Options, handlers ...Handler) (*Pool, error) {
	var errs []error
	mistake := func(format string, args ...any) { errs = append(errs, fmt.Errorf("job: NewPool: "+format, args...)) }
	if options.Workers < 0 {
		mistake("Options.Workers is %d; use one or more, or zero for one on each processor", options.Workers)
	}
	if options.Limit < 0 {
		mistake("Options.Limit is %d; use one or more, or zero for 1,024", options.Limit)
	}
	if options.Rollback < 0 || options.Rollback > maxRollback {
		mistake("Options.Rollback is %d; use 1 to %d frames, or zero for 60", options.Rollback, maxRollback)
	}
	if len(handlers) == 0 {
		mistake("there are no handlers; pass what each kind's Handle returns")
	}
	all, named := make([]async.Handler, len(handlers)), map[string]bool{}
	for i, handler := range handlers {
		switch all[i] = handler.h; {
		case all[i].Name == "":
			mistake("handler %d is of no kind, or one with no name; make it with job.New and Handle", i+1)
		case all[i].Do == nil:
			mistake("the work of %q is nil; pass a function to Handle", all[i].Name)
		case named[all[i].Name]:
			mistake("there are two handlers for %q; remove one, or rename its kind", all[i].Name)
		}
		named[all[i].Name] = true
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	p := &Pool{pool: async.NewPool(async.Options{
		Workers: cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), Limit: cmp.Or(options.Limit, 1024),
		Rollback: cmp.Or(options.Rollback, 60), OnError: options.OnError,
	}, all)}
	*run.ServiceOf(&p.board) = p.pool
	return p, nil
}

// Board returns a board with no variables, by which brains find the pool. Pass it to the
// Share of a brain or a crowd, along with any others.
func (p *Pool) Board() *brain.Board { return &p.board }

// Close cancels all unfinished work, and waits for it to return, so work must not call it.
// Those jobs fail, and so do any that are asked for later.
func (p *Pool) Close() {
	if p.pool != nil {
		p.pool.Close()
	}
}

// Stats counts what a pool has done. Apart from Pending, the counts depend on timing
// and are not rolled back, so keep them out of decisions and checksums.
type Stats struct {
	// Pending is how many jobs count towards the Limit now.
	Pending int
	// Started is how often work has been queued. Each time, it comes to be Done, Failed
	// or Cancelled. Refused is how many requests met the Limit.
	Started, Done, Failed, Cancelled, Refused int64
	// Wasted is how much of the work that is Done was for a leaf that was then aborted
	// before the result arrived. A slower worker would have had it Cancelled.
	Wasted int64
}

// Stats returns the counts so far.
func (p *Pool) Stats() Stats {
	if p.pool == nil {
		return Stats{}
	}
	return Stats(p.pool.Stats())
}
