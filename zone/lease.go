package zone

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// lease is the value of a session's key in the bucket of leases.
//
// No two clocks are compared. The holder counts four fifths of Wait from before it sent a renewal
// that was acknowledged. Others count all of Wait from after they saw that revision, and then end
// the lease by a write that expects it. So the holder has stopped first.
type lease struct {
	// Wait is how long a revision must stand before another zone acts on it.
	Wait time.Duration `json:"wait"`
	// Ended is for good: the session runs no agent, and its records are anyone's.
	Ended bool `json:"ended,omitempty"`
	// Swept says that a zone has set about taking those.
	Swept bool `json:"swept,omitempty"`
}

func (l lease) encode() []byte {
	data, _ := json.Marshal(l) // it has no field that can fail
	return data
}

// decodeLease takes what it cannot read for a lease like the zone's own.
func (s *session) decodeLease(data []byte) (l lease) {
	if json.Unmarshal(data, &l) != nil {
		return lease{Wait: s.options.Lease}
	}
	return l
}

// tenure is how a session stands with its own lease.
type tenure struct {
	revision uint64
	span     atomic.Pointer[span]
}

// span is a time in which a lease is held.
type span struct {
	// steady is since when every renewal has worked. Before it, others too may have been unable to renew.
	steady, until time.Time
}

// holds reports whether the session may run its agents now.
func (s *session) holds() bool {
	// The monotonic clock stops while a machine is suspended, so the wall clock must agree.
	now, until := time.Now(), s.lease.span.Load().until
	return s.ctx.Err() == nil && now.Before(until) && now.Round(0).Before(until)
}

// awaitLease waits until the session may write, and reports false if it has ended.
// What is published with no connection would be kept and sent late.
func (s *session) awaitLease() bool {
	for !s.holds() || !s.conn.IsConnected() {
		if !pause(s.ctx, retryWait) {
			return false
		}
	}
	return true
}

func (s *session) renew(ctx context.Context) error {
	sent := time.Now()
	revision, err := s.leases.Update(ctx, s.key, lease{Wait: s.options.Lease}.encode(), s.lease.revision)
	if err != nil {
		return err
	}
	next := span{time.Now(), sent.Add(s.options.Lease - s.options.beat())}
	if last := s.lease.span.Load(); last != nil && next.steady.Before(last.until.Add(-2*s.options.beat())) {
		next.steady = last.steady // no beat was missed
	}
	s.lease.revision = revision
	s.lease.span.Store(&next)
	return nil
}

// keepLease renews the lease, and ends the session if another zone has ended that or the connection is closed.
func (s *session) keepLease() {
	for wait := s.options.beat(); pause(s.ctx, wait); {
		if s.conn.IsClosed() {
			s.end()
		}
		if wait = min(retryWait, s.options.beat()); !s.attended() || !s.conn.IsConnected() {
			continue
		}
		ctx, cancel := s.ask()
		if err := s.renew(ctx); err == nil {
			wait = s.options.beat()
		} else if conflicts(err) {
			switch now, err := s.leases.Get(ctx, s.key); {
			case errors.Is(err, jetstream.ErrKeyNotFound), err == nil && s.decodeLease(now.Value()).Ended:
				s.end()
			case err == nil: // a renewal landed, and its answer was lost
				s.lease.revision = now.Revision()
			}
		}
		cancel()
	}
}

// conflicts reports whether a write was refused because its subject is at another revision, or about to be.
func conflicts(err error) bool {
	code := codeOf(err)
	return code == jetstream.JSErrCodeStreamWrongLastSequence || code == jetstream.JSErrCodeStreamWrongLastSequenceConstant
}

func codeOf(err error) jetstream.ErrorCode {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		return refusal.ErrorCode
	}
	return 0
}
