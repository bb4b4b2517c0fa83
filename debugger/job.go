package debugger

import (
	"context"
	"errors"
	"slices"
	"time"
)

// maxJobs is how many requests can wait for Proceed.
const maxJobs = 64

var (
	errNoProceed = errors.New("the game did not call Debugger.Proceed in time, so nothing was done; is its loop running?")
	errPanicked  = errors.New("the game panicked while making the change")
)

// job is work that a page has asked for, and that only Proceed may do.
type job struct {
	work func() error
	done chan error
}

// runBetweenFrames has the next Proceed do some work, and waits for the result. If it gives
// up waiting, the work is never done.
func (d *Debugger) runBetweenFrames(ctx context.Context, wait time.Duration, work func() error) error {
	j := &job{work, make(chan error, 1)}
	d.mu.Lock()
	full := len(d.jobs) == maxJobs
	if !full {
		d.jobs = append(d.jobs, j)
		d.hasWork.Store(true)
	}
	d.mu.Unlock()
	if full {
		return errNoProceed
	}

	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	select {
	case err := <-j.done:
		return err
	case <-ctx.Done():
	}
	d.mu.Lock()
	i := slices.Index(d.jobs, j)
	if i >= 0 {
		d.jobs = slices.Delete(d.jobs, i, i+1)
	}
	d.mu.Unlock()
	if i >= 0 {
		return errNoProceed
	}
	return <-j.done
}

// runJobs does a bounded amount of work, however fast pages ask for more.
func (d *Debugger) runJobs() {
	for range maxJobs {
		d.mu.Lock()
		if len(d.jobs) == 0 {
			d.mu.Unlock()
			return
		}
		j := d.jobs[0]
		d.jobs = slices.Delete(d.jobs, 0, 1)
		d.mu.Unlock()
		j.run()
	}
}

func (j *job) run() {
	err := errPanicked
	defer func() { j.done <- err }()
	err = j.work()
}
