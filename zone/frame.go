package zone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/nats-io/nats.go"
)

// Update runs one frame, in place of the crowd's Update, and never waits for the network.
// Agents leave and arrive, events are posted, the crowd is updated, those that it has
// handed off leave, and a share of the rest are checkpointed.
//
// It returns the crowd's errors, joined with whatever has gone wrong since the last call,
// as an [*Error] for each agent. None of them stops the zone. With [ErrCutOff], the crowd
// was not updated, and the game must not act for its agents: they go on if the lease is
// renewed in time, and otherwise they leave, since another zone has them.
func (z *Zone) Update(dt time.Duration) error {
	s, err := z.enter()
	if err != nil {
		return failed("Update", err)
	}
	defer func() { z.busy = false }()
	if z.frame++; s.holds() {
		z.depart(s, batch)
		z.admit(s)
		z.deliver(s)
	}
	if !s.holds() {
		return z.errs.take(z.whyCutOff())
	}
	err = z.crowd.Update(dt)
	z.depart(s, batch)
	z.checkpoint(s, dt)
	return z.errs.take(err)
}

var (
	errUpdateCutOff = failed("Update", ErrCutOff)
	errDisconnected = fmt.Errorf("%w, and cannot get it back: %w; close the zone, and join on a connection that has nats.MaxReconnects(-1)",
		errUpdateCutOff, nats.ErrConnectionClosed)
)

// whyCutOff does not ask the connection, whose lock is held while it writes.
func (z *Zone) whyCutOff() error {
	select {
	case <-z.stopped:
		return errDisconnected
	default:
		return errUpdateCutOff
	}
}

// enter begins Update or Close. If the session has ended, its agents leave, and the next is taken up.
func (z *Zone) enter() (*session, error) {
	s := z.current.Load()
	if s == nil {
		return nil, errClosed
	} else if z.busy {
		return nil, errBusy
	}
	z.busy = true
	if z.touch(); s.ctx.Err() == nil {
		return s, nil
	}
	if agents, unsent := z.evictAll(), s.sending.Swap(0); agents > 0 || unsent > 0 {
		z.errs.add(fmt.Errorf("zone: its lease was ended, so %d agents go on from their checkpoints, and %d events may be lost", agents, unsent))
	}
	s = z.latest.Load()
	z.current.Store(s)
	return s, nil
}

// Close stores every agent, and gives up the lease so that another zone takes them at once,
// with nothing lost. Hand-offs that were asked for are made first. All the agents leave.
// If the context ends first, the rest are recovered as after a crash.
func (z *Zone) Close(ctx context.Context) error {
	s, err := z.enter()
	if err != nil {
		return failed("Close", err)
	}
	// What is handed to its name from now on goes to a namesake, or stays where it is.
	z.chores.Go(func() { _ = s.offers.sub.Drain() }) // it fails only if the session is over
	z.depart(s, math.MaxInt)
	for _, a := range z.seats {
		if a != nil && z.present(s, a) {
			z.keep(s, a)
		}
	}
	z.evictAll()
	z.current.Store(nil)
	for s.unsettled.Load() > 0 && s.ctx.Err() == nil && pause(ctx, retryWait/10) {
		z.touch()
	}
	if s.ctx.Err() != nil {
		err = ErrCutOff
	}
	z.stop()
	if err == nil {
		err = ctx.Err()
	}
	done, stored := make(chan error, 1), err == nil
	go func() { done <- z.resign(ctx, s, stored) }()
	select {
	case last := <-done:
		err = cmp.Or(err, last)
	case <-ctx.Done():
		err = cmp.Or(err, ctx.Err())
	}
	return z.errs.take(failed("Close", errors.Join(err, z.metrics.Unregister())))
}

// resign waits for the zone's goroutines, and gives up the lease if every agent is stored.
func (z *Zone) resign(ctx context.Context, s *session, stored bool) (err error) {
	<-z.stopped
	defer z.chores.Wait()
	if stored {
		_, err = z.leases.Put(ctx, s.key, lease{Ended: true}.encode())
	}
	return err
}

// round is how far checkpoints have got through the seats.
type round struct {
	last    time.Time
	owed    float64 // in seats
	next    int
	skipped int
}

// checkpoint stores the frame's share of the agents.
func (z *Zone) checkpoint(s *session, dt time.Duration) {
	// A frame that comes very late is not made longer by all that it has missed.
	const longFrame = 100 * time.Millisecond
	r, now := &z.round, time.Now()
	elapsed := min(now.Sub(r.last), max(dt, longFrame), z.options.Checkpoint)
	r.last, r.owed = now, r.owed+float64(len(z.seats))*float64(elapsed)/float64(z.options.Checkpoint)
	for ; r.owed >= 1; r.owed-- {
		switch a := z.seats[r.next]; {
		case a == nil || !z.present(s, a):
		case a.lost.Load():
			z.evict(a)
			z.fail(a.id, fmt.Errorf("it has left, since %w", errLost))
		case a.queued.Load():
			r.skipped++
		default:
			z.keep(s, a)
		}
		if r.next = (r.next + 1) % len(z.seats); r.next == 0 && r.skipped > 0 {
			z.errs.add(fmt.Errorf("zone: %w: %d agents missed a checkpoint, since their last is not yet stored", ErrFull, r.skipped))
			r.skipped = 0
		}
	}
}

// keep queues an agent's checkpoint.
func (z *Zone) keep(s *session, a *agent) {
	data, err := z.save(s, a)
	if err != nil {
		z.fail(a.id, fmt.Errorf("its last checkpoint stands, since it cannot be saved: %w", err))
		return
	}
	a.queued.Store(true)
	s.enqueue(&write{kind: checkpoint, entry: a.entry, data: data})
}

// save returns an agent's record.
func (z *Zone) save(s *session, a *agent) (_ []byte, err error) {
	defer catch(&err)
	read, _ := s.mail.places()
	r := record{heard: max(a.heard, read)}
	if r.data, err = z.game.Save(a.handle); err != nil {
		return nil, err
	}
	member, err := z.crowd.SaveMember(a.handle, z.codecs...)
	if err != nil {
		return nil, err
	}
	if r.member, err = member.MarshalBinary(); err != nil {
		return nil, err
	}
	data := r.encode()
	return data, z.checkSize(data)
}
